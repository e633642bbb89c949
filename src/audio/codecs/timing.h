// A decoder gives its frames one behind the other. A container's timestamps say where they belong.
#pragma once

#include <deque>
#include <vector>

#include "audio/codecs/sound.h"

namespace mixdown::audio {

/// Silence in front of the decoder's frame `at`.
struct Gap {
    Frame at = 0;
    Frames frames = 0;
};

struct Timing {
    Frames lead = 0;         ///< Silence in front of the sound or, if negative, how much of its start is cut.
    std::vector<Gap> gaps;   ///< In order.
    Frames length = kNever;  ///< The result is cut there.
};

/// The sound with its frames in their places. Throws InputError if the silence alone is longer than 100 hours.
Sound retimed(Sound sound, const Timing& timing);

/// Tells gaps from jitter. A gap is a step in how far the timestamps run ahead of the decoded frames: every one of
/// the stamps behind it is further ahead than any of those before it. Jitter goes both ways, and drift has no step.
class GapFinder {
public:
    /// A step has to be larger than `tolerance`.
    explicit GapFinder(Frames tolerance) : tolerance_(tolerance) {}

    /// Says that the decoder's frame `decoded` has the timestamp `stamp`, in frames. Calls come in order.
    void add(Frame decoded, Frame stamp);
    /// How far the first stamp is ahead, or 0 if there has been none.
    [[nodiscard]] Frames first_offset() const { return first_offset_; }
    std::vector<Gap> finish();

private:
    struct Mark {
        Frame decoded = 0;
        Frames offset = 0;
    };

    void judge_next();

    Frames tolerance_;
    std::deque<Mark> judged_;
    std::deque<Mark> waiting_;
    Frames first_offset_ = 0;
    Frames offset_ = 0;  ///< The first, and the gaps so far.
    std::vector<Gap> gaps_;
};

/// To the nearest frame. Times far beyond any file's are bounded.
Frames frames_in_seconds(double seconds, std::int64_t hz);

}  // namespace mixdown::audio
