#include "effects/convolver.h"

#include <algorithm>

#include "effects/effect.h"

namespace mixdown::effects {

using kernels::kBatchBlocks;
using kernels::kChunkBins;
using kernels::kChunkValues;
using kernels::kHeadTaps;

Convolver::Tier::Tier(std::size_t number, Frames partitions, std::size_t outputs)
    : index(number),
      frames(kTierFrames[number]),
      slots(partitions),
      transform(number),
      spectra(2 * frames * slots, Buffer<float>::Unfilled{}) {
    for (std::size_t output = 0; output < outputs; ++output) {
        sums.emplace_back(2 * frames * kBatchBlocks, Buffer<float>::Unfilled{});
        blocks.emplace_back(frames, Buffer<float>::Unfilled{});
    }
}

Convolver::Convolver(std::vector<const PartitionedResponse*> responses) : responses_(std::move(responses)) {
    MIXDOWN_EXPECTS(!responses_.empty());
    for (const PartitionedResponse::Tier& tier : responses_.front()->tiers)
        tiers_.emplace_back(tiers_.size(), tier.partitions, responses_.size());
    ring_frames_ = 2 * std::max(kPieceFrames, tiers_.empty() ? 0 : tiers_.back().frames);
    ring_ = Buffer<float>(kHeadTaps + ring_frames_, Buffer<float>::Unfilled{});
}

void Convolver::clear() noexcept {
    std::fill_n(ring_.data(), ring_.size(), 0.0F);
    for (Tier& tier : tiers_) tier.filled = tier.into_batch = tier.chunks_ahead = 0;
}

void Convolver::process(const float* input, FrameRange frames, std::span<float* const> outputs, bool adding) noexcept {
    MIXDOWN_EXPECTS(outputs.size() == responses_.size() && frames.begin % kPieceFrames + frames.size() <= kPieceFrames);
    float* present = past(frames.begin);
    if (present == past(0)) std::copy_n(ring_.data() + ring_frames_, kHeadTaps, ring_.data());
    std::copy_n(input, frames.size(), present);
    for (std::size_t i = 0; i < outputs.size(); ++i)
        kernels::apply_head(responses_[i]->head.data(), present, outputs[i], frames.size(), adding);

    for (Tier& tier : tiers_) {
        Frames into_block = frames.begin & (tier.frames - 1);
        for (Frame frame = frames.begin; frame < frames.end;) {
            const Frames count = std::min(frames.end - frame, tier.frames - into_block);
            for (std::size_t i = 0; i < outputs.size() && tier.filled > 0; ++i)
                kernels::add_samples(tier.blocks[i].data() + into_block, outputs[i] + (frame - frames.begin), count);
            frame += count;
            into_block += count;
            if (into_block < tier.frames) continue;
            finish_block(tier, frame);
            into_block = 0;
        }
        work_ahead(tier, into_block / kChunkBins);
    }
}

// Most products need only inputs from before the batch. They are spread over the time of its first block, so that no
// callback of a live mix has to do them all. Neither when they are done nor where a batch starts changes a bit.
void Convolver::work_ahead(Tier& tier, Frames chunks) noexcept {
    if (tier.into_batch > 0 || chunks == tier.chunks_ahead) return;
    for (std::size_t i = 0; i < responses_.size(); ++i)
        kernels::sum_old_products(pairs(tier, i), tier.filled, {tier.chunks_ahead, chunks}, tier.sums[i].data(),
                                  tier.frames);
    tier.chunks_ahead = chunks;
}

void Convolver::finish_block(Tier& tier, Frame end) noexcept {
    work_ahead(tier, tier.frames / kChunkBins);
    kernels::transform_blocks(tier.transform.plan(), past(end - 2 * tier.frames), past(end - tier.frames),
                              tier.spectra.data() + tier.next_slot * kChunkValues, tier.slots * kChunkValues);
    const Frames recent = std::min(tier.into_batch + 1, tier.slots);
    for (std::size_t i = 0; i < responses_.size(); ++i) {
        kernels::restore_later_block(tier.transform.plan(), pairs(tier, i), recent,
                                     tier.sums[i].data() + 2 * tier.frames * tier.into_batch, tier.blocks[i].data());
    }
    tier.filled = std::min(tier.filled + 1, tier.slots);
    tier.next_slot = (tier.next_slot > 0 ? tier.next_slot : tier.slots) - 1;
    tier.into_batch = (tier.into_batch + 1) % kBatchBlocks;
    tier.chunks_ahead = 0;
}

kernels::SpectrumPairs Convolver::pairs(const Tier& tier, std::size_t output) const noexcept {
    return {tier.spectra.data(), responses_[output]->tiers[tier.index].spectra.data(), tier.slots, tier.next_slot};
}

float* Convolver::past(Frame frame) noexcept { return ring_.data() + kHeadTaps + (frame & (ring_frames_ - 1)); }

}  // namespace mixdown::effects
