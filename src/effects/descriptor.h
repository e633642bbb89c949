// How an effect describes itself. Reading a scene, its messages and the JSON Schema all follow from this.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "base/accepted.h"
#include "base/units.h"
#include "effects/impulse_response.h"

namespace mixdown::effects {

struct Parameter;

/// A time that is kept in whole frames, at least one, at the rate at which the effect runs.
struct WholeFrames {
    Frames* frames;
    std::int64_t default_milliseconds;
    std::string_view too_short;  ///< The message for a time under one frame.
};

/// One of some words.
struct Choice {
    WordList words;
    std::size_t chosen;
    std::function<void(std::size_t value)> choose;
};

template <typename Enumeration>
Choice choice_of(Enumeration& member, WordList words) {
    return {std::move(words), static_cast<std::size_t>(member),
            [&member](std::size_t value) { member = static_cast<Enumeration>(value); }};
}

/// A list of objects that have parameters of their own.
struct ObjectList {
    std::string_view element;  ///< For messages: "a band".
    /// Adds an element with its defaults. The parameters that it returns are valid until the next call.
    std::function<std::vector<Parameter>()> append;
};

/// A bus whose output the effect follows in place of its own input. It becomes an index into Controls::keys.
struct KeyInput {
    std::optional<std::size_t>* index;
};

/// The path of a sound file, which the effect cannot do without.
struct ResponseFile {
    std::shared_ptr<const ImpulseResponse>* response;
};

/// Where a parameter's value goes, which also gives its kind and its unit. What is there to begin with is the default.
/// The scene layer visits this in two places, effect_form.cpp and effect_list.cpp; neither compiles until it handles
/// a new kind.
using Binding =
    std::variant<bool*, double*, Decibels*, Hertz*, Seconds*, WholeFrames, Choice, ObjectList, KeyInput, ResponseFile>;

/// Whether a value may change while the effect runs and keeps its state.
enum class Mobility : std::uint8_t { fixed, movable };

struct Parameter {
    std::string_view name;
    Binding binding;
    std::string_view description;  ///< Without the default and the full stop, which the schema adds.
    Range range;                   ///< For a number. A time's is in seconds.
    Mobility mobility = Mobility::fixed;
};

enum class Hosts : std::uint8_t { anywhere, voices_only, buses_only };

/// It points into the settings that gave it, and must not outlive them. Its texts are literals.
struct Descriptor {
    std::string_view name;
    std::vector<Parameter> parameters;  ///< They are read in this order, so a preset comes before what it sets.
    Hosts hosts = Hosts::anywhere;
    std::string_view alternative;  ///< What to use where the effect cannot stand, if there is something.
};

inline constexpr Range kFraction{0, 1};
inline constexpr Range kBoostRange{-48, 48};

/// out = (1 - mix) x dry + mix x wet.
inline Parameter mix_parameter(double& mix) { return {"mix", &mix, "The wet share", kFraction, Mobility::movable}; }

/// These two belong to an effect that has a low-frequency oscillator.
inline Parameter speed_parameter(Hertz& speed) { return {"hz", &speed, "The speed of the modulation", {0.01, 100}}; }
inline Parameter depth_parameter(double& depth) {
    return {"depth", &depth, "How far the modulation goes", kFraction, Mobility::movable};
}

}  // namespace mixdown::effects
