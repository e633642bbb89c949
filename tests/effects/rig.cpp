#include "effects/rig.h"

#include <algorithm>
#include <cmath>

#include "base/random.h"
#include "effects/chain.h"

namespace mixdown::test {

Stereo Stereo::then(const Stereo& next) const {
    Stereo joined = *this;
    joined.left.insert(joined.left.end(), next.left.begin(), next.left.end());
    joined.right.insert(joined.right.end(), next.right.begin(), next.right.end());
    return joined;
}

Stereo Stereo::times(double gain) const {
    Stereo scaled = *this;
    for (Signal* side : {&scaled.left, &scaled.right}) {
        for (float& sample : *side) sample *= static_cast<float>(gain);
    }
    return scaled;
}

bool same_sound(const Stereo& a, const Stereo& b) { return same_bits(a.left, b.left) && same_bits(a.right, b.right); }

bool is_finite(const Stereo& sound) { return std::isfinite(peak(sound.left) + peak(sound.right)); }

Signal generate(Frames frames, const std::function<double(double)>& value) {
    Signal signal(frames);
    for (Frame i = 0; i < frames; ++i) signal[i] = static_cast<float>(value(static_cast<double>(i)));
    return signal;
}

Stereo click(Frames frames) { return Stereo{{1}}.then_silence(frames - 1); }

Stereo stereo_noise(Frames frames, std::uint64_t seed, double gain) {
    return {noise(frames, 2 * seed, gain), noise(frames, 2 * seed + 1, gain)};
}

Stereo drums(Frames frames, int rate) {
    Stereo sound = stereo_noise(frames, 5, 1);
    const Signal bass = sine(82, frames, 0.08, rate);
    const Frames beat = rate * 23 / 100;
    for (Frame i = 0; i < frames; ++i) {
        const double size = 0.1 + 0.6 * RandomKey{9}.with(i / beat).unit();
        const auto level = static_cast<float>(size * std::exp(-40 * static_cast<double>(i % beat) / rate));
        sound.left[i] = level * sound.left[i] + bass[i];
        sound.right[i] = level * sound.right[i] + bass[i];
    }
    return sound;
}

std::shared_ptr<const effects::ImpulseResponse> noise_response(int channels, Frames frames) {
    effects::ImpulseResponse response;
    for (int channel = 0; channel < channels; ++channel) {
        Signal& taps = response.channels.emplace_back(noise(frames, 70 + channel, 0.02 * (1 + channel)));
        for (Frame i = 0; i < frames; ++i)
            taps[i] *= static_cast<float>(std::pow(0.01, static_cast<double>(i) / static_cast<double>(frames)));
    }
    return std::make_shared<const effects::ImpulseResponse>(std::move(response));
}

Stereo play(const Stereo& sound, const Process& process, Cuts cuts) {
    StereoBuffer buffer(sound.frames());
    const StereoBlock whole = buffer.block();
    std::copy(sound.left.begin(), sound.left.end(), whole.left);
    std::copy(sound.right.begin(), sound.right.end(), whole.right);
    for (Frame at = 0; at < whole.frames;) {
        const RandomKey key = RandomKey{cuts.seed}.with(at);
        const Frames wanted = cuts.seed == 0 ? 2048 : 1 + key.below(1U << key.with(1).below(13));
        const Frames count = std::min(wanted, whole.frames - at);
        process(whole.part(at, count), at);
        at += count;
    }
    return {{whole.left, whole.left + whole.frames}, {whole.right, whole.right + whole.frames}};
}

Stereo through(const effects::EffectSettings& effect, const Stereo& sound, int rate) {
    effects::Chain chain({effect}, {rate});
    return play(sound, [&](StereoBlock block, Frame first) { chain.process(block, first); });
}

Stereo mastered(const mastering::MasteringSettings& settings, const Stereo& sound, int rate, Cuts cuts) {
    mastering::Mastering mastering(settings, {rate});
    Stereo out = play(
        sound.then_silence(mastering.latency()),
        [&](StereoBlock block, Frame /*first*/) { mastering.process(AudioBlock::of(block)); }, cuts);
    for (Signal* side : {&out.left, &out.right}) side->erase(side->begin(), side->begin() + mastering.latency());
    return out;
}

}  // namespace mixdown::test
