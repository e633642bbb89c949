#include "audio/codecs/downmix.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <numbers>

#include "base/errors.h"

namespace mixdown::audio {
namespace {

constexpr float kHalfPower = std::numbers::sqrt2_v<float> / 2;

std::array<float, 2> stereo_gains(Speaker speaker) {
    using enum Speaker;
    switch (speaker) {
        case left:
        case left_of_centre: return {1, 0};
        case right:
        case right_of_centre: return {0, 1};
        case centre: return {kHalfPower, kHalfPower};
        case back_left:
        case side_left:
        case top_front_left:
        case top_back_left: return {kHalfPower, 0};
        case back_right:
        case side_right:
        case top_front_right:
        case top_back_right: return {0, kHalfPower};
        case back_centre:
        case top_centre:
        case top_front_centre:
        case top_back_centre: return {0.5F, 0.5F};
        case lfe:
        case none: break;
    }
    return {0, 0};
}

/// A channel of a surround mix, counted in WAV order, and how much of a speaker's signal it gets.
struct Feed {
    int channel = 0;
    float gain = 1;
};

/// A height channel plays on the speaker below it, at half power.
std::vector<Feed> surround_feeds(Speaker speaker, const Speakers& all, int layout) {
    using enum Speaker;
    const auto has = [&](Speaker wanted) { return std::find(all.begin(), all.end(), wanted) != all.end(); };
    // A file's only pair of surrounds is 5.1's, whether it calls them sides or backs.
    const bool two_pairs = (has(side_left) || has(side_right)) && (has(back_left) || has(back_right));
    constexpr int kRears = 4;
    const int sides = layout - 2;
    const int backs = two_pairs ? kRears : sides;
    const float gain = two_pairs && sides == kRears ? kHalfPower : 1;
    switch (speaker) {
        case left:
        case left_of_centre: return {{0}};
        case right:
        case right_of_centre: return {{1}};
        case centre: return {{2}};
        case lfe: return {{3}};
        case back_left: return {{backs, gain}};
        case back_right: return {{backs + 1, gain}};
        case side_left: return {{sides, gain}};
        case side_right: return {{sides + 1, gain}};
        case back_centre: return {{kRears, kHalfPower}, {kRears + 1, kHalfPower}};
        case top_front_left: return {{0, kHalfPower}};
        case top_front_right: return {{1, kHalfPower}};
        case top_centre:
        case top_front_centre: return {{2, kHalfPower}};
        case top_back_left: return {{kRears, kHalfPower}};
        case top_back_right: return {{kRears + 1, kHalfPower}};
        case top_back_centre: return {{kRears, 0.5F}, {kRears + 1, 0.5F}};
        case none: break;
    }
    return {};
}

void warn_of_unplaced(Sound& sound) {
    const auto unplaced = std::count(sound.speakers.begin(), sound.speakers.end(), Speaker::none);
    if (unplaced == 0) return;
    sound.warnings.push_back(about(
        sound.name,
        fmt::format("names speakers for only {} of its {} channels, so the rest do not play; use_channels picks them",
                    sound.channels - unplaced, sound.channels)));
}

Downmix fold_by_pick(const Sound& sound, std::span<const int> pick) {
    if (pick.size() > 2) throw InputError(about(sound.name, "cannot play more than two of its channels"));
    Downmix downmix;
    bool unchanged = std::ssize(pick) == sound.channels;
    for (const int channel : pick) {
        if (channel < 0 || channel >= sound.channels) {
            throw InputError(about(
                sound.name,
                fmt::format("has no channel {}: it has {}, and use_channels counts from 0", channel, sound.channels)));
        }
        unchanged = unchanged && channel == std::ssize(downmix.sums);
        downmix.sums.push_back({{channel}});
    }
    return unchanged ? Downmix{} : downmix;
}

}  // namespace

Speakers speakers_in_mask(std::uint32_t mask, int channels) {
    Speakers speakers;
    for (int bit = 0; bit <= static_cast<int>(Speaker::top_back_right); ++bit) {
        if ((mask >> bit & 1) != 0) speakers.push_back(static_cast<Speaker>(bit));
    }
    // Bits beyond the speakers' stand for "all", or are reserved.
    if (speakers.empty() || std::ssize(speakers) != std::popcount(mask)) return {};
    speakers.resize(channels, Speaker::none);
    return speakers;
}

Downmix Downmix::plan(Sound& sound, std::span<const int> pick) {
    if (!pick.empty()) return fold_by_pick(sound, pick);
    if (sound.channels <= 2) return {};
    warn_of_unplaced(sound);
    if (sound.speakers.empty()) {
        sound.warnings.push_back(
            about(sound.name, fmt::format("has {} channels in an unknown layout, so only the first "
                                          "two play; use_channels picks others",
                                          sound.channels)));
        return fold_by_pick(sound, std::array{0, 1});
    }
    Downmix downmix;
    downmix.sums.resize(2);
    for (int channel = 0; channel < sound.channels; ++channel) {
        const std::array<float, 2> gains = stereo_gains(sound.speakers[channel]);
        for (const int side : {0, 1}) {
            if (gains[side] != 0) downmix.sums[side].push_back({channel, gains[side]});
        }
    }
    return downmix;
}

std::vector<Downmix> Downmix::surround_pairs(Sound& sound, int layout) {
    const Speakers& speakers = sound.speakers;
    if ((layout != 6 && layout != 8) || speakers.size() <= 2) return {};
    warn_of_unplaced(sound);
    std::vector<Downmix> pairs(layout / 2, Downmix{std::vector<std::vector<Term>>(2)});
    for (int channel = 0; channel < std::ssize(speakers); ++channel) {
        for (const Feed feed : surround_feeds(speakers[channel], speakers, layout)) {
            pairs[feed.channel / 2].sums[feed.channel % 2].push_back({channel, feed.gain});
        }
    }
    return pairs;
}

bool Downmix::only_picks() const {
    return std::all_of(sums.begin(), sums.end(),
                       [](const auto& sum) { return sum.empty() || (sum.size() == 1 && sum[0].gain == 1); });
}

}  // namespace mixdown::audio
