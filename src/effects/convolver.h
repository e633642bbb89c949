// Convolves one channel with a partitioned response for each of its outputs, by overlap-save with a frequency-domain
// delay line for each tier.
#pragma once

#include "effects/partitioned_response.h"

namespace mixdown::effects {

/// Its blocks lie on the timeline's own grid, so how a signal is cut changes no bit.
class Convolver {
public:
    /// The responses are of one length, and outlive it.
    explicit Convolver(std::vector<const PartitionedResponse*> responses);

    /// It is called before the first use too.
    void clear() noexcept;

    /// Each of `outputs` gets, or gains, the input through its response, and may get up to kOverrun values too many.
    /// `frames` follow on from the last call's, and cross no multiple of kPieceFrames.
    void process(const float* input, FrameRange frames, std::span<float* const> outputs, bool adding) noexcept;

private:
    struct Tier {
        Tier(std::size_t number, Frames partitions, std::size_t outputs);

        std::size_t index;
        Frames frames;
        Frames slots;
        TierTransform transform;
        Buffer<float> spectra;              ///< Of the last `slots` blocks of input.
        std::vector<Buffer<float>> sums;    ///< For each output, the spectra of a batch of blocks.
        std::vector<Buffer<float>> blocks;  ///< For each output, the present block.
        Frame next_slot = 0;
        Frames filled = 0;        ///< How many blocks it has heard, up to `slots`.
        Frames into_batch = 0;    ///< How many blocks of the batch are finished.
        Frames chunks_ahead = 0;  ///< How many chunks of `sums` have been begun for a new batch.
    };

    void work_ahead(Tier& tier, Frames chunks) noexcept;
    void finish_block(Tier& tier, Frame end) noexcept;
    [[nodiscard]] kernels::SpectrumPairs pairs(const Tier& tier, std::size_t output) const noexcept;
    [[nodiscard]] float* past(Frame frame) noexcept;

    std::vector<const PartitionedResponse*> responses_;
    std::vector<Tier> tiers_;
    Frames ring_frames_;
    Buffer<float> ring_;  ///< The input. Its end is repeated before its start, for the head.
};

}  // namespace mixdown::effects
