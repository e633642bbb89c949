#include "effects/partitioned_response.h"

#include <algorithm>
#include <mutex>

namespace mixdown::effects {
namespace {

/// Keeps the two planes of a transform out of each other's cache sets.
constexpr Frames kPlaneGap = 80;
/// The shortest response that each tier serves.
constexpr std::array<Frames, kTierFrames.size()> kShortestOfTier{kernels::kHeadTaps + 1, kernels::kHeadTaps + 1, 8193};

const Buffer<float>& tier_twiddles(std::size_t tier) {
    static std::array<Buffer<float>, kTierFrames.size()> tables;
    static std::array<std::once_flag, kTierFrames.size()> built;
    std::call_once(built[tier], [&] {
        const std::vector<float> values = kernels::partition_twiddles(kTierFrames[tier]);
        tables[tier] = Buffer<float>(std::ssize(values));
        std::copy(values.begin(), values.end(), tables[tier].data());
    });
    return tables[tier];
}

}  // namespace

TierTransform::TierTransform(std::size_t tier) : work_(2 * kTierFrames[tier] + kPlaneGap, Buffer<float>::Unfilled{}) {
    const Buffer<float>& twiddles = tier_twiddles(tier);
    plan_ = {kTierFrames[tier], twiddles.data(), work_.data(), work_.data() + kTierFrames[tier] + kPlaneGap};
}

PartitionedResponse::PartitionedResponse(std::span<const float> taps) {
    const Frames length = std::ssize(taps);
    std::copy_n(taps.begin(), std::min(length, kernels::kHeadTaps), head.begin());
    for (std::size_t index = 0; index < kTierFrames.size() && kShortestOfTier[index] <= length; ++index) {
        const Frames size = kTierFrames[index];
        const Frame end = index + 1 < kTierFrames.size() ? std::min(length, kTierFrames[index + 1]) : length;
        const Frames count = (end - 1) / size + 1;
        Tier& tier = tiers.emplace_back(Tier{count, Buffer<float>(2 * size * count, Buffer<float>::Unfilled{})});
        const TierTransform transform(index);
        const Buffer<float> zeros(size);
        Buffer<float> partition(size);
        const float scale = 1 / static_cast<float>(size);  // Undoes the gain of the two transforms.
        for (Frame number = 0; number < count; ++number) {
            const Frame start = number * size;
            for (Frame i = 0; i < size; ++i) partition[i] = start + i < end ? taps[start + i] * scale : 0;
            kernels::pass_block(transform.plan(),
                                {partition.data(), zeros.data(), tier.spectra.data() + number * kernels::kChunkValues,
                                 count * kernels::kChunkValues});
        }
    }
}

}  // namespace mixdown::effects
