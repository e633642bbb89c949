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

/// The line's value `delays` frames before each of the frames from `head`.
HWY_INLINE FloatVec read_between(const float* head, FloatVec delays) {
    const Floats d;
    const auto whole = hn::ConvertTo(Ints(), delays);
    const auto t = hn::Sub(delays, hn::ConvertTo(d, whole));
    const auto places = hn::Sub(hn::Iota(Ints(), 0), whole);
    const auto newest = hn::GatherIndex(d, head + 1, places);
    const auto from = hn::GatherIndex(d, head, places);
    const auto to = hn::GatherIndex(d, head - 1, places);
    const auto oldest = hn::GatherIndex(d, head - 2, places);

    const auto rise = hn::Sub(to, from);
    const auto leaving = hn::Sub(hn::Mul(hn::Sub(to, newest), hn::Set(d, 0.5F)), rise);
    const auto arriving = hn::Sub(hn::Mul(hn::Sub(oldest, from), hn::Set(d, 0.5F)), rise);
    const auto bow = hn::Sub(leaving, hn::Mul(t, hn::Add(leaving, arriving)));
    return hn::Add(from, hn::Mul(t, hn::Add(rise, hn::Mul(hn::Sub(hn::Set(d, 1), t), bow))));
}

HWY_INLINE FloatVec fed_back(CombGains gains, FloatVec dry, FloatVec wet) {
    return flushed(hn::Add(dry, hn::Mul(wet, hn::Set(Floats(), gains.feedback))));
}

HWY_INLINE FloatVec mixed(CombGains gains, FloatVec dry, FloatVec wet) {
    return hn::Add(hn::Mul(dry, hn::Set(Floats(), gains.dry)), hn::Mul(wet, hn::Set(Floats(), gains.wet)));
}

}  // namespace

void run_comb(CombGains gains, float* line, float* samples, Frames frames) {
    const Floats d;
    for (Frame i = 0; i < frames; i += lanes(d)) {
        const auto dry = hn::LoadU(d, samples + i);
        const auto wet = hn::LoadU(d, line + i);
        store_within(fed_back(gains, dry, wet), d, line + i, frames - i);
        store_within(mixed(gains, dry, wet), d, samples + i, frames - i);
    }
}

void run_swept_comb(CombGains gains, SweptLine line, float* samples, float* scratch, Frames frames) {
    const Floats d;
    // Lanes past the stride read frames that are not yet written. The next step works them out again.
    const Frames stride = std::min(lanes(d), line.shortest - 1);
    for (Frame i = 0; i < frames; i += stride) {
        const auto dry = hn::LoadU(d, samples + i);
        const auto wet = read_between(line.head + i, hn::LoadU(d, line.delays + i));
        hn::StoreU(bounded(d, fed_back(gains, dry, wet)), d, line.head + i);
        hn::StoreU(mixed(gains, dry, wet), d, scratch + i);
    }
    std::copy_n(scratch, frames, samples);
}

void fill_lfo(const Lfo& lfo, FrameRange frames, float* values) {
    const Doubles d;
    const auto rounder = hn::Set(d, 0x1.8p52);
    const auto crossing = hn::Set(d, lfo.duty / 2.0);
    const auto steepness = hn::Set(d, std::numbers::pi / lfo.edge);
    for (Frame i = 0; i < frames.size(); i += lanes(d)) {
        const auto turns =
            horner(d, hn::Iota(d, static_cast<double>(frames.begin + i)), lfo.phase, lfo.turns_per_frame);
        const auto from_crest = hn::Abs(hn::Sub(turns, hn::Sub(hn::Add(turns, rounder), rounder)));
        const auto angle = within(d, hn::Mul(hn::Sub(crossing, from_crest), steepness), std::numbers::pi / 2);
        const auto series =
            horner(d, hn::Mul(angle, angle), 1.0, -1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362'880, -1.0 / 39'916'800);
        const auto value = horner(d, hn::Mul(angle, series), double{lfo.middle}, double{lfo.swing});
        const hn::Rebind<float, Doubles> narrow;
        hn::StoreU(hn::DemoteTo(narrow, value), narrow, values + i);
    }
}

}  // namespace mixdown::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixdown::kernels {

HWY_EXPORT(run_comb);
HWY_EXPORT(run_swept_comb);
HWY_EXPORT(fill_lfo);

void run_comb(CombGains gains, float* line, float* samples, Frames frames) {
    HWY_DYNAMIC_DISPATCH(run_comb)(gains, line, samples, frames);
}
void run_swept_comb(CombGains gains, SweptLine line, float* samples, float* scratch, Frames frames) {
    HWY_DYNAMIC_DISPATCH(run_swept_comb)(gains, line, samples, scratch, frames);
}
void fill_lfo(const Lfo& lfo, FrameRange frames, float* values) { HWY_DYNAMIC_DISPATCH(fill_lfo)(lfo, frames, values); }

}  // namespace mixdown::kernels
#endif
