#include "effects/gauges.h"

#include <ebur128.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <numbers>
#include <numeric>
#include <stdexcept>
#include <string>

#include "support/scratch_folder.h"

namespace mixdown::test {
namespace {

using effects::EqBand;

/// b0, b1, b2, a0, a1, a2.
std::array<long double, 6> biquad_terms(const EqBand& band, int rate) {
    const long double angle = 2 * std::numbers::pi_v<long double> * band.frequency.value / rate;
    const long double c = std::cos(angle);
    const long double alpha = std::sin(angle) / (2 * band.q);
    const long double a = std::pow(10.0L, band.gain.value / 40);
    const auto shelf = [&, slope = 2 * std::sqrt(a) * alpha](long double sign) -> std::array<long double, 6> {
        const long double top = a + 1 - sign * (a - 1) * c;
        const long double bottom = a + 1 + sign * (a - 1) * c;
        return {a * (top + slope), 2 * a * (sign * (a - 1) - (a + 1) * c), a * (top - slope),
                bottom + slope,    -2 * (sign * (a - 1) + (a + 1) * c),    bottom - slope};
    };
    switch (band.shape) {
        case EqBand::Shape::bell: return {1 + alpha * a, -2 * c, 1 - alpha * a, 1 + alpha / a, -2 * c, 1 - alpha / a};
        case EqBand::Shape::low_shelf: return shelf(1);
        case EqBand::Shape::high_shelf: return shelf(-1);
        case EqBand::Shape::lowpass: return {(1 - c) / 2, 1 - c, (1 - c) / 2, 1 + alpha, -2 * c, 1 - alpha};
        case EqBand::Shape::highpass: return {(1 + c) / 2, -1 - c, (1 + c) / 2, 1 + alpha, -2 * c, 1 - alpha};
        case EqBand::Shape::bandpass: return {alpha, 0, -alpha, 1 + alpha, -2 * c, 1 - alpha};
        case EqBand::Shape::notch: break;
    }
    return {1, -2 * c, 1, 1 + alpha, -2 * c, 1 - alpha};
}

double inner(std::span<const float> a, std::span<const float> b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

}  // namespace

double decibels(double gain) { return 20 * std::log10(gain); }

Signal biquad(const EqBand& band, const Signal& signal, int rate) {
    const auto [b0, b1, b2, a0, a1, a2] = biquad_terms(band, rate);
    Signal out;
    std::array<long double, 2> memory{};
    for (const float x : signal) {
        const long double y = (b0 * x + memory[0]) / a0;
        memory = {b1 * x - a1 * y + memory[1], b2 * x - a2 * y};
        out.push_back(static_cast<float>(y));
    }
    return out;
}

void add_convolution(const Signal& input, const Signal& taps, std::vector<double>& sum) {
    for (std::size_t i = 0; i < input.size(); ++i) {
        const double sample = input[i];
        for (std::size_t k = 0; sample != 0 && k < taps.size() && i + k < sum.size(); ++k)
            sum[i + k] += sample * taps[k];
    }
}

double error_db(const Signal& signal, const Signal& expected) {
    Signal difference(signal.size());
    std::transform(signal.begin(), signal.end(), expected.begin(), difference.begin(), std::minus());
    return rms_db(difference) - rms_db(expected);
}

double decay_seconds(const Stereo& response, double hz, int rate) {
    const EqBand octave{EqBand::Shape::bandpass, {hz}, {}, std::numbers::sqrt2};
    std::vector<double> to_come(response.left.size());
    for (const Signal* side : {&response.left, &response.right}) {
        const Signal band = biquad(octave, biquad(octave, biquad(octave, *side, rate), rate), rate);
        double energy = 0;
        for (std::size_t i = band.size(); i-- > 0;) to_come[i] += energy += static_cast<double>(band[i]) * band[i];
    }
    const auto crossing = [&](double db) {
        return std::lower_bound(to_come.begin(), to_come.end(), to_come[0] * std::pow(10, db / 10), std::greater());
    };
    return 2 * static_cast<double>(crossing(-35) - crossing(-5)) / rate;
}

double echo_density(std::span<const float> window) {
    const double rms = std::pow(10, rms_db(window) / 20);
    const auto beyond = std::count_if(window.begin(), window.end(), [&](float x) { return std::abs(x) > rms; });
    return static_cast<double>(beyond) / static_cast<double>(window.size()) / std::erfc(1 / std::numbers::sqrt2);
}

double correlation(std::span<const float> a, std::span<const float> b) {
    return inner(a, b) / std::sqrt(inner(a, a) * inner(b, b));
}

double strongest_line_db(std::span<const float> signal, std::size_t size) {
    constexpr std::size_t kEitherSide = 30;
    const std::vector<double> power = power_spectrum(signal, size);
    double strongest = 0;
    for (std::size_t bin = 200 * size / kRate; bin < 4000 * size / kRate; ++bin) {
        const double around = std::accumulate(&power[bin - kEitherSide], &power[bin + kEitherSide], 0.0);
        strongest = std::max(strongest, power[bin] * 2 * kEitherSide / around);
    }
    return 10 * std::log10(strongest);
}

double stray_power_db(std::span<const float> signal, const std::function<bool(int)>& wanted, int last_bin) {
    const std::vector<double> power = power_spectrum(signal, signal.size());
    double accepted = 0;
    double rejected = 0;
    for (int bin = 0; bin <= last_bin; ++bin) (wanted(bin) ? accepted : rejected) += power[bin];
    return 10 * std::log10(rejected / accepted);
}

Reading read_by_libebur128(const Stereo& sound, int rate, int channels) {
    ebur128_state* meter = ebur128_init(channels, rate, EBUR128_MODE_I | EBUR128_MODE_LRA | EBUR128_MODE_TRUE_PEAK);
    const Signal samples = channels == 2 ? interleave(sound.left, sound.right) : sound.left;
    ebur128_add_frames_float(meter, samples.data(), sound.left.size());
    Reading reading;
    ebur128_loudness_global(meter, &reading.lufs);
    ebur128_loudness_range(meter, &reading.range);
    std::array<double, 2> peaks{};
    for (int side = 0; side < channels; ++side) ebur128_true_peak(meter, side, &peaks[side]);
    reading.true_peak_db = decibels(std::max(peaks[0], peaks[1]));
    ebur128_destroy(&meter);
    return reading;
}

double true_peak_by_ffmpeg(const Stereo& sound, int rate) {
    const ScratchFolder folder;
    folder.write_wav("in.wav", interleave(sound.left, sound.right), 2, rate);
    const std::string command = "cd '" + folder.path().string() +
                                "' && ffmpeg -v error -nostdin -i in.wav"
                                " -af ebur128=peak=true:metadata=1,ametadata=print:file=log -f null -";
    // NOLINTNEXTLINE(bugprone-command-processor): the test wrote the command
    if (std::system(command.c_str()) != 0) throw std::runtime_error("ffmpeg could not measure the sound");
    const std::string log = folder.read("log");
    const auto last = [&](const std::string& key) { return std::stod(log.substr(log.rfind(key) + key.size())); };
    return decibels(std::max(last("true_peaks_ch0="), last("true_peaks_ch1=")));
}

}  // namespace mixdown::test
