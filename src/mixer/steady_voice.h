// The commonest voice, as a small flat record.
#pragma once

#include <algorithm>
#include <optional>

#include "dsp/space.h"
#include "mixer/tile.h"

namespace mixdown::mixer {

struct VoiceContext;

/// What chance gave one start.
struct RandomDraw {
    RandomKey key;
    std::uint32_t view = 0;
    double gain = 1;
    double pitch = 1;
};

/// A clip that plays to its end with nothing moving, but for the fade with which it may be stolen. Its end is worked
/// out once. If a command touches it, it becomes the VoiceState that it would have been, so no bit depends on which it
/// is.
struct SteadyVoice {
    /// Nothing unless the start is of that kind.
    static std::optional<SteadyVoice> of(const Start& start, const RandomDraw& draw, const VoiceContext& context,
                                         Frame now);

    /// It is called once at most.
    void fade_away(Frames fade, Frame now) { exit = {now, now == started ? now : now + fade}; }
    [[nodiscard]] Frame end() const { return std::min(runs_out, exit.end); }
    [[nodiscard]] dsp::Ramp exit_ramp() const { return dsp::Ramp::over(exit, 1, 0, dsp::Shape::equal_power); }
    [[nodiscard]] const ClipView* view() const { return clips->of_file(draw.view).data(); }
    [[nodiscard]] const dsp::PitchBand* band() const;
    /// As VoiceState::describe() does.
    void describe(VoiceSpan& span, Tile& tile, Frame now) const;

    const Patch* patch;
    const ClipSet* clips;
    RandomDraw draw;
    double gain;
    double pan;
    double pitch;
    dsp::SideGains sides;
    std::int64_t step;
    Frame started;
    Frame runs_out;
    FrameRange exit{kNever, kNever};
};

}  // namespace mixdown::mixer
