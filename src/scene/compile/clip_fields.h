// Those of a voice's fields that say how its clip is prepared, whatever its file is.
#pragma once

#include "audio/library/library.h"
#include "audio/prepare/stretch.h"
#include "audio/prepare/trim.h"
#include "scene/time/context.h"

namespace mixdown::scene {

struct ClipFields {
    audio::Selection selection;
    std::optional<audio::TrimSettings> trim;
    double tempo = 1;
    double slowest = 1;  ///< This and the next bound the tempo of a `fit`.
    double fastest = 1.5;
    std::optional<Seconds> max_pause;
    std::optional<Stretcher> stretcher;
    double transpose = 1;
    std::optional<double> loudness;
};

ClipFields read_clip_fields(const Context& context, const Object& voice);

}  // namespace mixdown::scene
