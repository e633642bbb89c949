// The FFT against the sum that defines it, and against the scalar target's bits.
#include "dsp/fft.h"

#include <complex>
#include <numbers>

#include "base/random.h"
#include "support/catch.h"
#include "support/signals.h"

namespace mixdown::dsp {

TEST_CASE("the FFT is the Fourier sum, inverts, and has the same bits on every target") {
    const Frames size = Frames{1} << GENERATE(5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17);
    CAPTURE(size);
    test::Signal samples(size);
    for (Frame i = 0; i < size; ++i) samples[i] = static_cast<float>(RandomKey{1}.with(i).bipolar());
    RealFft fft(size);
    const Frames bins = fft.bins();

    std::vector<test::Signal> spectra;
    std::vector<test::Signal> returned;
    test::on_every_target([&] {
        test::Signal& spectrum = spectra.emplace_back(2 * bins);
        fft.forward(samples.data(), {spectrum.data(), &spectrum[bins]});
        fft.inverse({spectrum.data(), &spectrum[bins]}, returned.emplace_back(size).data());
    });
    for (const test::Signal& spectrum : spectra) CHECK(test::same_bits(spectrum, spectra.back()));
    for (const test::Signal& signal : returned) CHECK(test::same_bits(signal, returned.back()));
    CHECK(test::largest_error(returned[0], [&](double i) { return samples[static_cast<Frame>(i)]; }) < 1e-6);

    for (const Frame k : {Frame{0}, Frame{1}, size / 7, size / 4, size / 3, size / 2 - 1, size / 2}) {
        std::complex<double> sum;
        for (Frame i = 0; i < size; ++i) {
            const double turns = static_cast<double>(k * i % size) / static_cast<double>(size);
            sum += std::polar(1.0, -2 * std::numbers::pi * turns) * double{samples[i]};
        }
        CHECK(std::abs(sum - std::complex<double>(spectra[0][k], spectra[0][bins + k])) < 1e-6 * std::sqrt(size));
    }
}

}  // namespace mixdown::dsp
