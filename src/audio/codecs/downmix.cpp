#include "audio/codecs/downmix.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

#include "base/errors.h"

namespace mixdown::audio {
namespace {

std::vector<Downmix> fold_by_layout(const Speakers& speakers, Layout layout) {
    using enum Speaker;
    const auto has = [&](Speaker wanted) { return std::ranges::find(speakers, wanted) != speakers.end(); };
    const bool two_surround_pairs = (has(side_left) || has(side_right)) && (has(back_left) || has(back_right));
    std::vector<Downmix> pairs(layout.pairs(), Downmix{std::vector<std::vector<Downmix::Term>>(2)});
    for (int channel = 0; channel < std::ssize(speakers); ++channel) {
        const SpeakerGains gains = layout.gains_from(speakers[channel], two_surround_pairs);
        for (int to = 0; to < layout.channels(); ++to) {
            if (gains[to] != 0) pairs[to / 2].sums[to % 2].push_back({channel, static_cast<float>(gains[to])});
        }
    }
    return pairs;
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

std::vector<Downmix> Downmix::plan(const Sound& sound, std::span<const int> pick, Layout layout) {
    if (!pick.empty()) return {fold_by_pick(sound, pick)};
    if (sound.channels <= 2) return {Downmix{}};
    if (sound.speakers.empty()) return {fold_by_pick(sound, std::array{0, 1})};
    return fold_by_layout(sound.speakers, layout.mixed());
}

std::vector<int> Downmix::unplaced_channels(const Sound& sound) {
    std::vector<int> unplaced;
    for (int channel = 0; sound.channels > 2 && channel < sound.channels; ++channel) {
        if (sound.speakers.empty() ? channel >= 2 : sound.speakers[channel] == Speaker::none)
            unplaced.push_back(channel);
    }
    return unplaced;
}

bool Downmix::only_picks() const {
    return std::all_of(sums.begin(), sums.end(),
                       [](const auto& sum) { return sum.empty() || (sum.size() == 1 && sum[0].gain == 1); });
}

}  // namespace mixdown::audio
