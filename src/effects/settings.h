// What each effect is asked to do, with the format's defaults.
#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "base/units.h"

namespace mixdown::effects {

struct EchoSettings {
    Frames time = 0;  ///< At the rate that the effect runs at; at least 1.
    double feedback = 0.4;
    double mix = 0.5;
    bool operator==(const EchoSettings&) const = default;
};

struct ReverbSettings {
    Seconds decay{2.2};    ///< RT60 at 500 Hz.
    double damping = 0.5;  ///< 0..1: how much sooner the highs die away.
    Seconds predelay{0.02};
    double size = 1;  ///< The scale of the room's delays; only a preset sets it.
    double width = 1;
    double mix = 0.3;
    bool operator==(const ReverbSettings&) const = default;
};

struct DistortionSettings {
    enum class Shape : std::uint8_t { soft, hard };
    Decibels drive{12};
    Shape shape = Shape::soft;
    double mix = 1;
    bool operator==(const DistortionSettings&) const = default;
};

struct CompressorSettings {
    Decibels threshold{-18};
    double ratio = 4;
    Seconds attack{0.01};
    Seconds release{0.1};
    Decibels knee{0};
    Decibels makeup{0};
    bool operator==(const CompressorSettings&) const = default;
};

struct EqBand {
    enum class Shape : std::uint8_t { bell, low_shelf, high_shelf, lowpass, highpass, bandpass, notch };
    Shape shape = Shape::bell;
    Hertz frequency{1000};
    Decibels gain{0};
    double q = 0.7071067811865476;
    bool operator==(const EqBand&) const = default;
};

struct EqSettings {
    std::vector<EqBand> bands;
    bool operator==(const EqSettings&) const = default;
};

struct ChorusSettings {
    Hertz speed{0.8};
    double depth = 0.5;
    double mix = 0.5;
    bool operator==(const ChorusSettings&) const = default;
};

struct FlangerSettings {
    Hertz speed{0.8};
    double depth = 0.5;
    double feedback = 0.4;
    double mix = 0.5;
    bool operator==(const FlangerSettings&) const = default;
};

struct TremoloSettings {
    Hertz speed{5};
    double depth = 0.5;
    double duty = 0.5;
    bool operator==(const TremoloSettings&) const = default;
};

using EffectSettings = std::variant<EchoSettings, ReverbSettings, DistortionSettings, CompressorSettings, EqSettings,
                                    ChorusSettings, FlangerSettings, TremoloSettings>;

/// Enabled effects, in the order in which they run.
using EffectList = std::vector<EffectSettings>;

struct LimiterSettings {
    Decibels ceiling{-1};
    Seconds lookahead{0.005};
    Seconds release{0.1};
};

}  // namespace mixdown::effects
