// A response cut up for convolution with no delay (Gardner, 1995): a head that is applied directly, and then tiers of
// ever longer partitions. A tier starts as many taps in as its partitions are long, so its output is never late.
// Each tier also has those first taps as its partition 0, for a convolution that looks ahead and needs no finer tier.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "base/buffer.h"
#include "kernels/partition_head.h"
#include "kernels/partitions.h"

namespace mixdown::effects {

/// A transform costs about as much as 15 partitions' products, so each tier is 16 times as coarse as the last.
inline constexpr std::array<Frames, 3> kTierFrames{kernels::kHeadTaps, 1024, 16'384};

/// The transform for one tier, with the memory that it works in.
class TierTransform {
public:
    explicit TierTransform(std::size_t tier);

    [[nodiscard]] const kernels::PartitionTransform& plan() const noexcept { return plan_; }

private:
    Buffer<float> work_;
    kernels::PartitionTransform plan_;
};

struct PartitionedResponse {
    explicit PartitionedResponse(std::span<const float> taps);

    struct Tier {
        Frames partitions = 0;  ///< Partition 0 included.
        Buffer<float> spectra;  ///< As kernels::SpectrumPairs has them.
    };

    std::array<float, kernels::kHeadTaps> head{};
    std::vector<Tier> tiers;  ///< As many as its length needs, or is quickest with.
};

}  // namespace mixdown::effects
