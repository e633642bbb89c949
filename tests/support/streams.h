// Streams for tests: planes in memory go in, and planes come out.
#pragma once

#include <functional>

#include "base/random.h"
#include "dsp/sound_stream.h"
#include "support/catch.h"
#include "support/signals.h"

namespace mixdown::dsp::streams {

using Planes = std::vector<test::Signal>;

class PlanesStream final : public SoundStream {
public:
    explicit PlanesStream(Planes planes) : SoundStream(static_cast<int>(planes.size())), planes_(std::move(planes)) {}

    void read(AudioBlock to) override {
        to.clear();
        const Frames count = std::min(to.frames, std::ssize(planes_[0]) - place_);
        for (int c = 0; c < channels(); ++c) std::copy_n(planes_[c].begin() + place_, count, to.planes[c]);
        place_ += count;
    }

private:
    Planes planes_;
    Frame place_ = 0;
};

/// Reads in blocks whose sizes `seed` picks.
inline Planes read_all(SoundStream& stream, Frames frames, std::uint64_t seed = 0) {
    Planes planes(stream.channels());
    AudioBuffer buffer(stream.channels(), 3000);
    for (Frame at = 0; at < frames;) {
        const AudioBlock block = buffer.first(std::min<Frames>(1 + RandomKey{seed}.with(at).below(3000), frames - at));
        stream.read(block);
        for (int c = 0; c < block.channels; ++c) {
            planes[c].insert(planes[c].end(), block.planes[c], block.planes[c] + block.frames);
        }
        at += block.frames;
    }
    return planes;
}

/// Checks that every target, reading in other blocks, gets the same bits, and returns them.
inline Planes read_everywhere(const std::function<std::unique_ptr<SoundStream>()>& open, Frames frames) {
    std::vector<Planes> results;
    test::on_every_target([&] { results.push_back(read_all(*open(), frames, results.size())); });
    for (const Planes& result : results) CHECK(std::ranges::equal(result, results.back(), test::same_bits));
    return results.back();
}

inline std::span<const float> slice(const test::Signal& signal, Frame first, Frames count) {
    return std::span(signal).subspan(first, count);
}

inline test::Signal sum(test::Signal a, const test::Signal& b, float b_gain = 1) {
    for (std::size_t i = 0; i < b.size(); ++i) a[i] += b_gain * b[i];
    return a;
}

}  // namespace mixdown::dsp::streams
