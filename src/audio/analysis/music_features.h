// What music is compared by: its harmony, its timbre and its rhythm, every 23 ms.
#pragma once

#include <array>
#include <vector>

#include "audio/clips/clip_pairs.h"

namespace mixdown::audio {

/// Places are compared on a grid of cells, and lags to the hop.
inline constexpr std::int64_t kHopsPerCell = 4;

/// A vector for each hop, less the track's mean. It is laid out so that a diagonal of the self-similarity matrix reads
/// it in order.
class MusicFeature {
public:
    MusicFeature() = default;
    /// `values` has `size` for each hop. A cell's vector is that of `stacked` hops in a row.
    MusicFeature(std::vector<float> values, std::size_t size, std::int64_t stacked);

    /// The running sum, from 0, of the products of each cell's vector with the one `lag` hops later.
    void sum_products(std::int64_t lag, std::vector<double>& sums) const;
    /// The correlation coefficient over those of the cells that `sums` covers.
    [[nodiscard]] float correlation(const std::vector<double>& sums, std::int64_t lag, FrameRange cells) const;

private:
    std::int64_t cells_ = 0;
    std::size_t rows_ = 0;
    // For each offset from the grid.
    std::array<std::vector<float>, kHopsPerCell> planes_;
    std::array<std::vector<double>, kHopsPerCell> energies_;  ///< As running sums.
};

struct MusicFeatures {
    MusicFeatures(const ClipPairs& sound, FrameRange part);

    Frames hop = 0;  ///< Hop h is centred on frame h x hop of the part.
    std::int64_t hops = 0;
    MusicFeature chroma;
    MusicFeature bands;
    MusicFeature onsets;
};

}  // namespace mixdown::audio
