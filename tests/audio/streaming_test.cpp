#include <atomic>
#include <random>
#include <thread>

#include "audio/codecs/formats.h"
#include "audio/ffmpeg/decode.h"
#include "audio/prepare/prepared_sound.h"
#include "base/errors.h"
#include "fixture.h"

namespace mixdown::test {
namespace {

constexpr Frames kLongFrames = 300'007;
/// Of float stereo.
constexpr Frames kChunkFrames = 8192;

/// Whether `rounds` random ranges of the clip are those of `whole`. About half follow on from the one before.
bool seeks_match(const mixer::Clip& clip, const Signal& whole, unsigned seed, int rounds) {
    std::mt19937 random(seed);
    const auto below = [&](Frames count) { return static_cast<Frames>(random() % count); };
    const auto [rate, channels, length] = clip.format();
    FrameRange range;
    for (int round = 0; round < rounds; ++round) {
        const Frame begin = below(2) == 0 ? range.end % length : below(length);
        range = {begin, std::min(begin + 1 + below(12'000), length)};
        const auto expected = std::span(whole).subspan(range.begin * channels, range.size() * channels);
        if (!same_bits(samples_of(clip, range), expected)) return false;
    }
    return true;
}

/// The same for the file's decoder, which a clip spares most seeks. The first places are near the two ends.
bool decoder_seeks_match(const audio::Sound& sound, const Signal& whole) {
    const auto decoder = sound.decoder();
    const Frames length = std::ssize(whole) / sound.channels;
    std::vector<Frame> places{length - 1, 1, length - 700, 0};
    for (std::mt19937 random(1); places.size() < 60;) places.push_back(static_cast<Frame>(random() % length));
    StereoBuffer buffer(300);
    const std::array sides{buffer.block().left, buffer.block().right};
    for (const Frame place : places) {
        decoder->seek(place);
        const Frames count = decoder->read(std::span(sides).first(sound.channels), buffer.frames());
        if (count == 0) return false;
        for (Frame i = 0; i < count; ++i) {
            if (sides[0][i] != whole.at((place + i) * sound.channels)) return false;
        }
    }
    return true;
}

int resident_chunks(const mixer::Clip& clip) {
    int count = 0;
    for_each_piece({0, clip.format().frames}, kChunkFrames, [&](FrameRange frames) {
        if (!clip.try_pin(frames)) return;
        ++count;
        clip.unpin(frames);
    });
    return count;
}

void play_through(const mixer::Clip& clip) {
    for_each_piece({0, clip.format().frames}, 5000, [&](FrameRange frames) {
        clip.pin(frames);
        clip.unpin(frames);
    });
}

TEST_CASE("a streamed file has the bits of a held one, wherever several threads seek") {
    const ScratchFolder folder;
    // Clicks make Vorbis change between its block sizes.
    Signal source = music(kLongFrames);
    for (std::size_t i = 0; i < source.size(); i += 14'001) source[i] = 0.9F;
    folder.write_wav("s16.wav", source, 2, kRate, WavSamples::s16);
    ffmpeg(folder,
           "-i @s16.wav -ac 1 @mono.wav -c:a pcm_s24le @s24.wav @s16.aiff @s16.flac -ac 1 -sample_fmt s32 @mono.flac "
           "@stereo.ogg -ac 1 -page_duration 50000 @mono.ogg -t 2 -ac 6 @six.flac -t 2 @a.mp3");
    for (const std::string& name : folder.names()) {
        INFO(name);
        const std::string bytes = folder.read(name);
        const auto held = audio::ClipLibrary().decode(std::as_bytes(std::span(bytes)), name)->clip();
        const auto streamed = stream_input(folder / name)->clip();
        REQUIRE((streamed->streamed() && !held->streamed()));
        const Signal whole = samples_of(*held);
        std::atomic<int> matches = 0;
        std::vector<std::thread> threads(3);
        for (unsigned seed = 0; seed < threads.size(); ++seed) {
            threads[seed] = std::thread([&, seed] { matches += seeks_match(*streamed, whole, seed, 30) ? 1 : 0; });
        }
        for (std::thread& thread : threads) thread.join();
        CHECK(matches == 3);
        CHECK(same_bits(samples_of(*streamed), whole));
        const audio::Sound sound = audio::open_sound_file(folder / name, audio::Bytes::of_file(folder / name), nullptr);
        if (sound.frames && sound.channels <= 2) CHECK(decoder_seeks_match(sound, whole));
    }
}

TEST_CASE("small files are held until the budget is spent, and each is opened once") {
    const ScratchFolder folder;
    audio::ClipLibrary library({.held = 6000});
    const auto first = library.open(folder.write_wav("first.wav", Signal(1000)));
    CHECK_FALSE(first->clip()->streamed());
    CHECK(library.open(folder / "first.wav") == first);
    CHECK(library.open(folder.write_wav("second.wav", Signal(1000)))->clip()->streamed());

    constexpr std::size_t kFillsThreshold = ((512 << 10) - 44) / 4;
    CHECK_FALSE(open_input(folder.write_wav("under.wav", Signal(kFillsThreshold - 1)))->clip()->streamed());
    CHECK(open_input(folder.write_wav("at.wav", Signal(kFillsThreshold)))->clip()->streamed());
}

TEST_CASE("a file that plays once reuses a few chunks, and one that loops settles in the cache") {
    const ScratchFolder folder;
    const auto path = folder.write_wav("a.wav", Signal(2 * 30 * kChunkFrames), 2);
    const auto clip = open_input(path)->clip();
    CHECK(resident_chunks(*clip) == 0);
    play_through(*clip);
    CHECK(resident_chunks(*clip) == 3);
    for (int job = 0; job < 3; ++job) play_through(*clip);
    CHECK(resident_chunks(*clip) == 30);

    const auto bounded = audio::ClipLibrary({.cache = 8 * (64 << 10)}).open(path)->clip();
    bounded->pin({0, 1});
    for (int job = 0; job < 5; ++job) play_through(*bounded);
    CHECK(resident_chunks(*bounded) == 8);
    CHECK(bounded->try_pin({0, 1}));
}

TEST_CASE("a decoder seeks to a far chunk, and decodes its way to a near one") {
    const ScratchFolder folder;
    write_sound(folder / "a.flac", {audio::format_with_extension(".flac"), {}, {kRate}, 10 * kChunkFrames},
                music(10 * kChunkFrames));
    const auto clip = audio::ClipLibrary({.held = 0}).open(folder / "a.flac")->clip();
    clip->pin({5 * kChunkFrames, 6 * kChunkFrames});
    CHECK(resident_chunks(*clip) == 1);
    clip->pin({8 * kChunkFrames, 9 * kChunkFrames});
    CHECK(resident_chunks(*clip) == 4);
}

TEST_CASE("two thousand streamed files need few descriptors") {
    const ScratchFolder folder;
    const Limit limit(RLIMIT_NOFILE, 128);
    audio::ClipLibrary library({.held = 0, .cache = 1 << 20});
    std::vector<std::shared_ptr<const audio::Input>> inputs(2000);
    Signal expected;
    for (auto& input : inputs) {
        const Signal sample{static_cast<float>(expected.size()) / 2048};
        input = library.open(folder.write_wav(std::to_string(expected.size()), sample));
        expected.push_back(sample[0]);
    }
    Signal played(inputs.size());
    for (std::size_t i = 0; i < inputs.size(); ++i) played[i] = samples_of(*inputs[i]->clip()).at(0);
    CHECK(same_bits(played, expected));
}

TEST_CASE("a file that shrinks while it plays is named, and leaves nothing pinned") {
    const ScratchFolder folder;
    const auto path = folder.write_wav("a.wav", Signal(2 * 10 * kChunkFrames), 2);
    audio::ClipLibrary library({.cache = 0});
    const auto clip = library.open(path)->clip();
    resize_file(path, 400'000);
    CHECK_THROWS_WITH(clip->pin({0, 10 * kChunkFrames}), mentions("a.wav\": it changed"));
    const auto other = library.open(folder.write_wav("b.wav", Signal(2 * 10 * kChunkFrames), 2))->clip();
    other->pin({0, 10 * kChunkFrames});
    CHECK(resident_chunks(*clip) == 0);
    CHECK_THROWS_WITH(clip->pin({0, 10}), mentions("a.wav\": it changed"));
}

TEST_CASE("a prepared clip has the same samples in memory, on disk, and after it has been evicted") {
    const audio::Recipe ramp{.time = audio::TimeMap({0, 30'000}),
                             .stages = {audio::stage::Fade{dsp::Ramp::over({0, 32'768}, 0, 1)}}};
    Signal expected(30'000);
    for (std::size_t i = 0; i < expected.size(); ++i) expected[i] = static_cast<float>(i) / 32'768;
    for (const std::int64_t budget : {0, 1 << 20}) {
        audio::ClipLibrary library({.prepared = budget, .idle = 0, .cache = 0});
        const auto dry = library.adopt(Signal(30'000, 1), 1, {kRate})->pairs;
        const auto sound = library.prepared().prepare(dry, ramp, "");
        CHECK(library.prepared().prepare(dry, ramp, "") == sound);
        CHECK(library.prepared().prepare(dry, {.time = ramp.time}, "") != sound);
        const auto clip = sound->pairs().front();
        for (int round = 0; round < 2; ++round) {
            const audio::PreparedSound::Lease lease = sound->lease();
            CHECK(samples_of(*clip, {20'000, 20'001}) == Signal{expected[20'000]});
            CHECK(distance(samples_of(*clip, {0, 30'000}), expected) == 0);
        }
        CHECK_FALSE(sound->make_ahead(30'000));
    }
}

TEST_CASE("a file that has changed is read again") {
    const ScratchFolder folder;
    audio::ClipLibrary library;
    const auto first = library.open(folder.write_wav("a.wav", Signal(10), 1));
    CHECK(library.open(folder / "a.wav") == first);
    CHECK(library.open(folder.write_wav("a.wav", Signal(20), 1))->clip()->format().frames == 20);
}

TEST_CASE("a temporary folder that cannot be used is an output error that names it") {
    const ScratchFolder folder;
    const auto path = folder.write("raw", "1234");
    const Variable variable("TMPDIR", folder / "gone");
    CHECK_THROWS_AS(audio::ClipLibrary().spool_stream(path, {}, {kRate}), OutputError);
    CHECK_THROWS_WITH(audio::ClipLibrary().spool_stream(path, {}, {kRate}), mentions("TMPDIR"));
}

}  // namespace
}  // namespace mixdown::test
