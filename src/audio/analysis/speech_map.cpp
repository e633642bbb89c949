#include "audio/analysis/speech_map.h"

#include <algorithm>
#include <numeric>

#include "audio/analysis/steady_floor.h"
#include "platform/parallel.h"

namespace mixdown::audio {
namespace {

constexpr Hop kSectionHops = 300 * kHopsPerSecond;
constexpr Hop kContextHops = 15 * kHopsPerSecond;

/// Speech starts from 50 ms at 6 dB over the floor, which no click lasts, or from 150 ms at 3 dB.
constexpr float kLoudRise = 4;
constexpr Hop kLoudHops = 5;
constexpr float kSoftRise = 2;
constexpr Hop kSoftHops = 15;
/// From there it extends while any band lies this many standard deviations over the floor, and across brief dips.
constexpr double kExtendingDeviations = 3.5;
constexpr double kEdgeDeviations = 2.5;
constexpr Hop kLongestDip = 8;
constexpr Hop kLongestExtension = 40;
/// With no floor, quiet is 45 dB under the loudest hop.
constexpr float kQuietShare = 3.2e-5F;
/// A floor that lies less than 8 dB under the speech may well be a part of it.
constexpr double kLeastSpeechRise = 6.3;
constexpr double kDeadLufs = -45;
/// A dead microphone may have picked up this much of something as faint.
constexpr Seconds kLongestRustle{0.8};

/// How far a hop stands out.
enum class Rise : std::uint8_t { none, faint, soft, loud };

/// The ranges of indices below `count` for which `holds`.
template <typename Holds>
Spans runs_where(std::int64_t count, const Holds& holds) {
    Spans runs;
    for (std::int64_t index = 0; index < count; ++index) {
        if (!holds(index)) continue;
        if (runs.empty() || runs.back().end != index) runs.push_back({index, index});
        ++runs.back().end;
    }
    return runs;
}

/// What a band has to pass, for each Rise.
struct Thresholds {
    Thresholds(const SteadyFloor& floor, SampleRate rate) {
        for (std::size_t band = 0; band < kSpeechBands; ++band) {
            const double deviation = std::max<double>(floor.deviations[band], chance_deviation(band, {0.033}, rate));
            // The cube root of a power is close to normal (Wilson and Hilferty, 1931).
            const auto factor = [](double deviations) {
                const double root = 1 + deviations / 3;
                return static_cast<float>(root * root * root);
            };
            // An empty band, as above a codec's cutoff, must not make its faintest leak into speech.
            const float power = std::max({floor.powers[band], 1e-4F * floor.powers.total(), BandPowers::kMute / 10});
            faint[band] = power * factor(kExtendingDeviations * deviation);
            edge[band] = power * factor(kEdgeDeviations * 1.6 * deviation);
            soft[band] = std::max(faint[band], power * kSoftRise);
            loud[band] = std::max(faint[band], power * kLoudRise);
        }
    }

    void lower_to(const Thresholds& other) {
        for (const auto figure : {&Thresholds::faint, &Thresholds::edge, &Thresholds::soft, &Thresholds::loud})
            std::ranges::transform(this->*figure, other.*figure, (this->*figure).begin(), std::ranges::min);
    }

    BandPowers faint{};
    BandPowers edge{};  ///< For one hop alone, as is `loud`. The others are for the mean of three.
    BandPowers soft{};
    BandPowers loud{};
};

bool passes(const BandPowers& powers, const BandPowers& threshold) {
    return !std::ranges::equal(powers, threshold, std::less_equal());
}

class SectionMapper {
public:
    SectionMapper(std::span<const BandPowers> hops, SampleRate rate)
        : hops_(hops), floors_(find_floors(hops, rate)), rises_(hops.size()), edges_(hops.size()) {
        if (floors_.empty()) rate_by_level();
        // Between two floors the lower one holds, which keeps more.
        for (std::size_t index = 0; index < floors_.size(); ++index) {
            const SteadyFloor& floor = floors_[index];
            const bool last = index + 1 == floors_.size();
            Thresholds thresholds(floor, rate);
            rate_hops({index == 0 ? 0 : floor.hops.begin, last ? std::ssize(hops) : floor.hops.end}, thresholds);
            if (last) break;
            thresholds.lower_to(Thresholds(floors_[index + 1], rate));
            const FrameRange between{floor.hops.end, floors_[index + 1].hops.begin};
            rate_hops(between, thresholds);
            if (floor.powers.total() > floors_[index + 1].powers.total()) {
                follow_to_step(floor, between, 1, rate);
            } else {
                follow_to_step(floors_[index + 1], between, -1, rate);
            }
        }
    }

