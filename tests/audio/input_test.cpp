#include <sys/stat.h>

#include <cmath>
#include <random>

#include "audio/bytes/sha256.h"
#include "audio/codecs/versions.h"
#include "audio/library/sound_reader.h"
#include "base/errors.h"
#include "fixture.h"

namespace mixdown::test {
namespace {

constexpr Frames kZooFrames = 60'001;

struct Specimen {
    std::string name;
    std::string options;
    double tolerance = 0;
    bool portable = true;
};

const std::vector<Specimen> kSpecimens{
    {"u8.wav", "-c:a pcm_u8", 1.0 / 128},
    {"s16.wav", ""},
    {"s24.wav", "-c:a pcm_s24le"},
    {"s32.wav", "-c:a pcm_s32le"},
    {"f32.wav", "-c:a pcm_f32le"},
    {"f64.wav", "-c:a pcm_f64le"},
    {"rf64.wav", "-rf64 always"},
    {"broadcast.wav", "-write_bext 1"},
    {"alaw.wav", "-c:a pcm_alaw", 0.01},
    {"s8.aiff", "-c:a pcm_s8", 1.0 / 128},
    {"s16.aiff", ""},
    {"s24.aiff", "-c:a pcm_s24be"},
    {"sowt.aiff", "-c:a pcm_s16le"},
    {"f32.aiff", "-c:a pcm_f32be"},
    {"s16.caf", ""},
    {"s16.flac", "-sample_fmt s16"},
    {"s24.flac", "-sample_fmt s32"},
    {"flac named.wav", "-f flac"},
    {"vorbis.ogg", "-q:a 6 -page_duration 100000", 0.05},
    {"a.opus", "-b:a 192k -page_duration 100000", 0.05},
    {"tagged.mp3", "-b:a 192k", 0.05},
    {"aac.m4a", "-b:a 192k -movie_timescale 48000", 0.05, false},
};

/// The same music in every format, from one run of ffmpeg.
struct Zoo {
    Zoo() {
        folder.write_wav("source.wav", source, 2, kRate, WavSamples::s16);
        std::string arguments = "-i @source.wav -q:a 5 -write_xing 0 @untagged.mp3";
        for (std::size_t i = 0; i < kSpecimens.size(); ++i) arguments += " " + kSpecimens[i].options + " @" + draft(i);
        ffmpeg(folder, arguments);
        for (std::size_t i = 0; i < kSpecimens.size(); ++i) rename(folder / draft(i), folder / kSpecimens[i].name);
    }

    static std::string draft(std::size_t i) {
        return std::to_string(i) + std::filesystem::path(kSpecimens[i].name).extension().string();
    }

