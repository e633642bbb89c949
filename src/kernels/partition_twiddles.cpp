#include "kernels/partition_twiddles.h"

#include "base/assert.h"
#include "base/math.h"

namespace mixdown::kernels {
namespace {

/// Value `n` of the pass that splits a modulus whose constant lies at `turns`.
float pass_twiddle(double turns, Frame n) {
    const Frame power = n / 2 + 1;
    const double angle = turns / 4 * static_cast<double>(power);
    return static_cast<float>(n % 2 == 0 ? math::cos_turns(angle) : math::sin_turns(angle));
}

double quarter_turns(double turns, Frame quarter) { return (turns + static_cast<double>(quarter)) / 4; }

/// In the order of their use. Each pass has a whole row, which keeps the rows aligned.
void append_twiddles(std::vector<float>& table, Frames size, double turns) {
    for (Frame n = 0; n < kChunkRow; ++n) table.push_back(n < kPassTwiddles ? pass_twiddle(turns, n) : 0);
    if (size > kChunkBins) {
        for (Frame k = 0; k < 4; ++k) append_twiddles(table, size / 4, quarter_turns(turns, k));
        return;
    }
    for (Frame n = 0; n < 2 * kPassTwiddles; ++n) {
        for (Frame lane = 0; lane < kChunkRow; ++lane) {
            const double outer = quarter_turns(turns, lane / 4);
            table.push_back(n < kPassTwiddles ? pass_twiddle(outer, n)
                                              : pass_twiddle(quarter_turns(outer, lane % 4), n - kPassTwiddles));
        }
    }
}

}  // namespace

std::vector<float> partition_twiddles(Frames points) {
    MIXDOWN_EXPECTS(points >= kChunkBins);
    std::vector<float> table;
    append_twiddles(table, points, 0.25);
    return table;
}

}  // namespace mixdown::kernels
