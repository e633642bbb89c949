// The level difference between two microphones depends on who talks, and not on how loudly. So it falls into clusters
// wherever their gains were set, and the lowest cluster is the neighbour's talker.
#include "audio/prepare/bleed.h"

#include <algorithm>

namespace mixdown::audio {
namespace {

constexpr Seconds kBleedStep{0.1};
/// On each side of a step. It spans the gaps between syllables, in which only the room is heard.
constexpr Seconds kBleedReach{0.15};
/// A talker has at least this much of the speech, in steps and as a share.
constexpr std::size_t kLeastTalkerSteps = 10;
constexpr std::size_t kLeastTalkerShare = 200;
/// Two microphones whose difference varies by less hear the same talker.
constexpr Decibels kLeastSeparation{12};
constexpr Decibels kWidestCluster{15};
/// A neighbour that is muted, or not recording, counts as 60 dB down.
constexpr double kSilentShare = 1e-6;
/// Bleed is at least 6 dB down.
constexpr double kLoudestBleed = 0.25;

/// Appends the steps in which the neighbour's talker is what both hear.
void add_bleed_from(const Neighbour& neighbour, const SpeechMap& map, const Spans& steps, std::size_t least,
                    Spans& bleed) {
    const SpeechMap& theirs = neighbour.analysis->speech();
    const auto in_theirs = [&](FrameRange frames) {
        const auto place = [&](Frame frame) {
            return theirs.rate.frames(
                {(map.rate.seconds(frame).value - neighbour.offset.value) * (1 + neighbour.drift)});
        };
        return FrameRange{place(frames.begin), place(frames.end)};
    };
    const Frames reach = map.rate.frames(kBleedReach);
    std::vector<std::pair<double, FrameRange>> leads;  // In dB over the neighbour.
    for (const FrameRange step : steps) {
        const FrameRange window{step.begin - reach, step.end + reach};
        const double own = map.energy(window);
        const double other = theirs.energy(in_theirs(window));
        if (own > 0) leads.emplace_back(10 * math::log10(own / std::max(other, own * kSilentShare)), step);
    }
    if (leads.size() < 2 * least) return;
    std::ranges::stable_sort(leads, {}, [](const auto& lead) { return lead.first; });
    const double lowest = leads[least - 1].first;
    const double highest = leads[leads.size() - least].first;
    if (highest < lowest + kLeastSeparation.value) return;
    const double threshold = std::min((lowest + highest) / 2, lowest + kWidestCluster.value);
    for (const auto& [lead, step] : leads) {
        if (lead < threshold && !touching(theirs.speech, in_theirs({step.begin - reach, step.end + reach})).empty())
            bleed.push_back(step);
    }
}

}  // namespace

Spans own_speech(const SpeechMap& map, std::span<const Neighbour> neighbours) {
    if (neighbours.empty()) return map.speech;
    const Frames step = map.rate.frames(kBleedStep);
    Spans steps;
    for (const FrameRange span : map.speech) for_each_piece(span, step, [&](FrameRange one) { steps.push_back(one); });
    const std::size_t least = std::max(kLeastTalkerSteps, steps.size() / kLeastTalkerShare);

    Spans bleed;
    for (const Neighbour& neighbour : neighbours) add_bleed_from(neighbour, map, steps, least, bleed);
    bleed = merged(std::move(bleed));
    Spans own = without(map.speech, bleed);
    const bool has_talker = total_frames(own) >= step * static_cast<Frames>(least) &&
                            map.mean_power(bleed) < kLoudestBleed * map.mean_power(own);
    return has_talker ? own : map.speech;
}

}  // namespace mixdown::audio
