#include "dsp/stft.h"

#include <bit>

#include "kernels/spectral.h"

namespace mixdown::dsp {

Frames fft_size_for(Frames frames) {
    return std::max(RealFft::kSmallest, static_cast<Frames>(std::bit_ceil(static_cast<std::uint64_t>(frames))));
}

WindowedFft::WindowedFft(Frames window) : fft_(fft_size_for(window)), window_(window), padded_(fft_.size()) {
    for (Frame i = 0; i < window; ++i) {
        const double turns = (static_cast<double>(i) + 0.5) / static_cast<double>(window);
        window_[i] = static_cast<float>(0.5 - 0.5 * math::cos_turns(turns));
    }
}

void WindowedFft::analyse(const float* samples, kernels::Bins to) {
    kernels::apply_window(samples, window_.data(), padded_.data(), window_.size());
    std::fill_n(&padded_[window_.size()], kOverrun, 0.0F);
    fft_.forward(padded_.data(), to);
}

// Griffin and Lim's least-squares window: the analysis window over the sum of its overlapping squares.
OverlapAdd::OverlapAdd(const WindowedFft& analysis, Frames hop, int channels)
    : fft_(analysis.size()),
      hop_(hop),
      window_(std::ssize(analysis.window())),
      samples_(analysis.size()),
      sums_(channels, window_.size()),
      finished_(channels, hop),
      place_(-(window_.size() - 1) / hop * hop) {
    MIXDOWN_EXPECTS(hop > 0 && 2 * hop <= window_.size());
    const std::span<const float> shape = analysis.window();
    for (Frame first = 0; first < hop; ++first) {
        float squares = 0;
        for (Frame i = first; i < window_.size(); i += hop) squares += shape[i] * shape[i];
        for (Frame i = first; i < window_.size(); i += hop) window_[i] = shape[i] / squares;
    }
}

void OverlapAdd::add(int channel, kernels::ConstBins bins) {
    fft_.inverse(bins, samples_.data());
    kernels::add_windowed(samples_.data(), window_.data(), sums_.block().planes[channel], window_.size());
}

AudioBlock OverlapAdd::finish_hop() {
    const AudioBlock sums = sums_.block();
    finished_.block().copy_from(sums);
    for (float* plane : sums.used()) std::fill_n(std::copy(plane + hop_, plane + sums.frames, plane), hop_, 0.0F);
    place_ += hop_;
    return finished_.first(place_ > 0 ? hop_ : 0);
}

}  // namespace mixdown::dsp
