#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "mixer/planner.h"

namespace mixdown::mixer {

/// Finds where a mix ends. It passes commands on to a planner, and follows how long each bus rings as its effects and
/// routes change.
class EndFinder final : public CommandSource {
public:
    EndFinder(const Setup& setup, const Planner& planner, CommandSource& commands)
        : voices_(planner.voices()),
          buses_(planner.buses()),
          commands_(commands),
          timing_(setup),
          rings_(setup.buses) {}

    Frame next_frame() override { return commands_.next_frame(); }

    Command take(Frame now) override {
        Command command = commands_.take(now);
        const Action& action = command.action;
        if (const auto* stop = std::get_if<Stop>(&action);
            stop && stop->cut_tails && stop->target.kind == CommandTarget::Kind::bus) {
            const Frame silent = now + timing_.or_declick(stop->fade);
            commit(silent);
            for (std::size_t bus = 0; bus < rings_.size(); ++bus) {
                if (buses_.routing().lies_within(static_cast<BusId>(bus), static_cast<BusId>(stop->target.index))) {
                    rings_[bus].emptied_at = silent;
                }
            }
        } else if (const auto* effects = std::get_if<SetEffects>(&action)) {
            commit(now + timing_.reroute);
            rings_[effects->bus].emptied_at = now;
        } else if (const auto* sends = std::get_if<SetSends>(&action)) {
            commit(now + sends->over.value_or(timing_.reroute));
        } else if (std::holds_alternative<SetParent>(action)) {
            commit(now + timing_.reroute);
        }
        return command;
    }

    /// Where the last tail leaves the master silent. Unknown while a voice sounds, or a command is due before
    /// `horizon`.
    std::optional<Frame> end(Frame horizon = kNever) {
        if (next_frame() < horizon || voices_.first_sounding() != nullptr) return std::nullopt;
        work_out();
        return std::max<Frame>(rings_[kMaster].output_end, 0);
    }

private:
    struct Ring {
        Frame input_end = -kNever;
        Frame output_end = -kNever;
        Frame fed_until = -kNever;   ///< By the buses that fed it before the last change.
        Frame rang_until = -kNever;  ///< Likewise for its own output.
        Frame emptied_at = -kNever;  ///< Input up to here leaves no tail in the present effects.
    };

    void work_out() {
        for (Ring& ring : rings_) ring.input_end = ring.fed_until;
        const BusPlan& plan = buses_.routing().plan();
        for (const BusId bus : plan.order) {
            Ring& ring = rings_[bus];
            const Frame input = std::max(ring.input_end, buses_.silent_from(bus));
            ring.output_end = std::max(input > ring.emptied_at ? input + buses_.tail(bus) : input, ring.rang_until);
            for (const Route& route : plan.routes_from(bus)) {
                rings_[route.to].input_end = std::max(rings_[route.to].input_end, ring.output_end);
            }
        }
    }

    /// Keeps what will be heard up to `frame`, before a change that is complete by then.
    void commit(Frame frame) {
        if (!buses_.routing().reached(kMaster)) return;
        work_out();
        for (Ring& ring : rings_) {
            ring.fed_until = std::max(ring.fed_until, std::min(ring.input_end, frame));
            ring.rang_until = std::max(ring.rang_until, std::min(ring.output_end, frame));
        }
    }

    const Voices& voices_;
    const Buses& buses_;
    CommandSource& commands_;
    MoveTimes timing_;
    std::vector<Ring> rings_;
};

}  // namespace mixdown::mixer
