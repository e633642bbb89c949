// The time map against a plain list of the file frames that play.
#include "audio/prepare/time_map.h"

#include <algorithm>

#include "audio/library/library.h"
#include "audio/prepare/prepared_sound.h"
#include "base/random.h"
#include "support/catch.h"

namespace mixdown::audio {

TEST_CASE("a time map leads both ways through any segments") {
    const std::uint64_t seed = GENERATE(range(0, 40));
    std::uint64_t draws = 0;
    const auto below = [&](std::uint32_t bound) {
        return static_cast<Frames>(RandomKey{seed}.with(++draws).below(bound));
    };
    const bool cuts = seed % 2 == 0;
    TimeMap map;
    std::vector<Frame> played;
    for (Frame end = 10; map.segments().size() < 8;) {
        const Frame begin = cuts ? end + below(5) : below(60);
        end = begin + 1 + below(9);
        const std::int64_t times = 1 + below(3);
        map.append({begin, end}, times);
        for (Frames at = 0; at < times * (end - begin); ++at) played.push_back(begin + at % (end - begin));
    }
    REQUIRE(map.spliced_frames() == std::ssize(played));

    std::vector<Frame> visited;
    for_each_piece({0, map.spliced_frames() + 5}, 7, [&](FrameRange piece) {
        map.for_each_run(piece, [&](FrameRange run, Frame at) {
            CHECK(at == std::ssize(visited));
            for (Frame frame = run.begin; frame < run.end; ++frame) visited.push_back(frame);
        });
    });
    CHECK(visited == played);
    for (Frame at = 0; at < std::ssize(played); ++at) {
        CHECK(map.file_at(at) == played[at]);
        CHECK(map.spliced_at(played[at]) == std::ranges::find(played, played[at]) - played.begin());
    }
}

TEST_CASE("a moment that is cut lies at the join, and the tempo holds beyond the ends") {
    TimeMap map({100, 200});
    map.append({300, 400});
    map.set_scale({200, 100});
    CHECK(map.spliced_at(250) == 100);
    CHECK(map.played_at(map.spliced_at(350)) == 75);
    CHECK(map.file_at(75) == 350);
    CHECK(map.played_at(map.spliced_at(80)) == -10);
    CHECK(map.played_at(map.spliced_at(420)) == 110);
    CHECK(map.file_at(500) == 400);
}

TEST_CASE("the pairs of a surround sound are made together, in one pass over the dry sound") {
    class CountingClip final : public mixer::Clip {
    public:
        explicit CountingClip(float level) : Clip({{48'000}, 2, 50'000}) { std::ranges::fill(samples_.span(), level); }
        [[nodiscard]] mixer::SampleRun run_at(Frame /*frame*/) const noexcept override {
            return {{0, format().frames}, {kernels::SampleLayout::f32_stereo, samples_.data(), samples_.data()}};
        }
        void pin(FrameRange frames) const override { frames_read += frames.size(); }
        mutable Frames frames_read = 0;

    private:
        Buffer<float> samples_{50'000};
    };
    const auto first = std::make_shared<CountingClip>(0.125F);
    const ClipPairs dry{first, std::make_shared<CountingClip>(0.25F), std::make_shared<CountingClip>(0.5F)};
    const ClipLibrary library;
    float level = 0.125F;
    for (const auto& pair : library.prepared().prepare(dry, {.time = TimeMap({0, 50'000})}, "")->pairs()) {
        StereoBuffer samples(50'000);
        pair->pin({0, 50'000});
        mixer::read(*pair, {0, 50'000}, samples.block().left, samples.block().right);
        pair->unpin({0, 50'000});
        CHECK(samples.block().right[49'999] == level);
        level *= 2;
    }
    CHECK(first->frames_read == 50'000);
}

}  // namespace mixdown::audio
