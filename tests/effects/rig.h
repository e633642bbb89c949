// Plays test sounds through effects, filters and meters.
#pragma once

#include <functional>
#include <span>

#include "base/buffer.h"
#include "effects/settings.h"
#include "mastering/mastering.h"
#include "support/signals.h"

namespace mixdown::test {

struct Stereo {
    Signal left;
    Signal right = left;

    [[nodiscard]] Frames frames() const { return static_cast<Frames>(left.size()); }
    /// With `next` after it.
    [[nodiscard]] Stereo then(const Stereo& next) const;
    [[nodiscard]] Stereo then_silence(Frames count) const { return then({Signal(count)}); }
    [[nodiscard]] Stereo times(double gain) const;
};

bool same_sound(const Stereo& a, const Stereo& b);
/// No NaN and no infinity.
bool is_finite(const Stereo& sound);

inline std::span<const float> part(const Signal& signal, Frame begin, Frame end) {
    return std::span(signal).subspan(begin, end - begin);
}

Signal generate(Frames frames, const std::function<double(double frame)>& value);
/// A sample of 1, and then silence.
Stereo click(Frames frames);
Stereo stereo_noise(Frames frames, std::uint64_t seed = 1, double gain = 0.25);
/// Decaying hits of uneven size over a quiet bass note: peaky, as drums are.
Stereo drums(Frames frames, int rate = kRate);

/// Noise that falls by 40 dB.
std::shared_ptr<const effects::ImpulseResponse> noise_response(int channels, Frames frames);

/// Seed 0 cuts blocks of 2,048 frames, and any other seed blocks of random lengths from 1 to 4,096.
struct Cuts {
    std::uint64_t seed = 0;
};

using Process = std::function<void(StereoBlock, Frame first)>;

Stereo play(const Stereo& sound, const Process& process, Cuts cuts = {});
Stereo through(const effects::EffectSettings& effect, const Stereo& sound, int rate = kRate);
/// With the latency taken out.
Stereo mastered(const mastering::MasteringSettings& settings, const Stereo& sound, int rate = kRate, Cuts cuts = {});

}  // namespace mixdown::test
