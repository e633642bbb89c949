#include "mixer/span_reader.h"

#include <bit>

#include "base/limits.h"

namespace mixdown::mixer {
namespace {

using kernels::SampleLayout;

constexpr Frames kWidestKernel = 256;
/// Pink noise keeps its slope down to about here, in Hz.
constexpr unsigned kPinkFloor = 20;

kernels::Samples made_in(StereoBlock room, bool stereo) {
    return {stereo ? SampleLayout::f32_stereo : SampleLayout::f32_mono, room.left, room.right};
}

/// The cells count from the voice's start, so that where a run of frames is cut changes nothing.
kernels::Samples read_steady_sine(const VoiceSpan& span, FrameRange part, StereoBlock room) {
    const Frames into_span = part.begin - span.frames.begin;
    const Frames into_cell = (span.age + into_span) % kernels::kSineCell;
    kernels::steady_sine(span.cursor.after(into_span - into_cell).phase(), room.left, into_cell + part.size());
    return made_in(room, false).from(into_cell);
}

}  // namespace

SpanReader::SpanReader(const Setup& setup)
    : pink_octaves_(static_cast<int>(std::bit_width(static_cast<unsigned>(setup.rate.hz) / kPinkFloor))),
      window_(kPiece * static_cast<Frames>(limits::kHighestPitch) + kWidestKernel) {}

kernels::Samples SpanReader::read(const VoiceSpan& span, FrameRange part, StereoBlock room) noexcept {
    const Cursor cursor = span.cursor.after(part.begin - span.frames.begin);
    const Frames frames = part.size();
    switch (span.source) {
        case Source::clip:
            if (!span.resampler) return read_view(*span.view, span.window(part), room, false);
            interpolate(span, part, room);
            return made_in(room, span.view->stereo());
        case Source::sine:
            if (cursor.slope == 0) return read_steady_sine(span, part, room);
            kernels::sine_wave(cursor.phase(), room.left, frames);
            break;
        case Source::square: kernels::square_wave(cursor.phase(), span.edge, room.left, frames); break;
        case Source::saw: kernels::saw_wave(cursor.phase(), span.edge, room.left, frames); break;
        case Source::white: kernels::white_noise(span.noise, cursor.whole(), room.left, frames); break;
        case Source::pink: kernels::pink_noise(span.noise, pink_octaves_, cursor.whole(), room.left, frames); break;
    }
    return made_in(room, false);
}

kernels::Samples SpanReader::read_view(const ClipView& view, FrameRange frames, StereoBlock room,
                                       bool as_floats) noexcept {
    const SampleRun run = view.direct(frames.begin);
    const bool floats = run.samples.layout == SampleLayout::f32_mono || run.samples.layout == SampleLayout::f32_stereo;
    if (run.frames.size() >= frames.size() && (floats || !as_floats)) return run.samples;
    view.read(frames, room.left, room.right, scratch_);
    return made_in(room, view.stereo());
}

void SpanReader::interpolate(const VoiceSpan& span, FrameRange part, StereoBlock room) noexcept {
    const Cursor cursor = span.cursor.after(part.begin - span.frames.begin);
    const FrameRange window = span.window(part);
    const auto input = read_view(*span.view, window, window_.block(), true).from(cursor.whole() - window.begin);
    const kernels::ResamplerPlanes planes{static_cast<const float*>(input.left), static_cast<const float*>(input.right),
                                          room.left, input.stereo() ? room.right : nullptr};
    switch (*span.resampler) {
        case Resampler::sinc: return kernels::interpolate_sinc(planes, cursor.walk(), *span.sinc, part.size());
        case Resampler::cubic: return kernels::interpolate_cubic(planes, cursor.walk(), part.size());
        case Resampler::linear: return kernels::interpolate_linear(planes, cursor.walk(), part.size());
    }
}

}  // namespace mixdown::mixer
