#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <random>

#include "audio/ffmpeg/frame_rate.h"
#include "audio/ffmpeg/video.h"
#include "audio/output/output_set.h"
#include "base/errors.h"
#include "fixture.h"

namespace mixdown::test {
namespace {

namespace fs = std::filesystem;
using audio::OutputFile;
using Names = std::vector<std::string>;

/// Runs `body` in a process that handles signals as the program does. Returns its wait status, which is that of
/// exit(3) after an OutputError.
int status_of(const std::function<void()>& body) {
    const pid_t child = fork();
    if (child == 0) {
        for (const int number : {SIGINT, SIGTERM, SIGHUP}) std::signal(number, SIG_DFL);
        platform::prepare_program();
        try {
            body();
        } catch (const OutputError&) {
            _exit(3);
        }
        _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    return status;
}

TEST_CASE("an output appears only when it is committed, however it was cut into writes") {
    const ScratchFolder folder;
    const auto path = folder.write("out", "yesterday");
    permissions(path, fs::perms::owner_all);
    fs::create_symlink("out", folder / "link");
    OutputFile(path).write("abandoned");

    const std::string bytes = wav_bytes(noise(500'000));
    OutputFile file(folder / "link");
    file.reserve(std::ssize(bytes));
    std::mt19937 random(1);
    for (std::size_t at = 0, size = 0; at < bytes.size(); at += size) {
        size = random() % (std::size_t{1} << random() % 21);
        file.write(std::string_view(bytes).substr(at, size));
    }
    file.finish();
    CHECK(folder.read("out") == "yesterday");
    file.commit();
    CHECK((folder.read("out") == bytes));
    CHECK(folder.names() == Names{"link", "out"});
    CHECK(is_symlink(folder / "link"));
    CHECK(status(path).permissions() == fs::perms::owner_all);
}

TEST_CASE("a signal leaves the old file and nothing else") {
    const ScratchFolder folder;
    const auto path = folder.write("out", "yesterday");
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        const int status = status_of([&] {
            OutputFile finished(path);
            finished.write("today");
            finished.finish();
            OutputFile unfinished(folder / "other");
            std::raise(number);
        });
        CHECK((WIFSIGNALED(status) && WTERMSIG(status) == number));
        CHECK(folder.read("out") == "yesterday");
        CHECK(folder.names() == Names{"out"});
    }
}

TEST_CASE("a signal waits for outputs that are committed together") {
    const ScratchFolder folder;
    const int status = status_of([&] {
        OutputFile first(folder / "a");
        OutputFile second(folder / "b");
        const platform::SignalGuard together;
        first.commit();
        std::raise(SIGTERM);
        second.commit();
    });
    CHECK(WIFSIGNALED(status));
    CHECK(folder.names() == Names{"a", "b"});
}

TEST_CASE("a full disk and a closed pipe are errors that leave the old file") {
    const ScratchFolder folder;
    const auto path = folder.write("out", "yesterday");
    const Signal stereo = noise(200'000);
    for (const audio::OutputFormat* container :
         {audio::format_with_extension(".wav"), &audio::raw_format(), audio::format_with_extension(".flac"),
          audio::format_with_extension(".ogg")}) {
        const int status = status_of([&] {
            const Limit limit(RLIMIT_FSIZE, 10'000);
            write_sound(path, {container, {}, {kRate}, 100'000}, stereo);
        });
        CHECK(WEXITSTATUS(status) == 3);
        CHECK(folder.read("out") == "yesterday");
        CHECK(folder.names() == Names{"out"});
    }
    const int status = status_of([] {
        int ends[2];
        if (pipe(ends) == 0 && dup2(ends[1], STDOUT_FILENO) >= 0) close(ends[0]);
        OutputFile("-").write("unheard");
    });
    CHECK(WEXITSTATUS(status) == 3);
    CHECK_THROWS_WITH(OutputFile(folder / "gone/out"), mentions("gone/out\": no such file"));
    CHECK_THROWS_WITH(OutputFile(folder.path()), mentions("is a directory"));
}

TEST_CASE("a FIFO is written to, with the header of a file") {
    const ScratchFolder folder;
    mkfifo((folder / "fifo").c_str(), 0600);
    const platform::File reader(open((folder / "fifo").c_str(), O_RDONLY | O_NONBLOCK));
    const Signal stereo = music(100);
    write_sound(folder / "fifo", {audio::format_with_extension(".wav"), {audio::Encoding::s16, 2}, {kRate}, 100},
                stereo);
    std::string bytes(1000, '\0');
    bytes.resize(reader.read(std::as_writable_bytes(std::span(bytes))).value_or(0));
    CHECK((bytes == wav_bytes(stereo, 2, kRate, WavSamples::s16)));
    CHECK(is_fifo(folder / "fifo"));
}

TEST_CASE("two names for one file are recognised") {
    const ScratchFolder folder;
    const auto same_file = [](const Path& a, const Path& b) {
        const auto place = audio::place_of(a, platform::StandardStream::output);
        return place && place == audio::place_of(b, platform::StandardStream::output);
    };
    create_hard_link(folder.write("a", "a"), folder / "hard");
    fs::create_symlink("future", folder / "soft");
    CHECK(same_file(folder / "a", folder / "hard"));
    CHECK(same_file(folder / "soft", folder / "./future"));
    CHECK_FALSE(same_file(folder / "a", folder.write("b", "a")));
    CHECK_FALSE(same_file("/dev/null", "/dev/null"));
}

TEST_CASE("ffmpeg reads back what is written, and the block size changes no byte") {
    const ScratchFolder folder;
    constexpr Frames kFrames = 20'001;
    const Signal stereo = music(kFrames);
    const std::vector<std::pair<std::string, audio::SoundFileSettings>> files{
        {"s16.wav", {.format = {audio::Encoding::s16, 2}, .frames = kFrames}},
        {"marked.wav", {.frames = kFrames, .time_reference = 5, .cues = {{3, "even"}, {4, "odd"}}}},
        {"live.wav", {.format = {audio::Encoding::f32, 2}}},
        {"s16.FLAC", {.format = {audio::Encoding::s16, 2}, .frames = kFrames}},
        {"live.flac", {}},
        {"a.ogg", {.format = {audio::Encoding::f32, 2}, .frames = kFrames}}};
    std::string inputs;
    std::string outputs;
    for (std::size_t i = 0; i < files.size(); ++i) {
        auto [name, settings] = files[i];
        INFO(name);
        settings.container = audio::format_with_extension(extension_of(name));
        write_sound(folder / name, settings, stereo);
        write_sound(folder / "again", settings, stereo, 777);
        CHECK((folder.read(name) == folder.read("again")));
        CHECK(joined(open_input(folder / name)->warnings).empty());
        CHECK(open_input(folder / name)->clip()->format().frames == kFrames);
        inputs += " -i @" + name;
        outputs += " -map " + std::to_string(i) + " -f f32le @" + name + ".raw";
    }
    ffmpeg(folder, inputs + outputs);
    for (const auto& [name, settings] : files) {
        INFO(name);
        const Signal decoded = floats_in(folder.read(name + ".raw"));
        // ffmpeg can drop the last short block of Vorbis.
        const bool lossy = name == "a.ogg";
        const std::size_t size = stereo.size() - (lossy ? 256 : 0);
        REQUIRE(decoded.size() >= size);
        CHECK(distance(std::span(decoded).first(size), std::span(stereo).first(size)) <= (lossy ? 0.1 : 0));
    }
    CHECK_THROWS_WITH(audio::check_settings({audio::format_with_extension(".flac"), {audio::Encoding::f32, 2}}),
                      mentions("f32"));
}

TEST_CASE("a WAV file carries its time reference and its cues, and is padded to an even size") {
    const ScratchFolder folder;
    const audio::SoundFileSettings settings{.format = {audio::Encoding::s24, 1},
                                            .frames = 4801,
                                            .time_reference = Frame{1} << 33,
                                            .cues = {{-1, "before"}, {2400, "titré"}, {4802, "after"}}};
    write_sound(folder / "a.wav", settings, music(4801));
    CHECK_THAT(ffmpeg(folder, "-i @a.wav -f ffmetadata -"), mentions("time_reference=8589934592") &&
                                                                mentions("START=2400") && mentions("title=titré") &&
                                                                !mentions("before") && !mentions("after"));
    const std::string bytes = folder.read("a.wav");
    CHECK(bytes.size() % 2 == 0);
    CHECK(bytes.substr(4, 4) == number_bytes(bytes.size() - 8, 4));
    CHECK_THROWS_WITH(write_sound(folder / "b.wav", settings, music(10)), mentions("length"));
}

TEST_CASE("past 4 GiB a WAV file is RF64") {
    const ScratchFolder folder;
    constexpr Frames kMostPlain = (Frames{0xffffffff} - 36) / 4;
    for (const Frames frames : {kMostPlain, kMostPlain + 1, 3 * kMostPlain}) {
        const std::string header = audio::wav_header({.format = {audio::Encoding::s16, 2}, .frames = frames}, frames);
        CHECK(header.substr(0, 4) == (frames == kMostPlain ? "RIFF" : "RF64"));
        const auto path = folder.write("sparse.wav", header);
        resize_file(path, header.size() + 4 * frames);
        const auto input = open_input(path);
        CHECK(input->clip()->format().frames == frames);
        CHECK(joined(input->warnings).empty());
    }
    CHECK(audio::wav_header({}, 3 * kMostPlain).size() == audio::wav_header({}, {}).size());
}

TEST_CASE("the nominal frame rate survives rounding, jitter and dropped frames") {
    std::mt19937 random(7);
    for (const Rational rate :
         {Rational(24'000, 1001), Rational(25), Rational(30'000, 1001), Rational(60), Rational(120)}) {
        INFO(rate.to_double());
        std::vector<std::int64_t> milliseconds;
        std::vector<std::int64_t> jittered;
        for (std::int64_t frame = 0; frame < 3000; ++frame) {
            if (frame > 1000 && random() % 3 != 0) continue;
            milliseconds.push_back((Rational(frame * 1000) / rate).nearest());
            jittered.push_back((Rational(frame * 90'000) / rate).nearest() + static_cast<std::int64_t>(random() % 60));
        }
        const Rational rounded((rate * 317'000).nearest(), 317'000);
        CHECK(audio::nominal_frame_rate(milliseconds, {1, 1000}, rounded) == rate);
        CHECK(audio::nominal_frame_rate(jittered, {1, 90'000}, Rational(90'000)) == rate);
    }
}

TEST_CASE("a mix goes under an untouched picture") {
    const ScratchFolder folder;
    // The old sound is longer than the picture.
    ffmpeg(folder, "-f lavfi -i testsrc=size=32x32:rate=30000/1001:duration=0.5 -f lavfi -i sine=d=1 @in.mp4 @in.mkv");
    const audio::VideoFacts timing = audio::probe_video(folder / "in.mp4");
    CHECK(timing.frame_rate == Rational(30'000, 1001));
    CHECK(timing.duration == Rational(1001, 2000));
    CHECK(audio::probe_video(folder / "in.mkv").duration == timing.duration);

    const Signal stereo = music(24'024);
    OutputFile wav(platform::File::scratch());
    wav.write(wav_bytes(stereo, 2, kRate, WavSamples::s16));
    OutputFile output(folder / "out.mkv");
    CHECK(audio::mux_video(timing, {{{wav.file(), {audio::Encoding::s16, 2}, SampleRate{48'000}}}}, output).empty());
    output.commit();
    ffmpeg(folder,
           "-i @in.mp4 -i @out.mkv -map 0:v -c copy -f md5 @in.md5 -map 1:v -c copy -f md5 @out.md5 -map 1:a -f f32le "
           "@mkv.raw");
    CHECK(folder.read("out.md5") == folder.read("in.md5"));
    CHECK(same_bits(floats_in(folder.read("mkv.raw")), stereo));
    CHECK_THROWS_WITH(audio::probe_video(folder.write_wav("sound.wav", stereo)), mentions("no picture"));
}

}  // namespace
}  // namespace mixdown::test
