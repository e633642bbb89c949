#include "audio/prepare/fit.h"

#include <algorithm>

namespace mixdown::audio {

Frames frames_at_pitch(Frames frames, double pitch) {
    const std::int64_t step = math::ceil(pitch * 0x1p32);
    return static_cast<Frames>(((Int128{frames} << 32) + step - 1) / step);
}

FitAnswer solve_fit(const FitQuestion& question) {
    const auto& [slot, part, lead, clip_rate, mixer_rate] = question;
    const double slowest = slot.slowest;
    const double fastest = slot.fastest;
    const double to_timeline = static_cast<double>(mixer_rate.hz) / clip_rate.hz / slot.pitch;
    const double needed = static_cast<double>(part - (slot.after_sync ? lead : 0)) * to_timeline;
    const double easiest = std::clamp(1.0, slowest, fastest);
    const Frames unhurried = math::nearest(needed / easiest);
    if (needed <= 0 || (unhurried > slot.frames && unhurried <= slot.frames + slot.spare)) return {easiest};
    const Frames frames = slot.frames + (unhurried > slot.frames ? slot.spare : 0);
    const auto room = static_cast<double>(frames);
    if (const Frames overrun = math::nearest(needed / fastest - room); overrun > 0 || room <= 0)
        return {fastest, overrun};
    if (math::nearest(needed / slowest) < frames) return {slowest};

    const double tempo = std::clamp(needed / room, slowest, fastest);
    FitAnswer::Exact exact{.lead = math::nearest(static_cast<double>(lead) * to_timeline / tempo)};
    exact.frames = frames + (slot.after_sync ? exact.lead : 0);
    // The longest view that is over by then.
    exact.view_frames = static_cast<Frames>(Int128{exact.frames} * math::ceil(slot.pitch * 0x1p32) >> 32);
    exact.clip_frames =
        tempo == 1
            ? part
            : std::max<Frames>(math::nearest(static_cast<double>(exact.view_frames) * clip_rate.hz / mixer_rate.hz), 1);
    return {tempo, 0, exact};
}

}  // namespace mixdown::audio
