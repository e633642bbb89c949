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

void Convolver::Tier::clear() noexcept {
    filled = into_batch = chunks_ahead = 0;
    unsummed = 1;
}

Convolver::Convolver(std::vector<const PartitionedResponse*> responses, Frames lookahead)
    : responses_(std::move(responses)) {
    MIXDOWN_EXPECTS(!responses_.empty());
    for (const PartitionedResponse::Tier& tier : responses_.front()->tiers)
        tiers_.emplace_back(tiers_.size(), tier.partitions, responses_.size());
    while (whole_tier_ + 1 < tiers_.size() && tiers_[whole_tier_ + 1].frames <= lookahead) ++whole_tier_;
    ring_frames_ = 2 * std::max(kPieceFrames, tiers_.empty() ? 0 : tiers_.back().frames);
    ring_ = Buffer<float>(kHeadTaps + ring_frames_, Buffer<float>::Unfilled{});
}

void Convolver::clear() noexcept {
    std::fill_n(ring_.data(), ring_.size(), 0.0F);
    for (Tier& tier : tiers_) tier.clear();
    behind_ = false;
}

void Convolver::process(const float* input, FrameRange frames, std::span<float* const> outputs, bool adding) noexcept {
    MIXDOWN_EXPECTS(outputs.size() == responses_.size() && outputs.size() <= 2);
    const Frames block = kTierFrames[whole_tier_];
    for (Frame at = frames.begin; at < frames.end;) {
        const bool whole = whole_tier_ > 0 && (at & (block - 1)) == 0 && frames.end - at >= block;
        const FrameRange run = frames.within({at, whole ? at + block : at - at % kPieceFrames + kPieceFrames});
        if (!whole && behind_) catch_up(at);
        if (past(at) == past(0)) std::copy_n(ring_.data() + ring_frames_, kHeadTaps, ring_.data());
        std::copy_n(input + (at - frames.begin), run.size(), past(at));
        const std::array moved{outputs.front() + (at - frames.begin), outputs.back() + (at - frames.begin)};
        const Outputs to(moved.data(), outputs.size());
        whole ? take_block(run, to, adding) : take_piece(run, to, adding);
        at = run.end;
    }
}

void Convolver::take_block(FrameRange frames, Outputs outputs, bool adding) noexcept {
    Tier& tier = tiers_[whole_tier_];
    for (std::size_t i = 0; i < outputs.size(); ++i) {
        const kernels::BlockPass first = i == 0 ? there(tier, frames.end) : kernels::BlockPass{};
        kernels::pass_block(tier.transform.plan(),
                            and_back(first, tier, i, 0, adding ? tier.blocks[i].data() : outputs[i]));
        if (adding) kernels::add_samples(tier.blocks[i].data(), outputs[i], frames.size());
    }
    next_block(tier);
    for (Tier& coarser : std::span(tiers_).subspan(whole_tier_ + 1)) add_tier(coarser, frames, outputs);
    behind_ = true;
}

void Convolver::take_piece(FrameRange frames, Outputs outputs, bool adding) noexcept {
    for (std::size_t i = 0; i < outputs.size(); ++i)
        kernels::apply_head(responses_[i]->head.data(), past(frames.begin), outputs[i], frames.size(), adding);
    for (Tier& tier : tiers_) add_tier(tier, frames, outputs);
}

void Convolver::catch_up(Frame now) noexcept {
    for (Tier& tier : std::span(tiers_).first(whole_tier_)) {
        tier.clear();
        for (Frames age = tier.slots - 1; age > 0; --age) {
            kernels::pass_block(tier.transform.plan(), there(tier, now - (age - 1) * tier.frames));
            next_block(tier);
        }
    }
    behind_ = false;
}

void Convolver::add_tier(Tier& tier, FrameRange frames, Outputs outputs) noexcept {
    if (tier.slots == 1) return;
    Frames into_block = frames.begin & (tier.frames - 1);
    for (Frame frame = frames.begin; frame < frames.end;) {
        const Frames count = std::min(frames.end - frame, tier.frames - into_block);
        for (std::size_t i = 0; i < outputs.size() && tier.filled > 0; ++i) {
            if (!tier.restored)
                kernels::pass_block(tier.transform.plan(), and_back({}, tier, i, 1, tier.blocks[i].data()));
            kernels::add_samples(tier.blocks[i].data() + into_block, outputs[i] + (frame - frames.begin), count);
        }
        tier.restored = true;
        frame += count;
        into_block += count;
        if (into_block < tier.frames) continue;
        kernels::pass_block(tier.transform.plan(), there(tier, frame));
        next_block(tier);
        into_block = 0;
    }
    work_ahead(tier, into_block / kChunkBins);
}

kernels::BlockPass Convolver::there(Tier& tier, Frame end) noexcept {
    return {past(end - 2 * tier.frames), past(end - tier.frames), tier.spectra.data() + tier.next_slot * kChunkValues,
            tier.slots * kChunkValues};
}

kernels::BlockPass Convolver::and_back(kernels::BlockPass pass, const Tier& tier, std::size_t output, Frames youngest,
                                       float* block) const noexcept {
    const Frames number = (tier.into_batch + kBatchBlocks - 1) % kBatchBlocks;
    pass.pairs = pairs(tier, output);
    pass.sum = tier.filled > 0 ? tier.sums[output].data() + 2 * tier.frames * number : nullptr;
    pass.ages = {youngest, tier.unsummed};
    pass.result = block;
    return pass;
}

// Most products need only inputs from before the batch. They are spread over the time of its first block, so that no
// callback of a live mix has to do them all. Neither when they are done nor where a batch starts changes a bit.
void Convolver::work_ahead(Tier& tier, Frames chunks) noexcept {
    if (tier.into_batch > 0 || tier.slots == 1 || chunks == tier.chunks_ahead) return;
    for (std::size_t i = 0; i < responses_.size(); ++i)
        kernels::sum_old_products(pairs(tier, i), tier.filled, {tier.chunks_ahead, chunks}, tier.sums[i].data(),
                                  tier.frames);
    tier.chunks_ahead = chunks;
}

void Convolver::next_block(Tier& tier) noexcept {
    work_ahead(tier, tier.frames / kChunkBins);
    tier.unsummed = std::min(tier.into_batch + 2, tier.slots);
    tier.restored = false;
    tier.filled = std::min(tier.filled + 1, tier.slots - 1);
    tier.next_slot = (tier.next_slot > 0 ? tier.next_slot : tier.slots) - 1;
    tier.into_batch = (tier.into_batch + 1) % kBatchBlocks;
    tier.chunks_ahead = 0;
}

kernels::SpectrumPairs Convolver::pairs(const Tier& tier, std::size_t output) const noexcept {
    return {tier.spectra.data(), responses_[output]->tiers[tier.index].spectra.data(), tier.slots, tier.next_slot};
}

float* Convolver::past(Frame frame) noexcept { return ring_.data() + kHeadTaps + (frame & (ring_frames_ - 1)); }

}  // namespace mixdown::effects
