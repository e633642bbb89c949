// Keeps aligned clips with their references through the scene's later events.
#pragma once

#include <map>
#include <vector>

#include "scene/score/score_data.h"

namespace mixdown::scene {

/// What stops or pauses a reference does so to its followers. What would part them is an error.
class FollowerTies {
public:
    FollowerTies(ScoreData& data, Diagnostics& faults) : data_(data), faults_(faults) {}

    /// To be told of every action, before tie().
    void note(std::span<const mixer::Action> actions, std::uint32_t tag, Phase phase, const EventTiming& timing);
    /// Adds to the schedule, which must not be finished.
    void tie();

private:
    struct TiedVoice {
        mixer::VoiceName name = 0;
        mixer::BusId bus = 0;
        Frame start = 0;
    };
    struct Noted {
        mixer::Action action;
        std::uint32_t tag = 0;
        Phase phase = Phase::event;
        EventTiming timing;
    };

    [[nodiscard]] bool reaches(mixer::CommandTarget target, const TiedVoice& voice) const;
    void pass_on(const Noted& noted, const TiedVoice& leader, const TiedVoice& follower);

    ScoreData& data_;
    Diagnostics& faults_;
    std::map<mixer::VoiceName, TiedVoice> voices_;
    std::vector<Noted> commands_;
};

}  // namespace mixdown::scene
