// Playing a scene on a device.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "base/function_ref.h"
#include "jobs/deliver/sound_format.h"
#include "jobs/load/request.h"
#include "live/device.h"
#include "render/audition.h"

namespace mixdown::jobs {

struct LiveRequest {
    live::DeviceRequest device;  ///< Its rate and channels will be the scene's.
    double volume = 1;
    Path control;  ///< Where further events come from.
    Path record;   ///< For a scene that replays the session.
    Path mix;      ///< For what was played.
    SoundFormat format;
    render::AuditionRequest audition;
};

struct LiveStatus {
    SampleRate rate;
    Frame heard = 0;
    std::optional<Frame> end;      ///< If it is known.
    std::array<float, 2> peaks{};  ///< Since the last status.
    std::int64_t underruns = 0;
};

struct LiveResult {
    struct StreamTotals {
        std::string source;
        audio::StreamCounters counters;
    };

    SampleRate rate;
    Frames played = 0;
    std::int64_t underruns = 0;
    std::vector<StreamTotals> streams;
};

/// Told the status about 25 times a second. Once it returns false, the sound fades out and the session ends as usual.
using LiveObserver = FunctionRef<bool(const LiveStatus&)>;

/// Throws InputError and OutputError.
LiveResult play_live(Request request, const LiveRequest& live, LiveObserver observe);

}  // namespace mixdown::jobs
