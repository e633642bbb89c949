// Vectors of complex numbers. Like Highway's own headers, it is compiled once for each target.
//
// The parts travel as separate values, because a scalable vector cannot be a member of a struct.
#if defined(MIXDOWN_KERNELS_COMPLEX) == defined(HWY_TARGET_TOGGLE)
#ifdef MIXDOWN_KERNELS_COMPLEX
#undef MIXDOWN_KERNELS_COMPLEX
#else
#define MIXDOWN_KERNELS_COMPLEX
#endif

#include "kernels/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mixdown::kernels::HWY_NAMESPACE {

/// Multiplies (real, imaginary) by (by_real, by_imaginary).
template <class V>
HWY_INLINE void multiply_complex(V& real, V& imaginary, V by_real, V by_imaginary) {
    const V product = hn::Sub(hn::Mul(real, by_real), hn::Mul(imaginary, by_imaginary));
    imaginary = hn::Add(hn::Mul(real, by_imaginary), hn::Mul(imaginary, by_real));
    real = product;
}

template <class V>
HWY_INLINE V squared_size(V real, V imaginary) {
    return hn::Add(hn::Mul(real, real), hn::Mul(imaginary, imaginary));
}

}  // namespace mixdown::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
