#include <algorithm>
#include <numeric>
#include <thread>

#include "stage.h"
#include "support/catch.h"

namespace mixdown::test {
namespace {

Frames write_floats(live::Stream& stream, const Signal& samples) {
    return stream.write(std::as_bytes(std::span(samples)), audio::Encoding::f32);
}

/// n / 1024 for each n from `first`.
Signal stairs(int first, std::size_t count) {
    Signal samples(count);
    for (float& sample : samples) sample = static_cast<float>(first++) / 1024;
    return samples;
}

}  // namespace

TEST_CASE("a ring hands over every value in order") {
    Ring<std::unique_ptr<int>> ring(5);
    CHECK(ring.room() == 8);
    constexpr int kValues = 1'000;
    std::thread producer([&] {
        for (int i = 0; i < kValues; ++i) {
            while (ring.room() == 0) std::this_thread::yield();
            ring.push(std::make_unique<int>(i));
        }
    });
    int in_order = 0;
    for (int i = 0; i < kValues; std::this_thread::yield()) {
        while (const auto value = ring.pop()) in_order += **value == i++ ? 1 : 0;
    }
    producer.join();
    CHECK(in_order == kValues);
}

TEST_CASE("a block that is read while the oldest frames are dropped is never torn") {
    live::StreamRing ring(64);
    constexpr int kFrames = 1'000'000;
    std::thread producer([&] {
        StereoBuffer buffer(50);
        for (int first = 0; first < kFrames; first += 50) {
            std::iota(buffer.block().left, buffer.block().left + 50, static_cast<float>(first));
            ring.make_room(50);
            ring.write(buffer.block());
        }
    });
    StereoBuffer buffer(48);
    const float* read = buffer.block().left;
    int faults = 0;
    for (float last = -1; last < kFrames - 1;) {
        const Frames count = ring.read(buffer.block());
        for (Frame i = 0; i < count; last = read[i++])
            faults += (i == 0 ? read[i] > last : read[i] == last + 1) ? 0 : 1;
    }
    producer.join();
    CHECK(faults == 0);
}

TEST_CASE("a full stream refuses frames, or drops its oldest") {
    for (const bool drops : {false, true}) {
        Stage stage(kPrompt);
        live::Stream& stream =
            stage.open_stream(R"(, "channels": 1, "capacity": "100smp", "underrun": "zero", "overflow": )" +
                              std::string(drops ? R"("drop_oldest")" : R"("refuse")"));
        CHECK(write_floats(stream, stairs(1, 60)) == 60);
        CHECK(stream.room() == 40);
        CHECK(write_floats(stream, stairs(61, 290)) == (drops ? 290 : 40));
        CHECK(stream.queued() == 100);
        CHECK(same_bits(left_of(stage.play(100)), stairs(drops ? 251 : 1, 100)));
    }
}

TEST_CASE("a stream that runs dry fades over 2 ms, or gives zeros, and counts the frames") {
    for (const bool fades : {true, false}) {
        Stage stage(kPrompt);
        live::Stream& stream = stage.open_stream(R"(, "channels": 1, "at": "50smp", "underrun": )" +
                                                 std::string(fades ? R"("fade")" : R"("zero")"));
        write_floats(stream, Signal(500, 0.5F));
        CHECK(peak(stage.play(50)) == 0);
        CHECK(stream.queued() == 500);
        const auto expected = [&](double frame) {
            return fades ? 0.5 * std::clamp(std::min(frame, 596 - frame) / 96, 0.0, 1.0) : frame < 500 ? 0.5 : 0;
        };
        CHECK(largest_error(left_of(stage.play(800, 64)), expected) < 1e-7);
        CHECK(stream.counters().consumed == 500);
        CHECK(stream.counters().starved == 300);
        CHECK(stage.offence.empty());
    }
}

TEST_CASE("a stream is consumed while it is muted, and disconnects when its voice ends") {
    for (const std::string ending : {"", R"({"stop": "s"})", R"({"pause": "s"})", R"({"tone": "sine", "id": "s"})"}) {
        CAPTURE(ending);
        Stage stage(kPrompt);
        live::Stream& stream = stage.open_stream(R"(, "id": "s", "gain": 0)");
        write_floats(stream, Signal(2 * 600 + 1, 0.5F));
        stage.play(500);
        CHECK(stream.queued() == 100);
        CHECK(stream.connected());
        ending.empty() ? stream.finish() : stage.send(ending);
        stage.play(500);
        CHECK_FALSE(stream.connected());
        CHECK(write_floats(stream, Signal(8)) == 0);
    }
}

TEST_CASE("a stream that never runs dry plays, ducks and ends as it does offline") {
    const ScratchFolder folder;
    folder.write("raw", wav_bytes(noise(30'001), 1, kRate, WavSamples::s16).substr(44));
    for (const std::string fields :
         {R"("rate": 22050)", R"("rate": 96000, "resample": "cubic", "channels": 1)",
          R"("format": "s24", "channels": 3, "underrun": "zero")", R"("for": 0.1, "fade_out": 0.05)"}) {
        CAPTURE(fields);
        const std::string json =
            R"({"buses": {"music": {"duck": {"release": 0.01}}}, "events": [{"tone": "sine", "bus": "music",
            "for": 0.2, "gain": 0.1}, {"at": 0.01, "stream": "raw", "bus": "dialog", )" +
            fields + "}]}";
        Stage stage(json, folder.path(), {.extent = {.ends_by_itself = true}});
        stage.player.close();
        await([&] { return stage.streams.all().front()->room() == 0; });
        CHECK(same_bits(stage.play(kNever, 700), render_offline(json, folder.path())));
    }
}

}  // namespace mixdown::test
