// The first stage. It is sequential and makes no sound: it turns commands into the spans of a tile.
#pragma once

#include "mixer/buses.h"
#include "mixer/voices.h"

namespace mixdown::mixer {

/// It goes from one change to the next, in order of time, so what it plans does not depend on where tiles end.
class Planner {
public:
    explicit Planner(const Setup& setup);
    Planner(const Planner&) = delete;
    Planner& operator=(const Planner&) = delete;

    /// Sets aside all that plan() could need, so that with a reserved Tile it never allocates or locks.
    void reserve();

    /// Describes the frames from now() toward `until`, as many as the tile can hold. It may stop short, even with no
    /// frames at all, so call it until now() is there. With a Setup::lookahead it may also go past.
    void plan(Tile& tile, Frame until, CommandSource& commands);
    /// The same with no spans, and so with no bound on the frames. The tile gets only notices and what is retired.
    void skip(Tile& tile, Frame until, CommandSource& commands);

    /// The first frame that has not been planned.
    [[nodiscard]] Frame now() const { return std::max<Frame>(now_, 0); }
    [[nodiscard]] const Voices& voices() const { return voices_; }
    [[nodiscard]] const Buses& buses() const { return buses_; }

private:
    void begin(Tile& tile, CommandSource& commands);
    /// Does all that falls on the present frame. False if the tile filled up first.
    bool settle_frame(Tile& tile, CommandSource& commands);
    [[nodiscard]] Frame next_change(CommandSource& commands) const;

    void apply(const Start& start, Command& command);
    void apply(const SetValue& set, Command& command);
    void apply(const SetVector& set, Command& command);
    void apply(const SetClips& set, Command& command);
    void apply(const SetParent& set, Command& command);
    void apply(const Stop& stop, Command& command);
    void apply(const Pause& pause, Command& command);
    void apply(const Resume& resume, Command& command);
    void apply(const RunOut& run_out, Command& command);
    template <typename Other>
    void apply(const Other& action, Command& command);
    void change_voices(CommandTarget target, FunctionRef<void(VoiceState&)> change);

    Setup setup_;
    MoveTimes timing_;
    Listener listener_;
    Buses buses_;
    Voices voices_;
    Frame now_ = 0;
    bool begun_ = false;
};

}  // namespace mixdown::mixer
