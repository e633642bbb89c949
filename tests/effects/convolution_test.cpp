#include <cmath>

#include "base/random.h"
#include "effects/convolver.h"
#include "effects/desk.h"
#include "effects/gauges.h"
#include "support/catch.h"

namespace mixdown::test {
namespace {

using effects::ConvolutionSettings;

/// Mostly zeros, which makes the reference quick at any length.
Signal scattered(Frames frames, std::uint64_t seed) {
    Signal signal = noise(frames, seed, 1);
    for (Frame i = 1; i < frames; ++i) {
        if (RandomKey{seed}.with(i).below(static_cast<std::uint32_t>(frames)) >= 100) signal[i] = 0;
    }
    return signal;
}

/// The sum of each input's convolution with its taps, in double.
Signal convolved(std::initializer_list<std::pair<const Signal&, const Signal&>> terms, double gain = 1) {
    std::vector<double> sum(terms.begin()->first.size());
    for (const auto& [input, taps] : terms) add_convolution(input, taps, sum);
    return generate(std::ssize(sum), [&](double i) { return gain * sum[static_cast<std::size_t>(i)]; });
}

ConvolutionSettings plain(std::shared_ptr<const effects::ImpulseResponse> response) {
    return {.response = std::move(response), .mix = 1, .normalize = false};
}

TEST_CASE("Convolution is convolution, at lengths on either side of each partition's edge") {
    for (const Frames length :
         {1, 63, 64, 65, 128, 129, 193, 257, 321, 1024, 1025, 2049, 16'384, 16'385, 32'769, 70'000}) {
        CAPTURE(length);
        const auto response = noise_response(2, length);
        const Signal input = joined({Signal(777), scattered(length + 40'000, length), Signal(length)});
        const Channels out = Desk{{plain(response)}}.play({input, input}, {static_cast<std::uint64_t>(length)});
        CHECK(peak(part(out[0], 0, 777)) == 0);
        for (const int side : {0, 1}) CHECK(error_db(out[side], convolved({{input, response->channels[side]}})) < -125);
    }
}

TEST_CASE("No bit of a long convolution depends on blocks or the target, also after a rest") {
    const Desk desk{{ConvolutionSettings{noise_response(4, 50'000), 0.5, {0.01}}}};
    const Signal input = joined({noise(30'000), Signal(55'555), noise(60'000, 2)});
    const Channels sound{input, joined({Signal(100'000), noise(45'555, 3)})};
    const Channels expected = desk.play(sound);
    std::uint64_t seed = 0;
    on_every_target([&] { CHECK((desk.play(sound, {++seed}) == expected)); });
}

TEST_CASE("No bit of a convolution depends on the block at which its batches start") {
    for (const Frames length : {129, 257, 700, 7000, 90'000}) {
        CAPTURE(length);
        const effects::PartitionedResponse response(noise(length, 1));
        constexpr Frames kBlock = effects::kTierFrames.back();
        const Signal input = joined({Signal(4 * kBlock), noise(8 * kBlock, 2)});
        const auto played_from = [&](Frame first) {
            effects::Convolver convolver({&response});
            convolver.clear();
            Signal output(input.size() + kOverrun);
            for (Frame at = first; at < std::ssize(input); at += kernels::kHeadTaps) {
                float* const to = output.data() + at;
                convolver.process(input.data() + at, {at, at + kernels::kHeadTaps}, {&to, 1}, false);
            }
            return output;
        };
        const Signal expected = played_from(0);
        // A step moves the batches of every tier by one block.
        for (const Frame steps : {1, 2, 3}) CHECK((played_from(steps * (kBlock + 1024 + 64)) == expected));
    }
}

TEST_CASE("A mono response serves both sides, and four channels are LL, LR, RL and RR") {
    const Channels in{scattered(9000, 1), scattered(9000, 2)};
    const auto mono = noise_response(1, 3000);
    CHECK(error_db(Desk{{plain(mono)}}.play(in)[1], convolved({{in[1], mono->channels[0]}})) < -125);
    const auto four = noise_response(4, 3000);
    const Channels out = Desk{{plain(four)}}.play(in);
    CHECK(error_db(out[0], convolved({{in[0], four->channels[0]}, {in[1], four->channels[2]}})) < -125);
    CHECK(error_db(out[1], convolved({{in[0], four->channels[1]}, {in[1], four->channels[3]}})) < -125);
    CHECK_FALSE(effects::widens({plain(mono)}));
    CHECK(effects::widens({plain(four)}));
}

TEST_CASE("A normalized response has an energy of 1 a side, after its predelay and at its share of the mix") {
    for (const int channels : {1, 2, 4}) {
        const ConvolutionSettings settings{noise_response(channels, 2000), 0.25, {0.01}};
        CHECK(effects::tail({settings}, {}) == 480 + 1999);
        double energy = 0;
        for (const int side : {0, 1}) {
            const Channels out = Desk{{settings}}.play(only_on(side, click(3000).left, 2));
            CHECK(out[side][0] == 0.75);
            CHECK(peak(part(out[side], 1, 480)) == 0);
            for (const Signal& heard : out) energy += 2520 * std::pow(10, rms_db(part(heard, 480, 3000)) / 10);
        }
        CHECK(energy == Approx(2 * 0.25 * 0.25).epsilon(1e-4));
    }
}

TEST_CASE("In surround a response gives its sides to the speakers on them, their mean to C, and nothing to the LFE") {
    const auto response = noise_response(2, 3000);
    Channels in;
    for (int channel = 0; channel < 8; ++channel) in.push_back(scattered(6000, channel));
    const Channels out = Desk{{plain(response)}}.play(in);
    for (const int channel : {0, 1, 4, 5, 6, 7})
        CHECK(error_db(out[channel], convolved({{in[channel], response->channels[channel % 2]}})) < -125);
    CHECK(error_db(out[2], convolved({{in[2], response->channels[0]}, {in[2], response->channels[1]}}, 0.5)) < -125);
    CHECK((out[3] == in[3]));
}

}  // namespace
}  // namespace mixdown::test
