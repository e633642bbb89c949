#include <cmath>

#include "audio/codecs/downmix.h"
#include "audio/codecs/timing.h"
#include "fixture.h"

namespace mixdown::test {
namespace {

/// For each speaker of a mix, what it gets of a file whose channels hold 1, 2, 3 and so on.
std::vector<float> speaker_levels(std::uint32_t mask, int channels, int layout) {
    audio::Sound sound{.channels = channels, .speakers = audio::speakers_in_mask(mask, channels)};
    std::vector<float> levels;
    for (const audio::Downmix& pair : audio::Downmix::plan(sound, {}, Layout::of(layout))) {
        for (const auto& sum : pair.sums) {
            levels.push_back(0);
            for (const auto& term : sum) levels.back() += term.gain * static_cast<float>(term.channel + 1);
        }
    }
    return levels;
}

TEST_CASE("a surround file's channels go to their speakers") {
    const float half = std::sqrt(0.5F);
    for (const std::uint32_t mask : {0x3fU, 0x60fU}) {
        CHECK(speaker_levels(mask, 6, 6) == Signal{1, 2, 3, 4, 5, 6});
        CHECK(speaker_levels(mask, 6, 8) == Signal{1, 2, 3, 4, 0, 0, 5, 6});
    }
    CHECK(speaker_levels(0x63f, 8, 8) == Signal{1, 2, 3, 4, 5, 6, 7, 8});
    CHECK(speaker_levels(0x63f, 8, 6) == Signal{1, 2, 3, 4, half * 5 + half * 7, half * 6 + half * 8});
    CHECK(speaker_levels(0x3, 2, 6).empty());
    CHECK(speaker_levels(0x3f, 6, 2) == Signal{1 + half * 3 + half * 5, 2 + half * 3 + half * 6});
}

TEST_CASE("files that are opened on several threads keep their own samples") {
    const ScratchFolder folder;
    std::vector<Path> paths{folder / "missing.wav"};
    for (int i = 1; i <= 8; ++i) {
        const std::string piece = wav_bytes(Signal(50'000, static_cast<float>(i) / 16));
        paths.push_back(folder.write(std::to_string(i) + ".wav", piece + piece));
    }
    audio::ClipLibrary library;
    library.preload(paths, 4);
    for (int i = 1; i <= 8; ++i) {
        CHECK(same_bits(samples_of(*library.open(paths[i])->clip()), Signal(100'000, static_cast<float>(i) / 16)));
    }
    CHECK_THROWS_WITH(library.open(paths[0]), mentions("no such file"));
    CHECK_THROWS_WITH(library.open(paths[1], audio::Selection{.track = 1}), mentions("has no sound track 1"));
}

TEST_CASE("an ID3v2 tag is passed over with its footer") {
    const std::string fields("\4\0\x10\0\0\0\5", 7);
    const std::string file = "ID3" + fields + "title3DI" + fields + wav_bytes(Signal{0.25F});
    CHECK(samples_of(*audio::ClipLibrary().decode(std::as_bytes(std::span(file)), "memory")->clip()) == Signal{0.25F});
}

TEST_CASE("a step in the timestamps is a gap, and jitter and drift are not") {
    audio::GapFinder finder(240);
    for (Frame packet = 0; packet < 1000; ++packet) {
        const Frames jitter = packet % 3 == 1 ? 900 : 0;
        const Frames drift = packet < 500 ? 0 : packet - 500;
        finder.add(packet * 1024, 5000 + packet * 1024 + jitter + drift + (packet >= 300 ? 2048 : 0));
    }
    const std::vector<audio::Gap> gaps = finder.finish();
    REQUIRE(gaps.size() == 1);
    CHECK(gaps[0].at == 300 * 1024);
    CHECK(gaps[0].frames == 2048);
    CHECK(finder.first_offset() == 5000);
}

}  // namespace
}  // namespace mixdown::test
