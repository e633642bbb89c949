#include "dsp/fft.h"

#include <array>
#include <bit>
#include <mutex>

#include "base/assert.h"

namespace mixdown::dsp {
namespace {

/// The tables that kernels::FftPlan describes.
struct FftTables {
    Spectrum twiddles;
    Spectrum untangling;
};

/// Appends e^(-2 pi i index / period).
void append_root(kernels::Bins& to, Frame index, Frames period) {
    const double turns = static_cast<double>(index) / static_cast<double>(period);
    *to.real = static_cast<float>(math::cos_turns(turns));
    *to.imaginary = static_cast<float>(-math::sin_turns(turns));
    to = to.from(1);
}

FftTables make_fft_tables(Frames points) {
    FftTables tables{Spectrum(2 * points), Spectrum(points / 2)};
    kernels::Bins next = tables.twiddles.bins();
    for (Frames stride = 1; stride < points / 4; stride *= 4) {
        const Frames step = stride < kernels::kFftWideStride ? 1 : stride;
        for (int power = 1; power <= 3; ++power) {
            for (Frame i = 0; i < points / 4; i += step) append_root(next, power * (i - i % stride), points);
        }
    }
    next = tables.untangling.bins();
    for (Frame k = 0; k < points / 2; ++k) append_root(next, k, 2 * points);
    return tables;
}

const FftTables& fft_tables(Frames points) {
    constexpr auto kSizes = std::bit_width(std::uint64_t{RealFft::kLargest});
    static std::array<FftTables, kSizes> tables;
    static std::array<std::once_flag, kSizes> built;
    const int index = std::countr_zero(static_cast<std::uint64_t>(points));
    std::call_once(built[index], [&] { tables[index] = make_fft_tables(points); });
    return tables[index];
}

}  // namespace

RealFft::RealFft(Frames size) : work_(size / 2 + 1), spare_(size / 2 + 1) {
    MIXDOWN_EXPECTS(size >= kSmallest && size <= kLargest && std::has_single_bit(static_cast<std::uint64_t>(size)));
    const FftTables& tables = fft_tables(size / 2);
    plan_ = {size / 2, tables.twiddles.bins(), tables.untangling.bins(), work_.bins(), spare_.bins()};
}

}  // namespace mixdown::dsp
