// The first promise, on scenes that nobody wrote. MIXDOWN_RANDOM_SCENES sets how many.
#include <cmath>
#include <cstdlib>

#include "base/random.h"
#include "render/random_scene.h"
#include "render/studio.h"

namespace mixdown::test {

TEST_CASE_METHOD(Studio, "no block size, thread count, SIMD target, range or cache budget changes a bit") {
    plain = false;
    RandomScene::write_clips(folder);
    const char* wanted = std::getenv("MIXDOWN_RANDOM_SCENES");
    for (std::uint64_t seed = 0; seed < (wanted != nullptr ? std::stoull(wanted) : 24); ++seed) {
        const RandomScene scene(seed);
        CAPTURE(seed, scene.fields, scene.events);
        const Mix whole = render(scene.events, scene.fields, {.speed = {1, 1 << 20}, .stems = true});
        REQUIRE(std::all_of(whole.left.begin(), whole.left.end(), [](float sample) { return std::abs(sample) <= 1; }));

        std::uint64_t draws = 0;
        const auto below = [&](std::size_t count) {
            return RandomKey{seed}.with(draws++).below(static_cast<std::uint32_t>(count));
        };
        on_every_target([&] {
            Take take{.speed = {1 + static_cast<int>(below(3)), 1 + below(below(2) == 0 ? 100 : 5000)}, .stems = true};
            const std::size_t begin = below(2) * below(whole.left.size());
            const std::size_t end = whole.left.size() - below(2) * below(whole.left.size() - begin);
            take.range = {static_cast<Frame>(begin), static_cast<Frame>(end)};
            if (below(2) == 0) take.budget = {0, 0, 0};
            CAPTURE(draws, take.speed.threads, take.speed.block, begin, end, take.budget.held);

            const auto is_slice = [&](const Sound& slice, const Sound& full) {
                return same_bits(slice.left, part(full.left, begin, end)) &&
                       same_bits(slice.right, part(full.right, begin, end));
            };
            const Mix again = render(scene.events, scene.fields, take);
            REQUIRE(is_slice(again, whole));
            for (const auto& stem : whole.stems) REQUIRE(is_slice(again.stems.at(stem.first), stem.second));
        });
    }
}

}  // namespace mixdown::test
