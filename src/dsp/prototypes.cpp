#include "dsp/prototypes.h"

#include <array>
#include <utility>

#include "base/math.h"

namespace mixdown::dsp {
namespace {

constexpr std::array kConversionTerms{
    1.0,           1.99988788,     2.000116306,     1.999885642,      2.000110299,      1.999895696, 2.000097334,
    1.999910471,   2.000081088,    1.999927751,     2.00006327,       1.999945669,      2.000045787, 1.999961408,
    2.000033322,   1.999969904,    2.000031208,     1.999962169,      2.000054924,      1.999908233, 2.000358518,
    1.999288009,   2.000861899,    1.998924562,     2.002083336,      1.899995158,      1.347420714, 0.544552555,
    0.09425638277, 0.003592094116, 8.898310212e-07, -1.113104002e-06, -4.142954244e-06, 5.045844e-06};
constexpr std::array kPitchDownTerms{
    1.0,         2.014139788,  2.057731011,    2.132078398,     2.241593923,    2.390899967,      2.588532017,
    2.844747922, 3.174965931,  3.600234747,    4.148998956,     4.821921855,    5.020073389,      3.590095233,
    1.334434391, 0.1740065801, 0.001289574897, 8.301753094e-06, 0.000141513431, -0.0001782327403, 0.000193855178};
constexpr std::array kPitchUpTerms{
    1.0,         2.013807444, 2.054849028,  2.126391821,     2.230027294,    2.372397801,     2.558784338,
    2.800704473, 3.109888162, 3.506294589,  4.014604403,     4.669973181,    5.504558194,     5.956669848,
    4.513347738, 1.774498085, 0.2357550241, 0.0004106026978, 2.26102823e-05, 0.0003280555515, -0.0003608900334};

}  // namespace

constinit const Prototype kConversion{54, kConversionTerms};
constinit const Prototype kPitchDown{44, kPitchDownTerms};
constinit const Prototype kPitchUp{45, kPitchUpTerms};

// Clenshaw's recurrence.
double Prototype::operator()(double time) const {
    if (2 * time >= width) return 0;
    const double cosine = math::cos_turns(time / width);
    double next = 0;
    double after = 0;
    for (std::size_t k = terms.size() - 1; k > 0; --k)
        after = std::exchange(next, terms[k] + 2 * cosine * next - after);
    return (terms[0] + cosine * next - after) / width;
}

}  // namespace mixdown::dsp
