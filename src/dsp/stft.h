// The short-time Fourier transform, and its inverse by weighted overlap-add.
#pragma once

#include "base/audio_block.h"
#include "dsp/fft.h"

namespace mixdown::dsp {

/// The smallest transform that holds `frames`.
Frames fft_size_for(Frames frames);

/// Spectra of Hann windows, which are padded with zeros to the transform's size.
class WindowedFft {
public:
    explicit WindowedFft(Frames window);

    [[nodiscard]] std::span<const float> window() const { return window_.span(); }
    [[nodiscard]] Frames size() const { return fft_.size(); }
    [[nodiscard]] Frames bins() const { return fft_.bins(); }

    void analyse(const float* samples, kernels::Bins to);

private:
    RealFft fft_;
    Buffer<float> window_;
    Buffer<float> padded_;
};

/// Turns spectra that are a hop apart back into sound. Unchanged spectra give back what was analysed.
class OverlapAdd {
public:
    OverlapAdd(const WindowedFft& analysis, Frames hop, int channels);

    /// Where the next window begins in the output. The first ones begin before frame 0, so that it is fully covered.
    [[nodiscard]] Frame place() const { return place_; }

    void add(int channel, kernels::ConstBins bins);
    /// Moves on by a hop once every channel is added, and returns the frames from 0 on that this completes.
    AudioBlock finish_hop();

private:
    RealFft fft_;
    Frames hop_;
    Buffer<float> window_;
    Buffer<float> samples_;
    AudioBuffer sums_;
    AudioBuffer finished_;
    Frame place_;
};

}  // namespace mixdown::dsp
