#include "kernels/delays.h"

#include <algorithm>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/delays.cpp"
#include <hwy/foreach_target.h>

#include "kernels/bounds-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mixdown::kernels::HWY_NAMESPACE {
namespace {

HWY_INLINE FloatVec hermite(FloatVec newest, FloatVec from, FloatVec to, FloatVec oldest, FloatVec t) {
    const Floats d;
    const auto rise = hn::Sub(to, from);
    const auto leaving = hn::Sub(hn::Mul(hn::Sub(to, newest), hn::Set(d, 0.5F)), rise);
    const auto arriving = hn::Sub(hn::Mul(hn::Sub(oldest, from), hn::Set(d, 0.5F)), rise);
    const auto bow = hn::Sub(leaving, hn::Mul(t, hn::Add(leaving, arriving)));
    return hn::Add(from, hn::Mul(t, hn::Add(rise, hn::Mul(hn::Sub(hn::Set(d, 1), t), bow))));
}

/// The line's value `delays` frames before each of the frames from `head`.
HWY_INLINE FloatVec read_between(const float* head, const float* delays) {
    const Floats d;
    const Ints ints;
    const auto whole = hn::ConvertTo(ints, hn::LoadU(d, delays));
    const auto t = hn::Sub(hn::LoadU(d, delays), hn::ConvertTo(d, whole));

    // A slow sweep crosses at most one whole frame in a vector. Then two loads do the work of a gather.
    const auto least = static_cast<std::int32_t>(std::min(delays[0], delays[lanes(d) - 1]));
    const auto nearer = hn::Eq(whole, hn::Set(ints, least));
    if (HWY_LIKELY(hn::AllTrue(ints, hn::Or(nearer, hn::Eq(whole, hn::Set(ints, least + 1)))))) {
        const auto at = [&](Frames age) HWY_ATTR {
            const float* place = head - least - age;
            return hn::IfThenElse(hn::RebindMask(d, nearer), hn::LoadU(d, place), hn::LoadU(d, place - 1));
        };
        return hermite(at(-1), at(0), at(1), at(2), t);
    }
    const auto at = [&](Frames age)
                        HWY_ATTR { return hn::GatherIndex(d, head - age, hn::Sub(hn::Iota(ints, 0), whole)); };
    return hermite(at(-1), at(0), at(1), at(2), t);
}

HWY_INLINE FloatVec fed_back(CombGains gains, const float* feedbacks, Frame i, FloatVec dry, FloatVec wet) {
    const Floats d;
    const auto feedback = HWY_LIKELY(feedbacks == nullptr) ? hn::Set(d, gains.feedback) : hn::LoadU(d, feedbacks + i);
    return flushed(hn::Add(dry, hn::Mul(wet, feedback)));
}

HWY_INLINE FloatVec mixed(CombGains gains, FloatVec dry, FloatVec wet) {
    return hn::Add(hn::Mul(dry, hn::Set(Floats(), gains.dry)), hn::Mul(wet, hn::Set(Floats(), gains.wet)));
}

}  // namespace

void run_comb(CombGains gains, float* line, float* samples, Frames frames, const float* feedbacks) {
    const Floats d;
    for (Frame i = 0; i < frames; i += lanes(d)) {
        const auto dry = hn::LoadU(d, samples + i);
        const auto wet = hn::LoadU(d, line + i);
        store_within(fed_back(gains, feedbacks, i, dry, wet), d, line + i, frames - i);
        store_within(mixed(gains, dry, wet), d, samples + i, frames - i);
    }
}

void run_swept_comb(CombGains gains, SweptLine line, float* samples, float* scratch, Frames frames,
                    const float* feedbacks) {
    const Floats d;
    // Lanes past the stride read frames that are not yet written. The next step works them out again.
    const Frames stride = std::min(lanes(d), line.shortest - 1);
    for (Frame i = 0; i < frames; i += stride) {
        const auto dry = hn::LoadU(d, samples + i);
        const auto wet = read_between(line.head + i, line.delays + i);
        hn::StoreU(bounded(d, fed_back(gains, feedbacks, i, dry, wet)), d, line.head + i);
        hn::StoreU(mixed(gains, dry, wet), d, scratch + i);
    }
    std::copy_n(scratch, frames, samples);
}

// The phase has 64 bits at fixed places on the timeline, so that it never drifts, and 32 from there.
void fill_lfo(const Lfo& lfo, FrameRange frames, float* values) {
    const Floats d;
    const Words words;
    constexpr Frames kSpacing = 256;
    constexpr auto kHalfPi = std::numbers::pi_v<float> / 2;
    const auto step = static_cast<std::uint64_t>(lfo.turns_per_frame * 0x1p64);
    const auto short_step = static_cast<std::uint32_t>((step + (1U << 31)) >> 32);
    const auto lane_phases = hn::Mul(hn::Iota(words, 0), hn::Set(words, short_step));
    const auto crossing = hn::Set(d, lfo.duty * 0x1p31F);
    const auto steepness = hn::Set(d, kHalfPi * 0x1p-31F / lfo.edge);
    const float middle = lfo.middle;
    const float swing = lfo.swing;
    for (Frame anchor = frames.begin - frames.begin % kSpacing; anchor < frames.end; anchor += kSpacing) {
        const std::uint64_t anchored = step * anchor + static_cast<std::uint64_t>(lfo.phase * 0x1p64);
        const FrameRange part = frames.within({anchor, anchor + kSpacing});
        for (Frame frame = part.begin; frame < part.end; frame += lanes(d)) {
            const auto first = static_cast<std::uint32_t>((anchored >> 32) + short_step * (frame - anchor));
            const auto phase = hn::BitCast(Ints(), hn::Add(hn::Set(words, first), lane_phases));
            const auto angle =
                within(d, hn::Mul(hn::Sub(crossing, hn::Abs(hn::ConvertTo(d, phase))), steepness), kHalfPi);
            const auto series = horner(d, hn::Mul(angle, angle), 1.0F, -1.0F / 6, 1.0F / 120, -1.0F / 5040,
                                       1.0F / 362'880, -1.0F / 39'916'800);
            hn::StoreU(horner(d, hn::Mul(angle, series), middle, swing), d, values + (frame - frames.begin));
        }
    }
}

}  // namespace mixdown::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixdown::kernels {

HWY_EXPORT(run_comb);
HWY_EXPORT(run_swept_comb);
HWY_EXPORT(fill_lfo);

void run_comb(CombGains gains, float* line, float* samples, Frames frames, const float* feedbacks) {
    HWY_DYNAMIC_DISPATCH(run_comb)(gains, line, samples, frames, feedbacks);
}
void run_swept_comb(CombGains gains, SweptLine line, float* samples, float* scratch, Frames frames,
                    const float* feedbacks) {
    HWY_DYNAMIC_DISPATCH(run_swept_comb)(gains, line, samples, scratch, frames, feedbacks);
}
void fill_lfo(const Lfo& lfo, FrameRange frames, float* values) { HWY_DYNAMIC_DISPATCH(fill_lfo)(lfo, frames, values); }

}  // namespace mixdown::kernels
#endif