    [[nodiscard]] const std::vector<SteadyFloor>& floors() const { return floors_; }

    [[nodiscard]] Spans speech() const {
        Spans spans;
        for (const auto& [rise, shortest] : {std::pair(Rise::loud, kLoudHops), {Rise::soft, kSoftHops}}) {
            for (const FrameRange run :
                 runs_where(std::ssize(rises_), [&, least = rise](Hop hop) { return rises_[hop] >= least; })) {
                if (run.size() >= shortest) spans.push_back({extended(run.begin, -1), extended(run.end - 1, 1) + 1});
            }
        }
        return merged(std::move(spans));
    }

private:
    void rate_by_level() {
        const float loudest = std::ranges::max(hops_, {}, &BandPowers::total).total();
        const float quiet = std::max(kQuietShare * loudest, kLoudRise * BandPowers::kMute);
        for (std::size_t hop = 0; hop < hops_.size(); ++hop) {
            edges_[hop] = hops_[hop].total() > quiet;
            rises_[hop] = edges_[hop] ? Rise::loud : Rise::none;
        }
    }

    void rate_hops(FrameRange range, const Thresholds& thresholds) {
        for (Hop hop = range.begin; hop < range.end; ++hop) {
            const BandPowers smoothed = smoothed_at(hop);
            rises_[hop] = passes(hops_[hop], thresholds.loud)  ? Rise::loud
                          : passes(smoothed, thresholds.soft)  ? Rise::soft
                          : passes(smoothed, thresholds.faint) ? Rise::faint
                                                               : Rise::none;
            edges_[hop] = passes(hops_[hop], thresholds.edge);
        }
    }

    /// The louder of two floors is only known a while from the step between them. It holds from there for as long as
    /// the sound stays like it.
    void follow_to_step(const SteadyFloor& floor, FrameRange between, Hop step, SampleRate rate) {
        const Thresholds thresholds(floor, rate);
        for (Hop hop = step > 0 ? between.begin : between.end - 1; hop >= between.begin && hop < between.end;
             hop += step) {
            const BandPowers smoothed = smoothed_at(hop);
            if (smoothed.total() < floor.powers.total() / 4) break;
            rate_hops({hop, hop + 1}, thresholds);
            if (rises_[hop] == Rise::loud && passes(smoothed, thresholds.loud)) break;
        }
    }

    [[nodiscard]] BandPowers smoothed_at(Hop hop) const {
        const FrameRange three = FrameRange{hop - 1, hop + 2}.within({0, std::ssize(hops_)});
        return mean_of(hops_.subspan(three.begin, three.size()));
    }

    /// The last hop of speech in that direction. Chance lifts a hop or two, so a dip is only crossed to reach more.
    [[nodiscard]] Hop extended(Hop from, Hop step) const {
        const auto rises = [&](Hop hop) { return hop >= 0 && hop < std::ssize(rises_) && rises_[hop] != Rise::none; };
        Hop last = from;
        for (Hop hop = from + step; (hop - last) * step <= kLongestDip && (hop - from) * step <= kLongestExtension;
             hop += step) {
            if (rises(hop) && (hop == last + step || (rises(hop + step) && rises(hop + 2 * step)))) last = hop;
        }
        // The mean of three hops has smeared a sharp edge by one.
        return last != from && !edges_[last] ? last - step : last;
    }

