// Those of a voice's fields that say how its clip is prepared, whatever its file is.
#pragma once

#include "audio/clips/library.h"
#include "dsp/stretch.h"
#include "scene/compile/trim.h"
#include "scene/time/context.h"

namespace mixdown::scene {

struct ClipFields {
    audio::Selection selection;
    std::optional<TrimSettings> trim;
    double tempo = 1;
    double slowest = 1;  ///< This and the next bound the tempo of a `fit`.
    double fastest = 1.5;
    std::optional<dsp::StretchMethod> method;
    double transpose = 1;
    std::optional<double> loudness;
};

ClipFields read_clip_fields(const Context& context, const Object& voice);

}  // namespace mixdown::scene
