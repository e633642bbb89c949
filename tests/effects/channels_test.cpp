// Effects on more or fewer channels than two.
#include <cmath>

#include "effects/desk.h"
#include "effects/effect_stream.h"
#include "effects/gauges.h"
#include "support/catch.h"

namespace mixdown::test {
namespace {

using namespace effects;

TEST_CASE("Each pair of a surround mix gets what it would get in stereo") {
    const Desk desk{{EchoSettings{50}, DistortionSettings{}, EqSettings{{{.gain{6}}}}, ChorusSettings{},
                     FlangerSettings{}, TremoloSettings{}}};
    Channels in;
    for (std::size_t channel = 0; channel < 8; ++channel)
        in.push_back(joined({Signal(300 * channel), noise(1000, channel), Signal(9000 - 300 * channel)}));
    const Channels out = desk.play(in, {1});
    for (int left = 0; left < 8; left += 2)
        CHECK((Channels{out[left], out[left + 1]} == desk.play({in[left], in[left + 1]})));
}

TEST_CASE("Dynamics follow the loudest channel, wherever it is") {
    const Signal loud = drums(12'000).left;
    const Signal quiet = noise(12'000, 1, 0.001);
    for (const EffectSettings& effect :
         EffectList{CompressorSettings{}, CompressorSettings{.attack{0}}, GateSettings{{-15}}, DeesserSettings{}}) {
        Channels in = only_on(5, loud, 8);
        in[2] = quiet;
        const Channels out = Desk{{effect}}.play(in, {2});
        CHECK((Channels{out[2], out[5]} == Desk{{effect}}.play({quiet, loud})));
        CHECK(rms_db(out[2]) < rms_db(quiet) - 0.5);
    }
}

TEST_CASE("A reverb's fronts are as in stereo, and its surrounds are 3 dB under them and unlike any other channel") {
    const Desk desk{{ReverbSettings{.decay{1}, .mix = 1}}};
    const Signal sound = click(48'000).left;
    const Channels stereo = desk.play({sound, sound});
    for (const int channels : {6, 8}) {
        Channels in = only_on(3, noise(48'000), channels);
        in[0] = in[1] = sound;
        const Channels out = desk.play(in);
        CHECK((Channels{out[0], out[1]} == stereo));
        CHECK(peak(out[2]) == 0);
        CHECK(same_bits(out[3], in[3]));
        for (int channel = 4; channel < channels; ++channel) {
            CHECK(rms_db(out[channel]) - rms_db(out[0]) == Approx(channels == 6 ? -3 : -6).margin(0.5));
            for (int other = 0; other < channel; ++other) {
                if (other != 2) CHECK(std::abs(correlation(out[channel], out[other])) < 0.05);
            }
        }
    }
    const Channels from_centre = desk.play(only_on(2, sound, 6));
    CHECK(rms_db(from_centre[0]) - rms_db(stereo[0]) == Approx(-3.01).margin(0.01));
}

class HeldStream final : public dsp::SoundStream {
public:
    explicit HeldStream(const Channels& sound) : SoundStream(static_cast<int>(sound.size())), sound_(sound) {}

    void read(AudioBlock to) override {
        for (Frame i = 0; i < to.frames; ++i, ++position_) {
            for (int channel = 0; channel < channels(); ++channel)
                to.planes[channel][i] = position_ < sound_[0].size() ? sound_[channel][position_] : 0;
        }
    }

private:
    const Channels& sound_;
    std::size_t position_ = 0;
};

Channels drained(dsp::SoundStream& stream, Frames frames) {
    AudioBuffer buffer(stream.channels(), frames);
    const AudioBlock block = buffer.block();
    for_each_piece({0, frames}, 777, [&](FrameRange piece) { stream.read(block.part(piece.begin, piece.size())); });
    Channels out;
    for (const float* plane : block.used()) out.emplace_back(plane, plane + frames);
    return out;
}

Channels streamed(const EffectList& list, const Channels& sound) {
    const Frames frames = std::ssize(sound[0]);
    return drained(*open_stream(list, {}, std::make_unique<HeldStream>(sound)), frames);
}

TEST_CASE("A stream has its chain's sound, and only widening turns mono into stereo") {
    const Signal sound = noise(5000);
    CHECK((streamed({EchoSettings{50}}, {sound}) == Channels{Desk{{EchoSettings{50}}}.left(sound)}));
    CHECK((streamed({ChorusSettings{}}, {sound}) == Desk{{ChorusSettings{}}}.play({sound, sound})));
    const Channels six = only_on(2, sound, 6);
    CHECK((streamed({ReverbSettings{}}, six) == Desk{{ReverbSettings{}}}.play(six)));
    const CompressorSettings boost{.ratio = 1, .makeup{48}};
    CHECK(peak(streamed({boost, boost}, {sound})[0]) == 1024);
}

}  // namespace
}  // namespace mixdown::test
