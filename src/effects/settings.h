// The list of all effects. effect.h says what each of them provides.
#pragma once

#include <variant>
#include <vector>

#include "effects/chorus.h"
#include "effects/compressor.h"
#include "effects/convolution.h"
#include "effects/deesser.h"
#include "effects/denoise.h"
#include "effects/distortion.h"
#include "effects/echo.h"
#include "effects/eq.h"
#include "effects/flanger.h"
#include "effects/gate.h"
#include "effects/leveler.h"
#include "effects/pitch_shift.h"
#include "effects/reverb.h"
#include "effects/tremolo.h"

namespace mixdown::effects {

// clang-format off
/// In the order in which messages and the schema list them.
using EffectSettings = std::variant<
    EchoSettings,
    ReverbSettings,
    DistortionSettings,
    CompressorSettings,
    EqSettings,
    ChorusSettings,
    FlangerSettings,
    TremoloSettings,
    PitchShiftSettings,
    GateSettings,
    DeesserSettings,
    DenoiseSettings,
    ConvolutionSettings,
    LevelerSettings>;
// clang-format on

/// Enabled effects, in the order in which they run.
using EffectList = std::vector<EffectSettings>;

/// Every effect with its defaults, in the order of EffectSettings.
EffectList default_effects();

Descriptor descriptor_of(EffectSettings& settings);

}  // namespace mixdown::effects
