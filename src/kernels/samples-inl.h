// Vector loads for each layout of samples. Compiled once for each target.
#if defined(MIXDOWN_KERNELS_SAMPLES) == defined(HWY_TARGET_TOGGLE)
#ifdef MIXDOWN_KERNELS_SAMPLES
#undef MIXDOWN_KERNELS_SAMPLES
#else
#define MIXDOWN_KERNELS_SAMPLES
#endif

#include "kernels/lanes-inl.h"
#include "kernels/samples.h"

HWY_BEFORE_NAMESPACE();
namespace mixdown::kernels::HWY_NAMESPACE {

template <SampleLayout Kind>
struct Format {
    static constexpr bool kStereo = Kind == SampleLayout::s16_stereo || Kind == SampleLayout::f32_stereo;
    /// What a loaded 1 stands for. It is a power of two, so it can go into a gain without changing a bit.
    static constexpr float kUnit = Kind == SampleLayout::s16_mono || Kind == SampleLayout::s16_stereo ? 0x1p-15F : 1.0F;

    static HWY_INLINE FloatVec left(const Samples& samples, Frame i) {
        if constexpr (Kind == SampleLayout::s16_mono) {
            const auto* from = static_cast<const std::int16_t*>(samples.left) + i;
            return hn::ConvertTo(Floats(), hn::PromoteTo(Ints(), hn::LoadU(hn::Rebind<std::int16_t, Floats>(), from)));
        } else if constexpr (Kind == SampleLayout::s16_stereo) {
            return hn::ConvertTo(Floats(), hn::ShiftRight<16>(hn::ShiftLeft<16>(pairs(samples, i))));
        } else {
            return hn::LoadU(Floats(), static_cast<const float*>(samples.left) + i);
        }
    }

    static HWY_INLINE FloatVec right(const Samples& samples, Frame i) {
        if constexpr (Kind == SampleLayout::s16_stereo) {
            return hn::ConvertTo(Floats(), hn::ShiftRight<16>(pairs(samples, i)));
        } else if constexpr (Kind == SampleLayout::f32_stereo) {
            return hn::LoadU(Floats(), static_cast<const float*>(samples.right) + i);
        } else {
            return left(samples, i);
        }
    }

private:
    /// A little-endian frame in each lane, so that shifts part the channels and no shuffle is needed.
    static HWY_INLINE IntVec pairs(const Samples& samples, Frame i) {
        return hn::LoadU(Ints(), static_cast<const std::int32_t*>(samples.left) + i);
    }
};

/// Calls `body` with the Format for `layout`.
template <typename Body>
HWY_INLINE void with_layout(SampleLayout layout, const Body& body) {
    switch (layout) {
        case SampleLayout::s16_mono: return body(Format<SampleLayout::s16_mono>());
        case SampleLayout::s16_stereo: return body(Format<SampleLayout::s16_stereo>());
        case SampleLayout::f32_mono: return body(Format<SampleLayout::f32_mono>());
        case SampleLayout::f32_stereo: return body(Format<SampleLayout::f32_stereo>());
    }
}

}  // namespace mixdown::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
