// The level difference between two microphones depends on who talks, and not on how loudly. So it falls into clusters
// wherever their gains were set, and the lowest cluster is the neighbour's talker.
#include "audio/prepare/bleed.h"

#include <algorithm>
#include <cmath>
#include <iterator>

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

/// Of the changes in level. In a very live room it is about 0.6, and for two who talk at once near 0.
constexpr double kLeastBleedCorrelation = 0.4;

/// A neighbour's analysis, by the frames of our file.
class NeighbourMap {
public:
    NeighbourMap(const Neighbour& neighbour, SampleRate rate)
        : neighbour_(neighbour), map_(neighbour.analysis->speech()), rate_(rate) {}

    [[nodiscard]] double energy(FrameRange frames) const { return map_.energy(in_its_file(frames)); }
    [[nodiscard]] bool speaks(FrameRange frames) const { return !touching(map_.speech, in_its_file(frames)).empty(); }

private:
    [[nodiscard]] FrameRange in_its_file(FrameRange frames) const {
        const auto place = [&](Frame frame) {
            return map_.rate.frames({(rate_.seconds(frame).value - neighbour_.offset.value) * (1 + neighbour_.drift)});
        };
        return {place(frames.begin), place(frames.end)};
    }

    const Neighbour& neighbour_;
    const SpeechMap& map_;
    SampleRate rate_;
};

/// Whether both rise and fall with the same syllables in those steps, as they do not if two people talk at once.
bool hear_the_same(const SpeechMap& map, const NeighbourMap& theirs, const Spans& steps) {
    const Frames length = map.rate.frames(kBleedStep);
    const auto rise = [length](const auto& sound, Frame at) {
        const double before = sound.energy({at - length, at});
        const double after = sound.energy({at, at + length});
        return before + after > 0 ? (after - before) / (after + before) : 0;
    };
    double both = 0;
    double own = 0;
    double other = 0;
    for (const FrameRange step : steps) {
        const double ours = rise(map, step.begin);
        const double its = rise(theirs, step.begin);
        both += ours * its;
        own += ours * ours;
        other += its * its;
    }
    return both > kLeastBleedCorrelation * std::sqrt(own * other);
}

/// The steps in which the neighbour's talker is what both hear.
Spans bleed_from(const NeighbourMap& theirs, const SpeechMap& map, const Spans& steps, std::size_t least) {
    const Frames reach = map.rate.frames(kBleedReach);
    std::vector<std::pair<double, FrameRange>> leads;  // In dB over the neighbour.
    for (const FrameRange step : steps) {
        const FrameRange window{step.begin - reach, step.end + reach};
        const double own = map.energy(window);
        const double other = theirs.energy(window);
        if (own > 0) leads.emplace_back(10 * math::log10(own / std::max(other, own * kSilentShare)), step);
    }
    if (leads.size() < 2 * least) return {};
    std::ranges::stable_sort(leads, {}, [](const auto& lead) { return lead.first; });
    const double lowest = leads[least - 1].first;
    const double highest = leads[leads.size() - least].first;
    if (highest < lowest + kLeastSeparation.value) return {};
    const double threshold = std::min((lowest + highest) / 2, lowest + kWidestCluster.value);
    Spans bleed;
    for (const auto& [lead, step] : leads) {
        if (lead < threshold && theirs.speaks({step.begin - reach, step.end + reach})) bleed.push_back(step);
    }
    return hear_the_same(map, theirs, bleed) ? bleed : Spans{};
}

}  // namespace

Spans own_speech(const SpeechMap& map, std::span<const Neighbour> neighbours) {
    if (neighbours.empty()) return map.speech;
    const Frames step = map.rate.frames(kBleedStep);
    Spans steps;
    for (const FrameRange span : map.speech) for_each_piece(span, step, [&](FrameRange one) { steps.push_back(one); });
    const std::size_t least = std::max(kLeastTalkerSteps, steps.size() / kLeastTalkerShare);

    Spans bleed;
    for (const Neighbour& neighbour : neighbours)
        std::ranges::copy(bleed_from({neighbour, map.rate}, map, steps, least), std::back_inserter(bleed));
    bleed = merged(std::move(bleed));
    Spans own = without(map.speech, bleed);
    const bool has_talker = total_frames(own) >= step * static_cast<Frames>(least) &&
                            map.mean_power(bleed) < kLoudestBleed * map.mean_power(own);
    return has_talker ? own : map.speech;
}

}  // namespace mixdown::audio
