#include "mixer/mix_engine.h"

#include <algorithm>
#include <cmath>

#include "kernels/range.h"

namespace mixdown::mixer {
namespace {

/// The meters and the limiter square the samples, which must stay within a float.
constexpr float kMaxSample = 1e17F;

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

std::optional<Overflow> find_overflow(Tile& tile) {
    const Frame frame = tile.frames.begin + first_beyond(tile.written(kMaster, tile.frames), kMaxSample);
    if (frame == tile.frames.end) return std::nullopt;
    const auto overflows = [&](BusId bus) {
        return first_beyond(tile.written(bus, {frame, frame + 1}), kMaxSample) == 0;
    };
    return Overflow{*std::ranges::find_if(tile.plan.order, overflows), frame};
}

}  // namespace

MixEngine::Worker::Worker(const MixEngine& engine, Frames tile_frames)
    : tile(engine.setup_, tile_frames), voices(engine.setup_), scratch(engine.setup_) {
    if (engine.audition_.narrows()) filter.emplace(engine.audition_, engine.setup_, tile_frames);
}

MixEngine::MixEngine(const Setup& setup, Audition audition)
    : setup_(setup), audition_(std::move(audition)), buses_(setup) {
    if (audition_.mixes_twice) full_mix_.emplace(setup);
}

void MixEngine::mix(Worker& worker, InOrder in_order, FunctionRef<void(Overflow)> on_overflow) {
    Tile& tile = worker.tile;
    const auto pass = [&](BusStage& buses, std::size_t first_stage) {
        worker.voices.run(tile);
        for (const BusId bus : tile.plan.order) {
            in_order(first_stage + bus, [&] {
                buses.run(tile, bus, worker.scratch);
                if (bus != kMaster) return;
                if (const std::optional<Overflow> overflow = find_overflow(tile)) on_overflow(*overflow);
            });
        }
    };
    if (full_mix_) pass(*full_mix_, setup_.buses);
    if (worker.filter) worker.filter->apply(tile);
    pass(buses_, 0);
}

}  // namespace mixdown::mixer
