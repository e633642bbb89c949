#include "dsp/swept_filter.h"

#include <algorithm>
#include <array>
#include <numbers>

#include "dsp/grid.h"

namespace mixdown::dsp {
namespace {

using kernels::kSectionFrames;
using kernels::settled;

/// A moving cutoff is worked out this often, counting from its ramp's origin, and joined by straight lines.
constexpr Frames kSweepSpacing = kSectionFrames;
constexpr int kBlendMilliseconds = 5;

Frames to_cell_edge(Frame frame) { return (kSectionFrames - frame % kSectionFrames) % kSectionFrames; }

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
    if (rings()) return false;
    // It switches between cascade and sweep just as process() does, since the two round differently.
    const bool moves = cutoff.moves_at(frames.begin);
    if (moves || cell_cutoff_ != Hertz{cutoff.to}) leave_cells(frames.begin);
    const Frame fade_out = fade_out_start(frames.begin, cutoff);
    Frame frame = frames.begin;
    for (; frame < frames.end && (wet_ < 1 || fade_out < frames.end); ++frame) move_blend(frame, fade_out, cutoff);
    if (!moves && !cell_cutoff_ && wet_ == 1 && frame + to_cell_edge(frame) <= frames.end) enter_cells({cutoff.to});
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
        states_ = {
            {{0, left}, {0, right}}};  // Start from the steady state for this input, so that there is no transient.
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

bool SweptFilter::rings() const noexcept { return cell_cutoff_ ? cascade_.rings() : states_ != Cascade::States{}; }

void SweptFilter::enter_cells(Hertz cutoff) noexcept {
    cascade_.take_over(tuned(prewarp(cutoff, rate_)), states_);
    cell_cutoff_ = cutoff;
}

void SweptFilter::leave_cells(Frame now) noexcept {
    if (cell_cutoff_) states_ = cascade_.hand_back(tuned(prewarp(*cell_cutoff_, rate_)), now);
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
        const Frame start = knot + place % kSweepSpacing;
        step_through(piece, start, cutoff, {knot, warp, (next - warp) / static_cast<double>(length)});
        if (start + piece.frames == knot + kSweepSpacing) states_ = {settled(states_[0]), settled(states_[1])};
        knot += kSweepSpacing;
        warp = next;
    });
}

void SweptFilter::hold(StereoBlock block, Frame first, const Ramp& cutoff) noexcept {
    Frame done = 0;
    if (cell_cutoff_ != Hertz{cutoff.to}) {
        leave_cells(first);
        // The cascade takes over at the edge of a cell, once the fade is done.
        const double warp = prewarp({cutoff.to}, rate_);
        while (wet_ < 1 || to_cell_edge(first + done) > 0) {
            if (done == block.frames) return;
            const Frames count = std::min(block.frames - done, 1 + to_cell_edge(first + done + 1));
            step_through(block.part(done, count), first + done, cutoff, {first, warp, 0});
            done += count;
        }
        enter_cells({cutoff.to});
    }
    const StereoBlock rest = block.part(done, block.frames - done);
    cascade_.process(rest, rest, first + done);
}

void SweptFilter::step_through(StereoBlock piece, Frame first, const Ramp& cutoff, WarpLine line) noexcept {
    const Frame fade_out = fade_out_start(first, cutoff);
    const bool fades = wet_ < 1 || first + piece.frames > fade_out;
    const StereoBlock dry = dry_.first(fades ? piece.frames : 0);
    dry.copy_from(piece);
    const Svf filter = tuned(line.offset);
    kernels::sweep_section({filter.damping, filter.high, filter.low, filter.warp, line.slope, first - line.origin},
                           states_, piece);
    for (Frame i = 0; i < dry.frames; ++i) {
        move_blend(first + i, fade_out, cutoff);
        if (wet_ == 1) continue;
        piece.left[i] = dry.left[i] + static_cast<float>(wet_) * (piece.left[i] - dry.left[i]);
        piece.right[i] = dry.right[i] + static_cast<float>(wet_) * (piece.right[i] - dry.right[i]);
    }
}

}  // namespace mixdown::dsp
