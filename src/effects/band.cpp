#include "effects/band.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace mixdown::effects {
namespace {

using kernels::kSectionFrames;

dsp::Svf filter_between(const dsp::Svf& from, const dsp::Svf& to, double share) {
    const auto between = [&](double dsp::Svf::*part) { return from.*part + share * (to.*part - from.*part); };
    return {between(&dsp::Svf::warp), between(&dsp::Svf::damping), between(&dsp::Svf::high), between(&dsp::Svf::band),
            between(&dsp::Svf::low)};
}

/// What is too faint to hear, or has overflowed, becomes 0.
float band_sample(double value) {
    return static_cast<float>(std::abs(value) > 1e-20 && std::abs(value) < 1e15 ? value : 0);
}

}  // namespace

dsp::Svf band_filter(const EqBand& band, SampleRate rate) {
    MIXDOWN_EXPECTS(band.q > 0 && band.frequency.value > 0);
    const double warp = dsp::prewarp(band.frequency, rate);
    const double damping = 1 / band.q;
    const double gain = band.gain.gain();
    const double root = std::sqrt(gain);
    switch (band.shape) {
        case EqBand::Shape::bell: return {warp, damping / root, 1, damping * root, 1};
        case EqBand::Shape::low_shelf: return {warp / std::sqrt(root), damping, 1, damping * root, gain};
        case EqBand::Shape::high_shelf: return {warp * std::sqrt(root), damping, gain, damping * root, 1};
        case EqBand::Shape::lowpass: return {warp, damping, 0, 0, 1};
        case EqBand::Shape::highpass: return {warp, damping, 1, 0, 0};
        case EqBand::Shape::bandpass: return {warp, damping, 0, damping, 0};
        case EqBand::Shape::notch: break;
    }
    return {warp, damping, 1, 0, 1};
}

Frames band_tail(const EqBand& band, SampleRate rate) {
    constexpr Frames kOrder = 2;  // Even a filter that does not ring remembers this many frames.
    const dsp::Svf filter = band_filter(band, rate);
    return is_flat(filter) ? 0 : kOrder + math::ceil(passes_in_tail(filter.ringing()));
}

MovingBand::MovingBand(const EqBand& band, std::size_t element, const Placement& placement)
    : band_(band),
      rate_(placement.rate),
      frequency_(placement.control("hz", band.frequency.value, element)),
      gain_(placement.control("gain_db", band.gain.value, element)),
      q_(placement.control("q", band.q, element)),
      cascade_(std::array{band_filter(band, rate_)}) {}

bool MovingBand::is_wanted(std::size_t element, const Placement& placement) {
    return std::any_of(placement.moving.begin(), placement.moving.end(), [&](const MovingParameter& parameter) {
        return parameter.effect == placement.effect && parameter.element == element;
    });
}

void MovingBand::process(const Piece& piece) noexcept {
    const dsp::Ramp frequency = frequency_.over(piece);
    const dsp::Ramp gain = gain_.over(piece);
    const dsp::Ramp q = q_.over(piece);
    const auto band_at = [&](Frame frame) {
        return EqBand{band_.shape, {frequency.at(frame)}, {gain.at(frame)}, q.at(frame)};
    };
    const bool still = !moves(frequency) && !moves(gain) && !moves(q);
    if (held_ && (!still || *held_ != band_at(piece.first))) {
        states_ = cascade_.hand_back(band_filter(*held_, rate_), piece.first);
        held_.reset();
    }
    const Frame end = piece.frames().end;
    for (Frame frame = piece.first; frame < end;) {
        const StereoBlock rest = piece.sound.pair(0).part(frame - piece.first, end - frame);
        if (!held_ && still && (cleared_ || frame % kSectionFrames == 0)) {
            held_ = band_at(frame);
            cascade_.take_over(band_filter(*held_, rate_), states_);
        }
        cleared_ = false;
        if (held_) return cascade_.process(rest, rest, frame);
        const FrameRange glide = glide_around(frame, kSectionFrames, {frequency, gain, q});
        const Frames count = std::min(glide.end, end) - frame;
        step_through(rest.part(0, count), frame, glide, band_at(glide.begin), band_at(glide.end));
        frame += count;
    }
}

void MovingBand::step_through(StereoBlock block, Frame first, FrameRange glide, const EqBand& from,
                              const EqBand& to) noexcept {
    const dsp::Svf start = band_filter(from, rate_);
    const dsp::Svf finish = band_filter(to, rate_);
    const double slope = 1 / static_cast<double>(glide.size());
    auto [left, right] = states_;
    for (Frame i = 0; i < block.frames; ++i) {
        const dsp::Svf filter = filter_between(start, finish, static_cast<double>(first + i - glide.begin) * slope);
        block.left[i] = band_sample(filter.step(left, block.left[i]));
        block.right[i] = band_sample(filter.step(right, block.right[i]));
    }
    states_ = {left, right};
    if ((first + block.frames) % kSectionFrames == 0) states_ = {kernels::settled(left), kernels::settled(right)};
}

void MovingBand::clear() noexcept {
    held_.reset();
    states_ = {};
    cleared_ = true;
}

// A low frequency rings longest, and a very low q rings long too, but peaks say nothing of how low either goes. The
// tail allows for the lowest frequency. The memory, which makes no scene longer, allows for the lowest q as well.
Traits MovingBand::ringing_at(ParameterPeaks peaks) const noexcept {
    const auto longest = [&](double least_q) {
        Frames frames = 0;
        for (const double hz :
             {frequency_.can_move() ? EqBand::kFrequencies.lowest : band_.frequency.value, frequency_.peak(peaks)}) {
            for (const double gain : {gain_.can_move() ? -gain_.peak(peaks) : band_.gain.value, gain_.peak(peaks)}) {
                for (const double q : {least_q, q_.peak(peaks)})
                    frames = std::max(frames, band_tail({band_.shape, {hz}, {gain}, q}, rate_));
            }
        }
        return frames;
    };
    return {.tail = longest(band_.q), .memory = 2 * longest(q_.can_move() ? EqBand::kQualities.lowest : band_.q)};
}

}  // namespace mixdown::effects
