#include "scene/compile/bakery.h"

#include <algorithm>
#include <functional>

#include "audio/clips/sample_arena.h"
#include "audio/prepare/prepared_sound.h"
#include "base/limits.h"
#include "dsp/pitch_band.h"
#include "platform/parallel.h"

namespace mixdown::scene {
namespace {

constexpr std::int64_t kBakedBytes = std::int64_t{48} << 20;
constexpr std::int64_t kCopyBytes = std::int64_t{56} << 20;
/// Baking makes all of a prepared clip at once, on one thread. That pays only for short sounds.
constexpr Frames kLongestBakedPreparation = Frames{1} << 18;
/// A baked copy also has to be written to memory and read back.
constexpr double kFewestCopies = 2.5;
/// A scene with more different clips than this plays few of them often. The rest are not counted.
constexpr std::size_t kMostCounted = 1 << 16;

}  // namespace

void Bakery::count(const std::shared_ptr<mixer::ClipSet>& clips, const mixer::Start& start, std::int64_t times) {
    if (clips->views.empty() || (uses_.size() == kMostCounted && times == 1 && !places_.contains(clips.get()))) return;
    const auto [place, first] = places_.try_emplace(clips.get(), uses_.size());
    Uses& uses = first ? uses_.emplace_back(Uses{clips}) : uses_[place->second];
    uses.plays += times;

    const mixer::Patch& patch = *start.patch;
    const double pitch = patch.pitch.constant * start.pitch.constant * clips->pitch_shift;
    if (patch.resampler != mixer::Resampler::sinc || (pitch == 1 && patch.pitch_jitter.value == 0)) return;
    const auto frames = static_cast<double>(clips->views.front().frames() + 1);
    const double share = std::min(static_cast<double>(start.length) * pitch / frames, 1.0) / clips->files();
    // Jitter spreads the plays over the bands, which a pitch for each semitone finds.
    const std::int64_t reach = math::ceil(patch.pitch_jitter.value);
    for (std::int64_t step = -reach; step <= reach; ++step) {
        const double jitter =
            step == 0
                ? 1
                : Semitones{patch.pitch_jitter.value * static_cast<double>(step) / static_cast<double>(reach)}.ratio();
        const auto* band = &dsp::PitchBand::of(math::ceil(std::min(pitch * jitter, limits::kHighestPitch) * 0x1p32));
        auto known = std::ranges::find(uses.copies, band, &std::pair<const dsp::PitchBand*, double>::first);
        if (known == uses.copies.end()) known = uses.copies.insert(known, {band, 0});
        known->second += share * static_cast<double>(times) / static_cast<double>(2 * reach + 1);
    }
}

void Bakery::bake(int threads) {
    std::erase_if(uses_, [](const Uses& uses) { return uses.plays < 2; });
    std::ranges::stable_sort(uses_, std::greater<>(), &Uses::plays);
    bake_views();
    bake_copies(threads);
}

void Bakery::bake_views() {
    std::int64_t left = kBakedBytes;
    for (const Uses& uses : uses_) {
        for (mixer::ClipView& view : uses.clips->views) {
            const audio::PreparedSound* prepared = audio::PreparedSound::of(view.clip());
            const bool quick = prepared != nullptr ? prepared->frames() <= kLongestBakedPreparation : !view.streamed();
            if (!quick || view.baked_bytes() > left) continue;
            left -= view.baked_bytes();
            const audio::PreparedSound::Lease lease = prepared != nullptr ? prepared->lease() : nullptr;
            view.bake();
        }
    }
}

void Bakery::bake_copies(int threads) {
    std::vector<std::pair<mixer::ClipView*, std::vector<const dsp::PitchBand*>>> orders;
    std::int64_t left = kCopyBytes;
    for (const Uses& uses : uses_) {
        for (mixer::ClipView& view : uses.clips->views) {
            if (view.streamed() || view.cut().loop) continue;
            for (const auto& [band, times] : uses.copies) {
                if (times < kFewestCopies || view.copy_bytes(*band) > left) continue;
                left -= view.copy_bytes(*band);
                if (orders.empty() || orders.back().first != &view) orders.push_back({&view, {}});
                orders.back().second.push_back(band);
            }
        }
    }
    audio::SampleArena arena;
    platform::parallel_for(orders.size(), threads, [&](std::size_t order) {
        mixer::ClipView& view = *orders[order].first;
        for (const dsp::PitchBand* band : orders[order].second)
            view.bake_copy(*band, arena.take(view.copy_bytes(*band)));
    });
}

}  // namespace mixdown::scene
