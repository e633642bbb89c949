#include <sys/stat.h>

#include <cmath>
#include <fstream>
#include <random>
#include <thread>

#include "fixture.h"

namespace mixdown::test {
namespace {

using dsp::StreamConditioner;
using Interpolation = StreamConditioner::Interpolation;

/// 2 ms.
constexpr Frames kFade = 96;

struct Conditioned {
    Signal samples;
    Frames consumed = 0;
    Frames starved = 0;
};

/// Runs a mono stream to its end in blocks of up to `most` frames. The producer has nothing during `gap`.
Conditioned condition(StreamConditioner::Settings settings, const Signal& input, Frames most, FrameRange gap = {}) {
    settings.stereo = false;
    StreamConditioner conditioner(settings);
    Frame clock = 0;
    Frame next = 0;
    const auto pull = [&](StereoBlock to) {
        const Frames room = clock >= gap.end ? to.frames : std::clamp<Frames>(gap.begin - clock, 0, to.frames);
        const Frames count = std::min(room, std::ssize(input) - next);
        std::copy_n(input.begin() + next, count, to.left);
        next += count;
        clock += to.frames;
        return StreamConditioner::Supply{count, count < room};
    };
    std::mt19937 random(1);
    StereoBuffer buffer(most);
    Signal samples;
    while (!conditioner.finished()) {
        const StereoBlock block = buffer.first(1 + static_cast<Frames>(random() % most));
        samples.insert(samples.end(), block.right, block.right + conditioner.process(block, pull));
    }
    return {samples, conditioner.consumed(), conditioner.starved()};
}

TEST_CASE("a stream fades in, holds its last frame through a gap and comes back from where the fade stands") {
    const Conditioned out = condition({}, Signal(1000, 0.5F), 1, {500, 540});
    CHECK(out.consumed == 1000);
    CHECK(out.starved == 40);
    CHECK(std::ssize(out.samples) == 1040 + kFade);
    CHECK(largest_error(out.samples, [](double k) {
              const double dip = std::max(0.0, 40 - std::abs(k - 540));
              return 0.5 * std::min({k, kFade - dip, 1040 + kFade - k}) / kFade;
          }) < 1e-7);
}

TEST_CASE("without fades a gap is zeros, and samples are only bounded") {
    CHECK(condition({.fades = false}, {0.25F, NAN, 3, -7, 0.5F}, 1, {4, 6}).samples ==
          Signal{0.25F, 0, 1, -1, 0, 0, 0.5F});
}

TEST_CASE("a stream's rate is converted on time, to the same bits in any blocks and on any target") {
    // The bounds are each interpolator's error on 200 Hz at the lowest of the rates.
    const std::vector<std::pair<Interpolation, double>> kinds{
        {Interpolation::linear, 1.6e-3}, {Interpolation::cubic, 4e-5}, {Interpolation::sinc, 1e-5}};
    for (const auto& kind : kinds) {
        for (const int hz : {8000, 44'100, 47'999, 384'000}) {
            INFO(hz << " Hz with interpolation " << static_cast<int>(kind.first));
            const StreamConditioner::Settings settings{{hz}, {kRate}, false, kind.first, false};
            const Signal input = sine(200, hz / 20, 0.5, hz);
            const Signal whole = condition(settings, input, 5000).samples;
            REQUIRE(std::ssize(whole) == (std::ssize(input) * kRate + hz - 1) / hz);
            const Signal expected = sine(200, whole.size());
            CHECK(distance(std::span(whole).subspan(400, 1600), std::span(expected).subspan(400, 1600)) < kind.second);
            on_every_target([&] { CHECK(same_bits(condition(settings, input, 70).samples, whole)); });
        }
    }
}

TEST_CASE("a raw stream plays its first two channels from a FIFO, without a trailing part of a frame") {
    const ScratchFolder folder;
    mkfifo((folder / "fifo").c_str(), 0600);
    std::string bytes;
    Signal expected;
    for (int i = 0; i < 20'000; ++i) {
        bytes += number_bytes(i, 3) + number_bytes(-i, 3) + number_bytes(77, 3);
        expected.insert(expected.end(), {static_cast<float>(i) * 0x1p-23F, static_cast<float>(-i) * 0x1p-23F});
    }
    std::thread producer([&] { std::ofstream(folder / "fifo") << bytes << "half"; });
    const audio::StreamFormat format{.encoding = audio::StreamFormat::Encoding::s24, .channels = 3, .fades = false};
    const audio::SpooledStream stream = audio::ClipLibrary().spool_stream(folder / "fifo", format, {kRate});
    producer.join();
    CHECK(same_bits(samples_of(*stream.clip), expected));
    CHECK(stream.counters.consumed == 20'000);
    CHECK(stream.counters.starved == 0);
    CHECK(stream.warnings.empty());
}

TEST_CASE("an endless stream stops when asked, and a doubtful one warns") {
    const ScratchFolder folder;
    audio::ClipLibrary library;
    CHECK(library.spool_stream("/dev/zero", {}, {kRate}, 10'000).clip->format().frames == 10'000);
    CHECK_THAT(joined(library.spool_stream(folder.write("empty", ""), {}, {kRate}).warnings), mentions("no samples"));
    CHECK_THAT(joined(library.spool_stream(folder.write_wav("a.wav", Signal(9)), {}, {kRate}).warnings),
               mentions("header"));
}

}  // namespace
}  // namespace mixdown::test
