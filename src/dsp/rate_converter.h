// Polyphase conversion between two sample rates by their exact ratio, with no delay and no state.
#pragma once

#include <memory>
#include <optional>

#include "dsp/filter_table.h"

namespace mixdown::dsp {

/// Flat within 0.01 dB up to 0.9 of the lower Nyquist frequency, and 110 dB down from 1.1 of it.
class RateConverter {
public:
    /// Shares one table among all who ask for the same ratio.
    static std::shared_ptr<const RateConverter> between(SampleRate from, SampleRate to);

    /// `up` output frames for every `down` input frames.
    RateConverter(std::int64_t up, std::int64_t down);

    /// round(input x ratio).
    [[nodiscard]] Frames length(Frames input) const { return (2 * input * up_ + down_) / (2 * down_); }
    /// The input frame at or before output frame `frame`, which must not be negative.
    [[nodiscard]] Frame input_frame(Frame frame) const { return frame * down_ / up_; }
    /// The input that `output` is made from.
    [[nodiscard]] FrameRange input_for(FrameRange output) const;
    /// How many output frames never need more than `input` frames.
    [[nodiscard]] Frames output_frames_within(Frames input) const { return (input - taps_ - 1) * up_ / down_; }

    /// The planes' inputs hold input_for(output).
    void convert(kernels::ResamplerPlanes planes, FrameRange output) const noexcept;

private:
    std::int64_t up_;
    std::int64_t down_;
    Frames taps_;
    std::optional<PeriodicTable> periodic_;  ///< Unless the ratio has too many phases for it.
    std::shared_ptr<const FilterTable> blended_;
};

}  // namespace mixdown::dsp
