#include "dsp/noise_floor.h"

#include "dsp/hop_stream.h"
#include "kernels/spectral.h"

namespace mixdown::dsp {

std::vector<Buffer<float>> learn_noise_floor(std::unique_ptr<SoundStream> stream, Frames frames, WindowedFft& analysis) {
    constexpr Frames kWindowsPerLook = 5;
    constexpr Frames kMostLooks = 256;
    const Frames window = std::ssize(analysis.window());
    const Frames span = (kWindowsPerLook + 1) * window / 2;
    const Frames looks = std::clamp<Frames>(frames / span, 1, kMostLooks);
    SlidingInput input(std::move(stream), span);
    Spectrum spectrum(analysis.bins());
    std::vector<std::vector<Buffer<float>>> seen(input.channels());
    for (Frame look = 0; look < looks; ++look) {
        const Frame first = look * frames / looks;
        const AudioBlock samples = input.at({first, first + span});
        for (int channel = 0; channel < input.channels(); ++channel) {
            Buffer<float>& powers = seen[channel].emplace_back(analysis.bins());
            for (Frame i = 0; i < kWindowsPerLook; ++i) {
                analysis.analyse(samples.planes[channel] + i * window / 2, spectrum.bins());
                kernels::add_powers(spectrum.bins(), powers.data(), analysis.bins());
            }
        }
    }
    std::vector<Buffer<float>> floors;
    std::vector<float> values(looks);
    for (const auto& channel : seen) {
        Buffer<float>& floor = floors.emplace_back(analysis.bins());
        for (Frame bin = 0; bin < floor.size(); ++bin) {
            for (Frame look = 0; look < looks; ++look) values[look] = channel[look][bin];
            std::ranges::nth_element(values, values.begin() + looks / 10);
            floor[bin] = std::max(values[looks / 10] * 1.8F / kWindowsPerLook, 1e-24F);
        }
    }
    return floors;
}

}  // namespace mixdown::dsp
