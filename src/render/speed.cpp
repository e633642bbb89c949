#include "render/speed.h"

#include <algorithm>

#include "platform/threads.h"

namespace mixdown::render {
namespace {

/// Long enough for a voice's set-up to vanish beside its samples; short enough for a few buses to stay in the L2 cache.
constexpr Frames kUsualBlock = 16'384;
constexpr Frames kSmallestUsualBlock = 1'024;
constexpr Frames kBusesAtUsualBlock = 16;
/// What one thread's tile may hold, over all its buses.
constexpr Frames kMostBusFrames = Frames{1} << 22;
/// A shorter tile is mixed in less time than it takes to hand it to another core.
constexpr Frames kSmallestSharedBlock = 512;
/// Beyond this the sequential stages are all that is left to wait for.
constexpr int kMostUsualThreads = 16;

}  // namespace

SpeedOptions SpeedOptions::settled(Frames frames, std::size_t buses, Frames lookahead) const {
    const auto count = static_cast<Frames>(buses);
    const Frames usual = std::clamp(kUsualBlock * kBusesAtUsualBlock / count, kSmallestUsualBlock, kUsualBlock);
    const Frames length =
        lookahead > 0 ? lookahead
                      : std::clamp<Frames>(std::min(block > 0 ? block : usual, frames), 1, kMostBusFrames / count);
    const int cores = length < kSmallestSharedBlock ? 1 : std::min(platform::usable_cores(), kMostUsualThreads);
    const Frames tiles = std::max<Frames>((frames + length - 1) / length, 1);
    return {static_cast<int>(std::min<Frames>(threads > 0 ? threads : cores, tiles)), length};
}

}  // namespace mixdown::render
