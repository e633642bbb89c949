#include "mixer/steady_voice.h"

#include "base/limits.h"
#include "dsp/pitch_band.h"
#include "mixer/buses.h"
#include "mixer/voice.h"

namespace mixdown::mixer {
namespace {

bool is_plain(const Patch& patch) {
    return !patch.fixed_pitch && patch.sends.empty() && !patch.envelope && patch.gain.keys == nullptr &&
           patch.pitch.keys == nullptr && (!patch.cap || patch.cap->steal == VoiceCap::Steal::oldest);
}

bool is_plain(const Start& start) {
    return start.clips != nullptr && start.clips->pairs == 1 && start.name == kUnnamed && !start.music &&
           start.gain.keys == nullptr && start.pan.keys == nullptr && start.pitch.keys == nullptr &&
           start.location == nullptr && !start.by_azimuth && !start.centred && start.length == kNever &&
           start.crossfade == 0 && start.fade_in == 0 && start.fade_out == 0 && is_plain(*start.patch);
}

}  // namespace

std::optional<SteadyVoice> SteadyVoice::of(const Start& start, const RandomDraw& draw, const VoiceContext& context,
                                           Frame now) {
    if (!is_plain(start) || context.setup.arithmetic != Arithmetic::floating || context.buses.any_pitch())
        return std::nullopt;
    const ClipView& view = start.clips->views[draw.view];
    if (view.frames() >= kernels::kUnitStep / 2 || view.raw_edges.in || view.raw_edges.out) return std::nullopt;
    const double pitch = start.patch->pitch.constant * start.pitch.constant * start.clips->pitch_shift * draw.pitch;
    const std::int64_t step = math::ceil(std::clamp(pitch, limits::kLowestPitch, limits::kHighestPitch) * 0x1p32);
    const Frame runs_out = now + (view.frames() > 0 ? (view.frames() * kernels::kUnitStep - 1) / step + 1 : 0);
    if (runs_out > context.setup.end) return std::nullopt;
    const double pan = start.pan.constant;
    return SteadyVoice{start.patch,
                       start.clips,
                       draw,
                       start.gain.constant,
                       pan,
                       start.pitch.constant,
                       pan == 0 ? dsp::SideGains{} : dsp::pan_law(pan),
                       step,
                       now,
                       runs_out};
}

const dsp::PitchBand* SteadyVoice::band() const {
    return step != kernels::kUnitStep && patch->resampler == Resampler::sinc ? &dsp::PitchBand::of(step) : nullptr;
}

void SteadyVoice::describe(VoiceSpan& span, Tile& tile, Frame now) const {
    span.frames = {now, end()};
    span.cursor = {Int128{step} * (now - started), step};
    span.view = view();
    span.band = band();
    if (step != kernels::kUnitStep) span.resampler = patch->resampler;
    span.level = tile.new_level();
    span.level.steady = draw.gain * patch->gain.constant * gain;
    if (exit.end != kNever) tile.multiply(span.level, exit_ramp(), now);
    span.left = sample_gain(span.level.steady * sides.left);
    span.right = sample_gain(span.level.steady * sides.right);
}

}  // namespace mixdown::mixer
