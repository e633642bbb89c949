#include "mastering/fault_finder.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "kernels/range.h"

namespace mixdown::mastering {
namespace {

constexpr float kClipLevel = 0.9999F;
constexpr Frames kShortestClip = 3;
/// The crest of a low sine is flat too, but comes up by a step or two of 16 bits.
constexpr float kGentlestClip = 2e-4F;
/// Zeros between samples under -60 dB are a fade's last steps.
constexpr float kSoundLevel = 0.001F;
/// -50 dB.
constexpr double kLargestOffset = 0.0032;
/// 60 dB under the loudest channel.
constexpr double kDeadShare = 1e-6;
constexpr double kLeastCorrelation = -0.5;
constexpr std::size_t kMostListed = 100;

/// In four chains, which a processor can run side by side.
template <typename Term>
double sum_over(Frames frames, const Term& term) {
    std::array<double, 4> sums{};
    Frame at = 0;
    for (; at + 4 <= frames; at += 4)
        sums = {sums[0] + term(at), sums[1] + term(at + 1), sums[2] + term(at + 2), sums[3] + term(at + 3)};
    for (; at < frames; ++at) sums[0] += term(at);
    return sums[0] + sums[1] + sums[2] + sums[3];
}

std::string channel_name(const std::vector<Speaker>& speakers, std::size_t channel) {
    if (speakers.size() == 1) return "the sound";
    constexpr std::array kNames{"left",          "right",          "centre",    "LFE",
                                "left surround", "right surround", "left side", "right side"};
    return fmt::format("the {} channel", kNames.at(channel));
}

}  // namespace

void FaultFinder::Bursts::add(FrameRange frames, Frames gap) {
    if (count == 0 || frames.begin > end + gap) {
        if (++count <= static_cast<std::int64_t>(kMostListed)) listed.push_back({frames});
    }
    end = std::max(end, frames.end);
    if (count > std::ssize(listed)) return;
    listed.back().frames.end = end;
    listed.back().faulty += frames.size();
}

void FaultFinder::add(const AudioBlock& block) {
    for_each_piece({0, block.frames}, silences_.piece(), [&](FrameRange frames) {
        const AudioBlock piece = block.part(frames.begin, frames.size());
        for (int channel = 0; channel < piece.channels; ++channel) {
            const float* plane = piece.planes[channel];
            channels_[channel].sum += sum_over(piece.frames, [=](Frame at) { return plane[at]; });
            channels_[channel].energy += sum_over(piece.frames, [=](Frame at) { return plane[at] * plane[at]; });
        }
        const StereoBlock front = piece.pair(0);
        cross_energy_ += sum_over(piece.frames, [=](Frame at) { return front.left[at] * front.right[at]; });
        find_clipping(piece);
        find_dropouts(piece);
        frame_ += piece.frames;
    });
}

void FaultFinder::find_clipping(const AudioBlock& piece) {
    const auto within = [&](const float* plane) { return kernels::all_within(plane, piece.frames, kClipLevel); };
    if (std::ranges::all_of(piece.used(), within)) {
        for (int index = 0; index < piece.channels; ++index) {
            channels_[index].flat = 0;
            channels_[index].last = piece.planes[index][piece.frames - 1];
        }
        return;
    }
    for (Frame at = 0; at < piece.frames; ++at) {
        for (int index = 0; index < piece.channels; ++index) {
            Channel& channel = channels_[index];
            const float sample = piece.planes[index][at];
            const bool stays = channel.flat > 0 && sample == channel.last;
            const bool runs_in = std::abs(sample) > kClipLevel && std::abs(sample - channel.last) > kGentlestClip;
            channel.flat = stays ? channel.flat + 1 : runs_in ? 1 : 0;
            channel.last = sample;
            const Frame end = frame_ + at + 1;
            if (channel.flat >= kShortestClip)
                clipped_.add({end - (channel.flat == kShortestClip ? kShortestClip : 1), end}, rate_.hz);
        }
    }
}

void FaultFinder::find_dropouts(const AudioBlock& piece) {
    const std::optional<FrameRange> silence = silences_.add(piece);
    if (silence && has_sounded_) dropouts_if_sound_follows_.add(*silence, 0);
    const auto faint = [&](const float* plane) { return kernels::all_within(plane, piece.frames, kSoundLevel); };
    if (std::ranges::all_of(piece.used(), faint)) return;
    has_sounded_ = true;
    if (dropouts_.count != dropouts_if_sound_follows_.count) dropouts_ = dropouts_if_sound_follows_;
}

void FaultFinder::add_whole_file_findings(std::vector<Finding>& found) const {
    const double loudest = std::ranges::max(channels_, {}, &Channel::energy).energy;
    for (std::size_t index = 0; index < speakers_.size(); ++index) {
        const Channel& channel = channels_[index];
        // A brief sound need not swing evenly.
        const double offset = frame_ < rate_.hz ? 0 : channel.sum / static_cast<double>(frame_);
        if (std::abs(offset) > kLargestOffset)
            found.push_back(
                {"dc_offset",
                 {},
                 fmt::format("{} has a DC offset of {:.2f}%", channel_name(speakers_, index), 100 * offset)});
        if (channel.energy < kDeadShare * loudest && speakers_[index] != Speaker::none &&
            speakers_[index] != Speaker::lfe)
            found.push_back({"dead_channel", {}, channel_name(speakers_, index) + " is silent throughout"});
    }
    const double both = std::sqrt(channels_[0].energy * channels_[1].energy);
    if (both > std::sqrt(kDeadShare) * loudest && cross_energy_ < kLeastCorrelation * both)
        found.push_back(
            {"out_of_phase",
             {},
             fmt::format("left and right are out of phase, with a correlation of {:.2f}, and cancel in mono",
                         cross_energy_ / both)});
}

std::vector<Finding> FaultFinder::findings() const {
    std::vector<Finding> found;
    add_whole_file_findings(found);
    const auto list = [&](std::string_view kind, const Bursts& bursts, const auto& describe) {
        for (const Bursts::Burst& burst : bursts.listed)
            found.push_back({kind, rate_.seconds(burst.frames.begin), describe(burst)});
        if (const std::int64_t more = bursts.count - std::ssize(bursts.listed); more > 0)
            found.back().message += fmt::format(", and {} more follow", more);
    };
    list("clipping", clipped_, [&](const Bursts::Burst& burst) {
        return fmt::format("{} clipped within {:.3f} s", counted(burst.faulty, "sample"),
                           rate_.seconds(burst.frames.size()).value);
    });
    list("dropout", dropouts_, [&](const Bursts::Burst& burst) {
        return fmt::format("{:.3f} s of digital silence within the sound", rate_.seconds(burst.frames.size()).value);
    });
    std::ranges::stable_sort(found, {}, [](const Finding& finding) { return finding.start.value; });
    return found;
}

}  // namespace mixdown::mastering