    std::span<const BandPowers> hops_;
    std::vector<SteadyFloor> floors_;
    std::vector<Rise> rises_;
    std::vector<bool> edges_;
};

/// The half-wave rectified rise of the bands' logarithms, which are held 20 dB under their means.
float onset_at(std::span<const BandPowers> hops, Hop hop, const BandPowers& mean) {
    double rise = 1;
    for (std::size_t band = 0; band + 1 < kSpeechBands; ++band) {
        const double least = 0.01 * mean[band] + 1e-4 * mean.total() + 1e-20;
        rise *= std::max((hops[hop][band] + least) / (hops[std::max<Hop>(hop - 2, 0)][band] + least), 1.0);
    }
    return static_cast<float>(math::log2(rise));
}

struct SectionMap {
    Spans speech;
    Spans unmuted;
    std::vector<FloorLevel> floors;
};

/// Fills in its share of the map's hops.
SectionMap map_section(const ClipPairs& sound, FrameRange section, SpeechMap& map) {
    const FrameRange seen =
        FrameRange{section.begin - kContextHops, section.end + kContextHops}.within({0, std::ssize(map.powers)});
    const std::vector<BandPowers> hops = measure_bands(sound, seen);
    const BandPowers mean = mean_of(hops);
    for (Hop hop = section.begin; hop < section.end; ++hop) {
        map.powers[hop] = hops[hop - seen.begin].total();
        map.onsets[hop] = onset_at(hops, hop - seen.begin, mean);
    }
    const auto in_frames = [&](const Spans& spans) {
        Spans frames = shared(spans, {{section.begin - seen.begin, section.end - seen.begin}});
        for (FrameRange& span : frames) {
            span = {frame_of_hop(seen.begin + span.begin, map.rate),
                    std::min(frame_of_hop(seen.begin + span.end, map.rate), sound.front()->format().frames)};
        }
        return frames;
    };
    const SectionMapper mapper(hops, map.rate);
    SectionMap found{in_frames(mapper.speech()),
                     in_frames(runs_where(seen.size(), [&](Hop hop) { return !hops[hop].muted(); }))};
    for (const SteadyFloor& floor : mapper.floors()) {
        for (const FrameRange span : in_frames({floor.hops})) found.floors.push_back({span, floor.powers.total()});
    }
    return found;
}

/// Whether what was taken for speech has syllables: its tenths of a second differ by over 6 dB.
bool has_syllables(const SpeechMap& map) {
    std::vector<double> energies;
    for (const FrameRange piece : excerpts(map.speech, map.rate.milliseconds(100), 600))
        energies.push_back(map.energy(piece));
    std::ranges::sort(energies);
    return energies.size() < 10 || energies[energies.size() * 9 / 10] > 4 * energies[energies.size() / 10];
}

}  // namespace

double SpeechMap::energy(FrameRange frames) const {
    double sum = 0;
    for (Hop hop = std::max<Hop>(frames.begin * kHopsPerSecond / rate.hz - 1, 0);
         hop < std::ssize(powers) && frame_of_hop(hop, rate) < frames.end; ++hop) {
        const FrameRange share = frames.within({frame_of_hop(hop, rate), frame_of_hop(hop + 1, rate)});
        if (!share.empty()) sum += powers[hop] * static_cast<double>(share.size());
    }
    return sum;
}

double SpeechMap::mean_power(const Spans& spans) const {
    double sum = 0;
    for (const FrameRange span : spans) sum += energy(span);
    return sum / static_cast<double>(std::max<Frames>(total_frames(spans), 1));
}

SpeechMap map_speech(const ClipPairs& sound, int threads) {
    const auto [rate, channels, frames] = sound.front()->format();
    const Hop hops = (frames * kHopsPerSecond + rate.hz - 1) / rate.hz;
    SpeechMap map{.rate = rate, .powers = std::vector<float>(hops), .onsets = std::vector<float>(hops)};
    std::vector<SectionMap> sections((hops + kSectionHops - 1) / kSectionHops);
    platform::parallel_for(sections.size(), threads, [&](std::size_t index) {
        const Hop first = static_cast<Hop>(index) * kSectionHops;
        sections[index] = map_section(sound, {first, std::min(first + kSectionHops, hops)}, map);
    });
    for (const SectionMap& section : sections) {
        std::ranges::copy(section.speech, std::back_inserter(map.speech));
        std::ranges::copy(section.unmuted, std::back_inserter(map.unmuted));
        std::ranges::copy(section.floors, std::back_inserter(map.floors));
    }
    map.speech = merged(std::move(map.speech));
    map.unmuted = merged(std::move(map.unmuted));

    if (!map.floors.empty()) {
        std::vector<float> floors;  // One for each second.
        for (const FloorLevel& level : map.floors)
            floors.insert(floors.end(), 1 + level.frames.size() / rate.hz, level.power);
        std::ranges::sort(floors);
        const double floor = floors[floors.size() / 2];
        const bool stands_out = map.mean_power(map.speech) > kLeastSpeechRise * floors.front();
        if (stands_out || total_frames(map.speech) < frames / 20) {
            map.floor = Decibels{10 * math::log10(floor)};
            if (!stands_out) map.speech.clear();
        } else {
            map.speech = map.unmuted;
        }
    }
    map.speech_power = map.mean_power(map.speech);
    const double faint = math::exp10((kDeadLufs + 0.691) / 10) / (channels == 1 ? 2 : 1);
    const bool is_noise = map.floor || map.unmuted.empty() || frames > rate.hz;
    const bool only_rustles = map.floor &&
                              total_frames(map.speech) < std::min(rate.frames(kLongestRustle), frames / 10) &&
                              map.speech_power < faint;
    map.dead = (map.speech.empty() || only_rustles || !has_syllables(map)) && is_noise &&
               map.mean_power({{0, frames}}) < faint;
    return map;
}

}  // namespace mixdown::audio
