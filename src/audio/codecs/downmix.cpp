#include "audio/codecs/downmix.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numbers>

#include "base/errors.h"

namespace mixdown::audio {
namespace {

std::array<float, 2> stereo_gains(Speaker speaker) {
    constexpr float kHalfPower = std::numbers::sqrt2_v<float> / 2;
    switch (speaker) {
        case Speaker::left: return {1, 0};
        case Speaker::right: return {0, 1};
        case Speaker::centre: return {kHalfPower, kHalfPower};
        case Speaker::left_surround: return {kHalfPower, 0};
        case Speaker::right_surround: return {0, kHalfPower};
        case Speaker::centre_surround: return {0.5F, 0.5F};
        case Speaker::lfe: break;
    }
    return {0, 0};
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
    constexpr Speaker kL = Speaker::left;
    constexpr Speaker kR = Speaker::right;
    constexpr Speaker kLs = Speaker::left_surround;
    constexpr Speaker kCs = Speaker::centre_surround;
    constexpr Speaker kRs = Speaker::right_surround;
    // The front four, two at the back, two beside the centre, the back centre, the sides, and seven overhead.
    constexpr std::array kByBit{
        kL, kR, Speaker::centre, Speaker::lfe, kLs, kRs, kL, kR, kCs, kLs, kRs, kCs, kLs, kCs, kRs, kLs, kCs, kRs};
    Speakers speakers;
    for (std::size_t bit = 0; bit < kByBit.size(); ++bit) {
        if ((mask >> bit & 1) != 0) speakers.push_back(kByBit[bit]);
    }
    return std::ssize(speakers) == channels ? speakers : Speakers{};
}

Downmix Downmix::plan(Sound& sound, std::span<const int> pick) {
    if (!pick.empty()) return fold_by_pick(sound, pick);
    if (sound.channels <= 2) return {};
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

bool Downmix::only_picks() const {
    return std::all_of(sums.begin(), sums.end(), [](const auto& sum) { return sum.size() == 1 && sum[0].gain == 1; });
}

}  // namespace mixdown::audio
