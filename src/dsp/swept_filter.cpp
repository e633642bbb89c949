#include "dsp/swept_filter.h"

#include <algorithm>
#include <array>
#include <numbers>

#include "dsp/grid.h"

namespace mixdown::dsp {
namespace {

/// A moving cutoff is worked out this often, counting from its ramp's origin, and joined by straight lines.
constexpr Frames kSweepSpacing = 32;
constexpr int kBlendMilliseconds = 5;

}  // namespace

SweptFilter::SweptFilter(FilterKind kind, SampleRate rate)
    : kind_(kind), rate_(rate), blend_frames_(rate.milliseconds(kBlendMilliseconds)), cascade_(std::array{Svf{}}) {}

void SweptFilter::process(StereoBlock block, Frame first, const Ramp& cutoff) noexcept {
    if (block.frames == 0 || !switch_at(first, cutoff, block.left[0], block.right[0])) return;
    if (cutoff.moves_at(first)) {
        sweep(block, first, cutoff);
    } else {
        hold(block, first, cutoff);
    }
}

bool SweptFilter::skip_silence(FrameRange frames, const Ramp& cutoff) noexcept {
    if (frames.empty() || !switch_at(frames.begin, cutoff, 0, 0)) return true;
    if (cascade_.rings()) return false;
    cell_cutoff_.reset();
    const Frame fade_out = fade_out_start(frames.begin, cutoff);
    for (Frame frame = frames.begin; frame < frames.end; frame = wet_ < 1 ? frame + 1 : std::max(frame + 1, fade_out)) {
        move_blend(frame, fade_out, cutoff);
    }
    return true;
}

Svf SweptFilter::tuned(double warp) const noexcept {
    const bool low = kind_ == FilterKind::lowpass;
    return {.warp = warp, .damping = std::numbers::sqrt2, .high = low ? 0.0 : 1.0, .low = low ? 1.0 : 0.0};
}

bool SweptFilter::is_open(double hz) const noexcept {
    const double open = open_cutoff(kind_, rate_).value;
    return kind_ == FilterKind::lowpass ? hz >= open : hz <= open;
}

bool SweptFilter::switch_at(Frame frame, const Ramp& cutoff, float left, float right) noexcept {
    const bool moves = cutoff.moves_at(frame);
    const bool was_on = on_;
    on_ = moves || !is_open(cutoff.to);
    if (on_ && !was_on) {
        cell_cutoff_.reset();
        cascade_.clear();
        cascade_.states() = {{{0, left}, {0, right}}};  // As if this input had always been there.
        wet_ = moves && is_open(cutoff.from) ? 0 : 1;
    }
    return on_;
}

Frame SweptFilter::fade_out_start(Frame frame, const Ramp& cutoff) const noexcept {
    return cutoff.moves_at(frame) && is_open(cutoff.to) ? std::max(cutoff.origin, cutoff.end() - blend_frames_)
                                                        : kNever;
}

void SweptFilter::move_blend(Frame frame, Frame fade_out, const Ramp& cutoff) noexcept {
    if (wet_ < 1) wet_ = std::min(wet_ + 1 / static_cast<double>(blend_frames_), 1.0);
    if (frame < fade_out) return;
    wet_ = std::min(wet_, static_cast<double>(cutoff.end() - frame) / static_cast<double>(cutoff.end() - fade_out));
}

void SweptFilter::leave_cells(Frame now) noexcept {
    if (cell_cutoff_) cascade_.close_cell(tuned(prewarp(*cell_cutoff_, rate_)), now);
    cell_cutoff_.reset();
}

void SweptFilter::sweep(StereoBlock block, Frame first, const Ramp& cutoff) noexcept {
    leave_cells(first);
    const auto warp_at = [&](Frame frame) { return prewarp({cutoff.at(frame)}, rate_); };
    const Frames into_line = ((first - cutoff.origin) % kSweepSpacing + kSweepSpacing) % kSweepSpacing;
    Frame knot = first - into_line;
    double warp = warp_at(knot);
    for_each_piece(block, into_line, kSweepSpacing, [&](StereoBlock piece, Frame place) {
        const Frames length = std::clamp<Frames>(cutoff.end() - knot, 1, kSweepSpacing);
        const double next = warp_at(knot + length);
        step_through(piece, knot + place % kSweepSpacing, cutoff,
                     {knot, warp, (next - warp) / static_cast<double>(length)});
        knot += kSweepSpacing;
        warp = next;
    });
}

void SweptFilter::hold(StereoBlock block, Frame first, const Ramp& cutoff) noexcept {
    Frame done = 0;
    if (cell_cutoff_ != Hertz{cutoff.to}) {
        leave_cells(first);
        // The cascade takes over once the fade is done, at the edge of a cell or in silence.
        const double warp = prewarp({cutoff.to}, rate_);
        for (; wet_ < 1 || ((first + done) % kernels::kSectionFrames != 0 && cascade_.rings()); ++done) {
            if (done == block.frames) return;
            step_through(block.part(done, 1), first + done, cutoff, {0, warp, 0});
        }
        cascade_.retune(tuned(warp));
        cell_cutoff_ = Hertz{cutoff.to};
    }
    cascade_.process(block.part(done, block.frames - done), first + done);
}

void SweptFilter::step_through(StereoBlock block, Frame first, const Ramp& cutoff, WarpLine line) noexcept {
    const Frame fade_out = fade_out_start(first, cutoff);
    for_each_piece(block, first, Cascade::kFlushSpacing, [&](StereoBlock piece, Frame start) {
        auto states = cascade_.states();
        for (Frame i = 0; i < piece.frames; ++i) {
            move_blend(start + i, fade_out, cutoff);
            const Svf filter = tuned(line.offset + line.slope * static_cast<double>(start + i - line.origin));
            const auto blended = [&](kernels::SectionState& state, double dry) {
                const double wet = filter.step(state, dry);
                return static_cast<float>(wet_ < 1 ? dry + wet_ * (wet - dry) : wet) + 0.0F;  // Never -0.
            };
            piece.left[i] = blended(states[0], piece.left[i]);
            piece.right[i] = blended(states[1], piece.right[i]);
        }
        cascade_.states() = states;
        if ((start + piece.frames) % Cascade::kFlushSpacing == 0) cascade_.flush();
    });
}

}  // namespace mixdown::dsp
