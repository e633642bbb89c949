#include "render/overflow.h"

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "base/text.h"
#include "kernels/range.h"

namespace mixdown::render {
namespace {

/// The offset of the first frame that has a sample beyond `limit`, or one that is not a number; else the block's
/// length.
Frame first_beyond(const AudioBlock& block, float limit) {
    Frame first = block.frames;
    for (const float* plane : block.used()) {
        if (kernels::all_within(plane, first, limit)) continue;
        first = std::find_if(plane, plane + first, [&](float sample) { return !(std::abs(sample) <= limit); }) - plane;
    }
    return first;
}

}  // namespace

void check_overflow(const scene::Score& score, mixer::Tile& tile) {
    // The meters square the samples.
    const float limit = score.mastering.limiter || score.loudness ? 1e17F : std::numeric_limits<float>::max();
    const Frame offset = first_beyond(tile.written(mixer::kMaster, tile.frames), limit);
    if (offset == tile.frames.size()) return;
    const Frame frame = tile.frames.begin + offset;
    const auto culprit = std::ranges::find_if(tile.plan.order, [&](mixer::BusId bus) {
        return first_beyond(tile.written(bus, {frame, frame + 1}), limit) == 0;
    });
    throw InputError(fmt::format("the sound overflows on the bus {} at {:.3f} s: lower the gains that lead to it",
                                 in_quotes(score.buses[*culprit].name), score.setup.rate.seconds(frame).value));
}

}  // namespace mixdown::render
