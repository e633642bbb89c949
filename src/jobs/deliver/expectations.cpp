#include "jobs/deliver/expectations.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "jobs/deliver/scene_metadata.h"
#include "jobs/deliver/specification.h"
#include "render/cues.h"
#include "report/ruler.h"

namespace mixdown::jobs {
namespace {

class Inspection {
public:
    Inspection(const scene::Score& score, Frames length)
        : score_(score), expect_(score.delivery.expect), length_(length) {}

    void check_cues() {
        if (!expect_.of_cues()) return;
        const std::vector<render::Cue> cues = render::cues_of(score_, length_, {0, length_});
        for (const mixer::BusId bus : expect_.no_overlap.buses) check_overlaps(cues, bus);
        if (!expect_.complete.buses.empty()) check_complete(cues);
    }

    std::vector<Fault> misses() && {
        for (const auto& [spot, count] :
             {std::pair{&expect_.no_overlap.spot, overlaps_}, {&expect_.complete.spot, cuts_}}) {
            if (count > kMostOfAKind)
                misses_.push_back(
                    fault_at(*spot, fmt::format("and {} more of this kind", count - kMostOfAKind), Severity::miss));
        }
        return std::move(misses_);
    }

private:
    static constexpr std::int64_t kMostOfAKind = 200;

    [[nodiscard]] std::string clock(Frame frame) const { return report::clock_text(frame, score_.setup.rate); }
    [[nodiscard]] std::string seconds(Frames frames) const { return length_in_words(frames, score_.setup.rate); }
    [[nodiscard]] std::string cue_name(std::uint32_t tag) const {
        const scene::VoiceLabel label = score_.label(tag);
        return in_quotes(label.id.empty() ? label.source : label.id);
    }

    void miss_at_event(std::uint32_t tag, Frame frame, std::string message) {
        Fault& miss = misses_.emplace_back(score_.fault_at(tag, std::move(message)));
        miss.severity = Severity::miss;
        miss.frame = frame;
    }

    void check_overlaps(const std::vector<render::Cue>& cues, mixer::BusId bus) {
        const render::Cue* longest = nullptr;  // Of those so far, the one that ends last.
        for (const render::Cue& cue : cues) {
            if (!score_.lies_within(cue.bus, bus)) continue;
            const Frames shared = longest != nullptr ? std::min(longest->part_end, cue.part_end) - cue.frames.begin : 0;
            if (shared > 0 && ++overlaps_ <= kMostOfAKind) {
                miss_at_event(cue.tag, cue.frames.begin,
                              fmt::format("no_overlap: {} starts at {}, and overlaps {} on {} for {}",
                                          cue_name(cue.tag), clock(cue.frames.begin), cue_name(longest->tag),
                                          in_quotes(score_.buses[bus].name), seconds(shared)));
            }
            if (longest == nullptr || cue.part_end > longest->part_end) longest = &cue;
        }
    }

    void check_complete(const std::vector<render::Cue>& cues) {
        const auto watched = [&](mixer::BusId bus) {
            return std::ranges::any_of(expect_.complete.buses,
                                       [&](mixer::BusId top) { return score_.lies_within(bus, top); });
        };
        std::map<std::uint32_t, std::int64_t> heard;  // By tag.
        for (const render::Cue& cue : cues) {
            if (!cue.is_clip || !watched(cue.bus)) continue;
            ++heard[cue.tag];
            if (cue.lost_start > 0 && ++cuts_ <= kMostOfAKind) {
                miss_at_event(cue.tag, 0,
                              fmt::format(R"(complete: "sync" puts the first {} of {} before the scene's start)",
                                          seconds(cue.lost_start), cue_name(cue.tag)));
            }
            if (cue.natural_end == kNever || cue.part_end >= cue.natural_end || ++cuts_ > kMostOfAKind) continue;
            miss_at_event(cue.tag, cue.part_end,
                          fmt::format("complete: {} is cut off at {}, {} before its end", cue_name(cue.tag),
                                      clock(cue.part_end), seconds(cue.natural_end - cue.part_end)));
        }
        // A clip that starts past the end, or that finds no free voice, is no cue at all.
        for (const auto commands = score_.commands(); commands->next_frame() < kNever;) {
            const Frame frame = commands->next_frame();
            const mixer::Command command = commands->take(frame);
            const auto* start = std::get_if<mixer::Start>(&command.action);
            if (start == nullptr || start->clips == nullptr || !watched(start->bus)) continue;
            if (--heard[command.tag] >= 0 || ++cuts_ > kMostOfAKind) continue;
            miss_at_event(command.tag, frame,
                          frame < length_ ? fmt::format("complete: a start of {} is never heard", cue_name(command.tag))
                                          : fmt::format("complete: {} starts at {}, and the scene ends at {}",
                                                        cue_name(command.tag), clock(frame), clock(length_)));
        }
    }

    const scene::Score& score_;
    const scene::Expectations& expect_;
    Frames length_;
    std::vector<Fault> misses_;
    std::int64_t overlaps_ = 0;
    std::int64_t cuts_ = 0;
};

}  // namespace

std::vector<Fault> missed_expectations(const scene::Score& score, Frames length, const mastering::Levels* levels) {
    const scene::Expectations& expect = score.delivery.expect;
    std::vector<Fault> misses =
        levels != nullptr ? missed_levels(expect, *levels, length, score.setup.rate) : std::vector<Fault>();
    std::ranges::move(missed_length_and_rate(expect, length, score.setup.rate), std::back_inserter(misses));
    Inspection inspection(score, length);
    inspection.check_cues();
    std::ranges::move(std::move(inspection).misses(), std::back_inserter(misses));
    return misses;
}

}  // namespace mixdown::jobs