    ScratchFolder folder;
    Signal source = music(kZooFrames);
};

const Zoo& zoo() {
    static const Zoo made;
    return made;
}

std::string sampler_chunk(int first, int last) {
    return chunk_bytes("smpl", std::string(28, '\0') + number_bytes(1, 8) + number_bytes(0, 8) +
                                   number_bytes(first, 4) + number_bytes(last, 4) + number_bytes(0, 8));
}

/// Every message that playing the file to its end gives, and the samples if it gets there.
std::pair<std::string, Signal> outcome_of(const std::filesystem::path& path, bool streamed) {
    try {
        const auto input = streamed ? stream_input(path) : open_input(path);
        return {joined(input->warnings) + input->truncation.value_or(""), samples_of(*input->clip())};
    } catch (const InputError& error) {
        return {error.what(), {}};
    }
}

TEST_CASE("every format gives its source back, on time and whole") {
    for (const Specimen& specimen : kSpecimens) {
        INFO(specimen.name);
        const auto input = open_input(zoo().folder / specimen.name);
        const Frames extra = input->clip()->format().frames - kZooFrames;
        CHECK(extra == 0);
        // A lossy codec smears the two ends.
        const Frames edge = specimen.tolerance > 0.01 ? 2000 : 0;
        const auto middle = std::span(zoo().source).subspan(2 * edge, 2 * (kZooFrames - 2 * edge));
        CHECK(distance(samples_of(*input->clip(), {edge, kZooFrames - edge}), middle) <= specimen.tolerance);
        CHECK(input->portable == (specimen.portable && (specimen.tolerance < 0.01 || audio::decoders_are_portable())));
        CHECK(joined(input->warnings).empty());
    }
}

TEST_CASE("lossy formats agree with another decoder, and an untagged MP3 is whole") {
    for (const std::string name : {"vorbis.ogg", "untagged.mp3"}) {
        INFO(name);
        const Signal expected = floats_in(ffmpeg(zoo().folder, "-i @" + name + " -f f32le -"));
        CHECK(distance(samples_of(*open_input(zoo().folder / name)->clip()), expected) < 1e-5);
    }
}

TEST_CASE("files written to a pipe play to their ends") {
    const ScratchFolder folder;
    for (const std::string options : {"-f wav", "-rf64 always -f wav", "-f aiff", "-f flac"}) {
        INFO(options);
        const std::string bytes = ffmpeg(zoo().folder, "-i @source.wav " + options + " -");
        const auto input = open_input(folder.write("Motörhead 100% هنا", bytes));
        CHECK(same_bits(samples_of(*input->clip()), zoo().source));
        CHECK(joined(input->warnings).empty());
    }
}

TEST_CASE("the quirks of WAV writers change nothing") {
    const ScratchFolder folder;
    const std::string clean = zoo().folder.read("source.wav");
    const auto with_size = [&](std::uint32_t size) { return std::string(clean).replace(40, 4, number_bytes(size, 4)); };
    const auto with_chunk = [&](const std::string& chunk) { return std::string(clean).insert(36, chunk); };
    const std::string id3 = std::string("ID3\3\0\0\0\0\0\2", 10) + "xx";
    const std::vector<std::string> files{with_size(0),
                                         with_size(0x7ffff000),
                                         with_size(0x80000000),
                                         with_chunk(chunk_bytes("odd ", "abc") + '\0'),
                                         id3 + clean,
                                         with_chunk(chunk_bytes("odd ", "abc")),
                                         id3 + '\0' + clean,
                                         clean + chunk_bytes("LIST", std::string(9000, 'x')),
                                         clean + "ID3" + std::string(9000, '\1')};
    for (std::size_t i = 0; i < files.size(); ++i) {
        INFO(i);
        const auto [messages, samples] = outcome_of(folder.write("quirk.wav", files[i]), false);
        CHECK(messages.empty());
        CHECK(same_bits(samples, zoo().source));
    }
    CHECK_THAT(outcome_of(folder.write("short.wav", with_size(400)), false).first, mentions("after the 100 frames"));
}

TEST_CASE("big-endian extensible WAV is read, however its GUID is swapped") {
    const auto big = [](std::uint64_t number, int width) {
        const std::string bytes = number_bytes(number, width);
        return std::string(bytes.rbegin(), bytes.rend());
    };
    for (const std::string& tag : {big(1, 4), big(1, 2) + big(0, 2)}) {
        const std::string file = "RIFX" + big(66, 4) + "WAVEfmt " + big(40, 4) + big(0xfffe, 2) + big(1, 2) +
                                 big(kRate, 4) + big(3 * kRate, 4) + big(3, 2) + big(24, 2) + big(22, 2) + big(24, 2) +
                                 big(4, 4) + tag + std::string(12, '\0') + "data" + big(6, 4) + big(0x400001, 3) +
                                 big(0x800000, 3);
        const auto input = audio::ClipLibrary().decode(std::as_bytes(std::span(file)), "memory");
        CHECK(samples_of(*input->clip()) == Signal{0.5F + 0x1p-23F, -1});
    }
}

TEST_CASE("a chained Ogg file plays every link, even under one serial number") {
    const ScratchFolder folder;
    for (const std::string name : {"vorbis.ogg", "a.opus"}) {
        const Signal once = samples_of(*open_input(zoo().folder / name)->clip());
        Signal twice = once;
        twice.insert(twice.end(), once.begin(), once.end());
        const std::string link = zoo().folder.read(name);
        CHECK(same_bits(samples_of(*open_input(folder.write(name, link + link))->clip()), twice));
    }
    const std::string other_rate = ffmpeg(zoo().folder, "-i @source.wav -t 0.1 -ar 22050 -f ogg -");
    const auto mixed = open_input(folder.write("mixed.ogg", zoo().folder.read("vorbis.ogg") + other_rate));
    CHECK(mixed->clip()->format().frames == kZooFrames + 4800);
}

TEST_CASE("surround folds down by its layout") {
    const ScratchFolder folder;
    const std::vector<double> hz{200, 300, 500, 70, 700, 1100};  // L R C LFE Ls Rs
    const double half = std::sqrt(0.5);
    const std::vector<std::vector<double>> gains{{1, 0, half, 0, half, 0}, {0, 1, half, 0, 0, half}};
    std::string source = "aevalsrc=";
    for (const double each : hz) source += "0.1*sin(2*PI*t*" + std::to_string(each) + (each == hz.back() ? ")" : ")|");
    ffmpeg(folder,
           "-f lavfi -i " + source + ":c=5.1:s=48000:d=0.5 @six.wav @six.aiff @six.flac -q:a 8 @six.ogg @six.opus");
    for (const std::string name : {"six.wav", "six.aiff", "six.flac", "six.ogg", "six.opus"}) {
        INFO(name);
        const auto input = open_input(folder / name);
        const Signal folded = samples_of(*input->clip(), {4800, 19200});
        CHECK(largest_error(folded, [&](double index) {
                  const auto i = static_cast<int>(index);
                  const int frame = 4800 + i / 2;
                  double sum = 0;
                  for (const int c : {0, 1, 2, 3, 4, 5}) {
                      sum += gains[i % 2][c] * 0.1 * std::sin(2 * M_PI * hz[c] * frame / kRate);
                  }
                  return sum;
              }) < (name[4] == 'o' ? 0.015 : 1e-4));
    }
}

TEST_CASE("channels can be picked, and an unknown layout plays its first two") {
    const ScratchFolder folder;
    const auto path = folder.write_wav("three.wav", Signal{0.125F, 0.25F, 0.5F}, 3, kRate, WavSamples::s16);
    CHECK(samples_of(*open_input(path)->clip()) == Signal{0.125F, 0.25F});
    CHECK(open_input(path)->lost_channel);
    CHECK(samples_of(*open_input(path, {2, 0})->clip()) == Signal{0.5F, 0.125F});
    CHECK(samples_of(*open_input(path, {1})->clip()) == Signal{0.25F});
    CHECK(open_input(path, {1})->warnings.empty());
    CHECK_THROWS_WITH(open_input(path, {3}), mentions("has no channel 3"));

    audio::SoundReader reader(path);
    Signal all(9);
    CHECK(reader.read(all) == 1);
    CHECK(all[2] == 0.5F);
}

TEST_CASE("loop points come from smpl chunks and from tags") {
    const ScratchFolder folder;
    const std::string ten = wav_bytes(Signal(10));
    CHECK(open_input(folder.write("a.wav", ten + sampler_chunk(2, 4)))->loop == FrameRange{2, 5});
    CHECK(open_input(folder.write("b.wav", ten + sampler_chunk(2, 99)))->loop == FrameRange{2, 10});
    CHECK_THAT(joined(open_input(folder.write("c.wav", ten + sampler_chunk(20, 30)))->warnings), mentions("loop"));

    folder.write_wav("in.wav", noise(5000));
    ffmpeg(folder,
           "-i @in.wav -metadata LoopLength=2000 -metadata LOOPSTART=1000 @length.ogg "
           "-metadata LOOP_START=10 -metadata LOOP_END=30 @end.flac -metadata LOOPSTART=7 @start.opus "
           "-metadata LOOPSTART=0:01.5 @time.ogg");
    CHECK(open_input(folder / "length.ogg")->loop == FrameRange{1000, 3000});
    CHECK(open_input(folder / "end.flac")->loop == FrameRange{10, 30});
    CHECK(open_input(folder / "start.opus")->loop == FrameRange{7, 5000});
    CHECK_THAT(joined(open_input(folder / "time.ogg")->warnings), mentions("loopstart"));
}

TEST_CASE("non-finite and absurd samples are repaired, with a warning") {
    const ScratchFolder folder;
    const auto path = folder.write_wav("wild.wav", Signal{NAN, -INFINITY, 1e30F, -2});
    const auto held = open_input(path);
    CHECK(samples_of(*held->clip()) == Signal{0, 0, 1024, -2});
    CHECK_THAT(joined(held->warnings), mentions("not finite") && mentions("bounded"));

    audio::ClipLibrary library({.held = 0});
    CHECK(samples_of(*library.open(path)->clip()) == Signal{0, 0, 1024, -2});
    CHECK(library.late_warnings() == held->warnings);
}

TEST_CASE("a file that is cut anywhere is named") {
    const ScratchFolder folder;
    std::mt19937 random(1);
    for (const std::string name :
         {"s16.wav", "rf64.wav", "alaw.wav", "s24.aiff", "s16.flac", "vorbis.ogg", "a.opus", "tagged.mp3"}) {
        const std::string whole = zoo().folder.read(name);
        for (int round = 0; round < 6; ++round) {
            const std::size_t size = round == 0 ? 30 : 1000 + random() % (whole.size() - 1002);
            INFO(name << " cut at " << size);
            CHECK_THAT(outcome_of(folder.write(name, whole.substr(0, size)), round % 2 != 0).first, mentions(name));
        }
    }
}

TEST_CASE("damage to a file with checksums is named, or changes no sample") {
    const ScratchFolder folder;
    std::mt19937 random(2);
    for (const std::string name : {"s16.flac", "vorbis.ogg", "a.opus"}) {
        const std::string whole = zoo().folder.read(name);
        const Signal expected = samples_of(*open_input(zoo().folder / name)->clip());
        for (int round = 0; round < 24; ++round) {
            std::string damaged = whole;
            const std::size_t at = 100 + random() % (whole.size() - 100);
            round % 3 == 0 ? damaged.erase(at, 1 + random() % 3000) : damaged.replace(at, 1, 1, char(~whole[at]));
            INFO(name << " at " << at << " in round " << round);
            const auto [messages, samples] = outcome_of(folder.write(name, damaged), round % 2 != 0);
            CHECK((messages.find(name) != std::string::npos || same_bits(samples, expected)));
        }
    }
    const std::string holed = zoo().folder.read("untagged.mp3").insert(5000, 300, 'x');
    CHECK_THAT(outcome_of(folder.write("holed.mp3", holed), false).first, mentions("is damaged near frame"));
}

TEST_CASE("a FLAC file's announced length is not trusted") {
    const ScratchFolder folder;
    const auto announcing = [&](const std::string& frames) {
        return outcome_of(folder.write("a.flac", zoo().folder.read("s16.flac").replace(22, 4, frames)), true);
    };
    CHECK(same_bits(announcing({0, 0, 0x10, 0}).second, zoo().source));
    CHECK(same_bits(announcing({0x7f, 0, 0, 0}).second, zoo().source));
    CHECK_THAT(announcing({0x7f, 0, 0, 0}).first, mentions("ends early, after 60001"));
}

TEST_CASE("two FLAC files in one are refused, even if they are equally long") {
    const ScratchFolder folder;
    const std::string one = zoo().folder.read("s16.flac");
    const std::filesystem::path both = folder.write("both.flac", one + one);
    for (const bool streamed : {false, true})
        CHECK_THAT(outcome_of(both, streamed).first, mentions("after frame 60001: a second FLAC file follows"));
}

TEST_CASE("what cannot be played is refused with its cause") {
    const ScratchFolder folder;
    mkfifo((folder / "fifo").c_str(), 0600);
    CHECK_THROWS_WITH(open_input(folder / "gone.wav"), mentions("gone.wav\": no such file"));
    CHECK_THROWS_WITH(open_input(folder.path()), mentions("folder"));
    CHECK_THROWS_WITH(open_input(folder / "fifo"), mentions("pipe"));
    CHECK_THROWS_WITH(open_input(folder.write("empty.wav", "")), mentions("empty"));
    CHECK_THROWS_WITH(open_input(folder.write("text.wav", "no sound")), mentions("not a sound file"));
    CHECK_THROWS_WITH(open_input(folder.write_wav("slow.wav", Signal(4), 1, 0)), mentions("rate of 0 Hz"));
    CHECK_THAT(joined(open_input(folder.write_wav("none.wav", {}))->warnings), mentions("no samples"));
}

TEST_CASE("ffmpeg takes any name as a file's, and its absence is explained") {
    const ScratchFolder folder;
    const std::string name = "-i concat:$(a) 'b' %d.m4a";
    folder.write(name, zoo().folder.read("aac.m4a"));
    const auto previous = std::filesystem::current_path();
    current_path(folder.path());
    CHECK(outcome_of(name, false).second.size() >= zoo().source.size());
    current_path(previous);

    const Variable path("PATH", folder.path());
    CHECK_THROWS_WITH(open_input(folder / name), mentions("need ffmpeg and ffprobe on the PATH"));
}

TEST_CASE("digests are SHA-256, of a file's bytes or of its samples") {
    const ScratchFolder folder;
    CHECK(audio::file_digest(folder.write("million", std::string(1'000'000, 'a'))) ==
          "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0");  // FIPS 180-2, appendix B.3.
    audio::Sha256 hash;
    hash.update(std::as_bytes(std::span(zoo().source)));
    CHECK(audio::samples_digest(*stream_input(zoo().folder / "s24.flac")->clip()) == hash.hex());
}

}  // namespace
}  // namespace mixdown::test
