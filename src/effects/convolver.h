// Convolves one channel with a partitioned response for each of its outputs, by overlap-save with a frequency-domain
// delay line for each tier.
#pragma once

#include "effects/partitioned_response.h"

namespace mixdown::effects {

/// Its blocks lie on the timeline's own grid, so how a signal is cut changes no bit, but for one thing: a convolver
/// that looks ahead takes a block that it is given whole through the coarse tier alone, which rounds differently.
class Convolver {
public:
    /// The responses are of one length, and outlive it.
    /// It looks ahead with its coarsest tier whose blocks are no longer than `lookahead`.
    explicit Convolver(std::vector<const PartitionedResponse*> responses, Frames lookahead = 0);

    /// It is called before the first use too.
    void clear() noexcept;

    /// Each of `outputs` gets, or gains, the input through its response, and may get up to kOverrun values too many.
    /// `frames` follow on from the last call's.
    void process(const float* input, FrameRange frames, std::span<float* const> outputs, bool adding) noexcept;

private:
    struct Tier {
        Tier(std::size_t number, Frames partitions, std::size_t outputs);
        void clear() noexcept;

        std::size_t index;
        Frames frames;
        Frames slots;
        TierTransform transform;
        Buffer<float> spectra;              ///< Of the last `slots` blocks of input.
        std::vector<Buffer<float>> sums;    ///< For each output, the spectra of a batch of blocks.
        std::vector<Buffer<float>> blocks;  ///< For each output, the present block.
        Frame next_slot = 0;
        Frames filled = 0;        ///< How many blocks it has heard, below `slots`.
        Frames into_batch = 0;    ///< How many blocks of the batch are finished.
        Frames unsummed = 1;      ///< The present block's sum lacks the ages below this.
        bool restored = false;    ///< `blocks` has the present one.
        Frames chunks_ahead = 0;  ///< How many chunks of `sums` have been begun for a new batch.
    };

    using Outputs = std::span<float* const>;

    void take_block(FrameRange frames, Outputs outputs, bool adding) noexcept;
    void take_piece(FrameRange frames, Outputs outputs, bool adding) noexcept;
    /// Gives the tiers that whole blocks have passed by the input that they have missed.
    void catch_up(Frame now) noexcept;
    void add_tier(Tier& tier, FrameRange frames, Outputs outputs) noexcept;
    /// The two halves of a pass: the transform of the input up to `end`, and the way back to an output's block.
    [[nodiscard]] kernels::BlockPass there(Tier& tier, Frame end) noexcept;
    [[nodiscard]] kernels::BlockPass and_back(kernels::BlockPass pass, const Tier& tier, std::size_t output,
                                              Frames youngest, float* block) const noexcept;
    void work_ahead(Tier& tier, Frames chunks) noexcept;
    void next_block(Tier& tier) noexcept;
    [[nodiscard]] kernels::SpectrumPairs pairs(const Tier& tier, std::size_t output) const noexcept;
    [[nodiscard]] float* past(Frame frame) noexcept;

    std::vector<const PartitionedResponse*> responses_;
    std::vector<Tier> tiers_;
    std::size_t whole_tier_ = 0;  ///< The one that takes whole blocks; 0 for none.
    bool behind_ = false;         ///< The tiers below it have missed the last block.
    Frames ring_frames_;
    Buffer<float> ring_;  ///< The input. Its end is repeated before its start, for the head.
};

}  // namespace mixdown::effects
