#include "dsp/stream_conditioner.h"

#include <algorithm>

#include "dsp/rate_converter.h"
#include "kernels/interpolate.h"
#include "kernels/pcm.h"

namespace mixdown::dsp {
namespace {

/// The read position is exact at the start of each cell of this many output frames, and walks in fixed point inside.
constexpr Frames kStreamCell = 256;

std::int64_t divide_upward(Int128 dividend, std::int64_t divisor) {
    return static_cast<std::int64_t>((dividend + divisor - 1) / divisor);
}

/// Where output frame `frame` reads, from the input frame at or before it. Rounding is upward, and far too slight to
/// reach the next input frame, so the walk's whole part is always the exact one.
kernels::Position stream_walk(Frame frame, SampleRate from, SampleRate to) {
    const Frames into = frame % kStreamCell;
    const std::int64_t step = divide_upward(Int128{from.hz} * kernels::kUnitStep, to.hz);
    const std::int64_t anchor = divide_upward(Int128{(frame - into) * from.hz % to.hz} * kernels::kUnitStep, to.hz);
    return {(anchor + into * step) % kernels::kUnitStep, step};
}

void bound_to_full_scale(StereoBlock block, bool stereo) {
    kernels::bound(block.left, block.frames, 1);
    if (stereo) kernels::bound(block.right, block.frames, 1);
}

}  // namespace

StreamConditioner::StreamConditioner(const Settings& settings)
    : settings_(settings), fade_frames_(settings.fades ? settings.from.milliseconds(2) : 0) {
    if (settings.from != settings.to && settings.interpolation == Interpolation::sinc) {
        converter_ = RateConverter::between(settings.from, settings.to);
    }
    const FrameRange first = input_for({0, kStreamCell + 1});
    window_ = StereoBuffer(first.size() + 2);
    held_ = {first.begin, 0};
}

Frames StreamConditioner::process(StereoBlock out, Pull pull) {
    Frames done = 0;
    while (done < out.frames && !finished()) {
        FrameRange output{made_, made_ + std::min(out.frames - done, kStreamCell - made_ % kStreamCell)};
        slide_window(input_for(output), pull);
        output.end = std::min(output.end, length_);
        if (output.empty()) break;
        interpolate(output, out.part(done, output.size()));
        made_ = output.end;
        done += output.size();
    }
    out.part(done, out.frames - done).clear();
    return done;
}

FrameRange StreamConditioner::input_for(FrameRange output) const {
    if (settings_.from == settings_.to) return output;
    if (converter_) return converter_->input_for(output);
    const auto input_frame = [&](Frame frame) { return frame * settings_.from.hz / settings_.to.hz; };
    const Frames reach = settings_.interpolation == Interpolation::cubic ? 1 : 0;
    return {input_frame(output.begin) - reach - 1, input_frame(output.end - 1) + reach + 2};
}

/// Drops what lies before `input` and takes in the frames up to its end, those that a high ratio steps over too.
void StreamConditioner::slide_window(FrameRange input, Pull pull) {
    const StereoBlock window = window_.block();
    const Frames stale = std::min(input.begin, held_.end) - held_.begin;
    if (stale > 0) {
        for (float* plane : {window.left, window.right}) std::copy(plane + stale, plane + held_.size(), plane);
        held_.begin += stale;
    }
    if (input.end <= held_.end) return;
    take(window.part(held_.size(), input.end - held_.end), pull);
    held_.end = input.end;
}

void StreamConditioner::take(StereoBlock block, Pull pull) {
    if (length_ != kNever) return cover_gap(block);
    const Supply supply = pull(block);
    const StereoBlock supplied = block.part(0, supply.frames);
    bound_to_full_scale(supplied, settings_.stereo);
    fade_in(supplied);
    consumed_ += supply.frames;
    if (supply.ended) {
        length_ = divide_upward(Int128{consumed_ + starved_ + level_} * settings_.to.hz, settings_.from.hz);
    } else {
        starved_ += block.frames - supply.frames;
    }
    cover_gap(block.part(supply.frames, block.frames - supply.frames));
}

void StreamConditioner::fade_in(StereoBlock block) {
    if (block.frames == 0) return;
    last_left_ = block.left[block.frames - 1];
    last_right_ = block.right[block.frames - 1];
    for (Frame i = 0; i < block.frames && level_ < fade_frames_; ++i, ++level_) {
        const float gain = static_cast<float>(level_) / static_cast<float>(fade_frames_);
        block.left[i] *= gain;
        block.right[i] *= gain;
    }
}

void StreamConditioner::cover_gap(StereoBlock block) {
    block.clear();
    for (Frame i = 0; i < block.frames && level_ > 0; ++i, --level_) {
        const float gain = static_cast<float>(level_) / static_cast<float>(fade_frames_);
        block.left[i] = last_left_ * gain;
        block.right[i] = last_right_ * gain;
    }
}

void StreamConditioner::interpolate(FrameRange output, StereoBlock out) {
    const bool stereo = settings_.stereo;
    const FrameRange needed = input_for(output);
    StereoBlock made = window_.block().part(needed.begin - held_.begin, output.size());
    if (settings_.from != settings_.to) {
        // The kernels write past their last frame, where the caller's values must stay.
        float left[kStreamCell + kOverrun];
        float right[kStreamCell + kOverrun];
        const kernels::ResamplerPlanes planes{made.left, stereo ? made.right : nullptr, left, stereo ? right : nullptr};
        kernels::Position walk = stream_walk(output.begin, settings_.from, settings_.to);
        if (converter_) {
            converter_->convert(planes, output);
        } else {
            const bool cubic = settings_.interpolation == Interpolation::cubic;
            const auto kind = cubic ? kernels::Interpolator::cubic : kernels::Interpolator::linear;
            walk.position += (cubic ? 2 : 1) * kernels::kUnitStep;
            kernels::interpolate(kind, made.left, walk, {left}, output.size());
            if (stereo) kernels::interpolate(kind, made.right, walk, {right}, output.size());
        }
        made = {left, stereo ? right : left, output.size()};
        bound_to_full_scale(made, stereo);
        return out.copy_from(made);
    }
    out.copy_from({made.left, stereo ? made.right : made.left, made.frames});
}

}  // namespace mixdown::dsp
