#include "mixer/span_reader.h"

#include <bit>

#include "base/limits.h"
#include "dsp/pitch_band.h"

namespace mixdown::mixer {
namespace {

constexpr Frames kWidestKernel = 384;
/// Pink noise keeps its slope down to about here, in Hz.
constexpr unsigned kPinkFloor = 20;

/// A cursor's step and slope are rounded on their way to a copy, so its place there is worked out afresh on a grid of
/// the timeline. That keeps the error under a millionth of a frame, and the same wherever a span is cut.
constexpr Frames kSteadyAnchors = 2048;
constexpr Frames kGlideAnchors = 128;

void interpolate_channels(kernels::Interpolator kind, kernels::Samples input, const Cursor& cursor,
                          const std::array<kernels::Outlet, 2>& outlets, FrameRange frames) {
    kernels::interpolate(kind, static_cast<const float*>(input.left), cursor.walk(), outlets[0].from(frames.begin),
                         frames.size());
    if (input.stereo())
        kernels::interpolate(kind, static_cast<const float*>(input.right), cursor.walk(), outlets[1].from(frames.begin),
                             frames.size());
}

/// The cells count from the voice's start, so that where a run of frames is cut changes nothing.
kernels::Samples read_steady_sine(const VoiceSpan& span, FrameRange part, StereoBlock room) {
    const Frames into_span = part.begin - span.frames.begin;
    const Frames into_cell = (span.age + into_span) % kernels::kSineCell;
    kernels::steady_sine(span.cursor.after(into_span - into_cell).phase(), room.left, into_cell + part.size());
    return kernels::floats_in(room, false).from(into_cell);
}

}  // namespace

SpanReader::SpanReader(const Setup& setup)
    : pink_octaves_(static_cast<int>(std::bit_width(static_cast<unsigned>(setup.rate.hz) / kPinkFloor))),
      window_(kPiece * static_cast<Frames>(limits::kHighestPitch) + kWidestKernel),
      copy_(math::ceil(kPiece * dsp::PitchBand::kLongestStep) + 16) {}

kernels::Samples SpanReader::read(const VoiceSpan& span, FrameRange part, StereoBlock room) noexcept {
    const Cursor cursor = span.cursor.after(part.begin - span.frames.begin);
    const Frames frames = part.size();
    switch (span.source) {
        case Source::clip:
            if (span.resampler) {
                interpolate(span, part, {{{room.left}, {room.right}}});
            } else if (const SampleRun run = span.view->direct(cursor.whole()); run.frames.size() >= frames) {
                return run.samples;
            } else {
                span.view->read(span.window(part), room.left, room.right, scratch_);
            }
            return kernels::floats_in(room, span.view->stereo());
        case Source::sine:
            if (cursor.slope == 0) return read_steady_sine(span, part, room);
            kernels::sine_wave(cursor.phase(), room.left, frames);
            break;
        case Source::square: kernels::square_wave(cursor.phase(), span.edge, room.left, frames); break;
        case Source::saw: kernels::saw_wave(cursor.phase(), span.edge, room.left, frames); break;
        case Source::white: kernels::white_noise(span.noise, cursor.whole(), room.left, frames); break;
        case Source::pink: kernels::pink_noise(span.noise, pink_octaves_, cursor.whole(), room.left, frames); break;
    }
    return kernels::floats_in(room, false);
}

void SpanReader::mix(const VoiceSpan& span, FrameRange part, const float* level, StereoBlock bus) noexcept {
    const std::array gains{span.left, span.right};
    interpolate(
        span, part,
        {{{bus.left, span.view->stereo() ? nullptr : bus.right, gains, level}, {nullptr, bus.right, gains, level}}});
}

void SpanReader::interpolate(const VoiceSpan& span, FrameRange part,
                             const std::array<kernels::Outlet, 2>& outlets) noexcept {
    if (span.band != nullptr) return interpolate_copy(span, part, outlets);
    const Cursor cursor = span.cursor.after(part.begin - span.frames.begin);
    const FrameRange window = span.window(part);
    const auto kind = span.resampler == Resampler::cubic ? kernels::Interpolator::cubic : kernels::Interpolator::linear;
    interpolate_channels(kind,
                         span.view->read_floats(window, window_.block(), scratch_).from(cursor.whole() - window.begin),
                         cursor, outlets, {0, part.size()});
}

void SpanReader::interpolate_copy(const VoiceSpan& span, FrameRange part,
                                  const std::array<kernels::Outlet, 2>& outlets) noexcept {
    const dsp::PitchBand& band = *span.band;
    const Frames grid = span.cursor.slope == 0 ? kSteadyAnchors : kGlideAnchors;
    const auto in_copy = [&](Frame frame) {
        const Cursor anchor = span.cursor.after(frame - frame % grid - span.frames.begin);
        const auto pace = [&](std::int64_t value) { return static_cast<std::int64_t>(band.to_copy(value)); };
        return Cursor{band.to_copy(anchor.position), pace(anchor.step), anchor.slope == 0 ? 0 : pace(anchor.slope)}
            .after(frame % grid);
    };
    const FrameRange copied{in_copy(part.begin).whole() - 3, in_copy(part.end - 1).whole() + 4};
    const kernels::Samples copy = span.view->read_copy(band, copied, copy_.block(), window_.block(), scratch_);
    for (Frame at = part.begin; at < part.end;) {
        const Frame end = std::min(part.end, at - at % grid + grid);
        const Cursor cursor = in_copy(at);
        interpolate_channels(kernels::Interpolator::quintic, copy.from(cursor.whole() - copied.begin), cursor, outlets,
                             {at - part.begin, end - part.begin});
        at = end;
    }
}

}  // namespace mixdown::mixer
