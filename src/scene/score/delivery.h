// What a scene says about the file that ships.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "audio/output/metadata.h"
#include "base/fault.h"
#include "base/paths.h"
#include "mastering/levels.h"
#include "mixer/commands.h"
#include "scene/format/delivery_forms.h"

namespace mixdown::scene {

/// Where the scene says a thing: a fault whose message only a render can give.
using SceneSpot = Fault;

struct ChapterStart {
    Frame at = 0;
    std::string title;
    SceneSpot spot;
};

/// Both ends count as inside.
struct ExpectedRange {
    std::optional<double> least;
    std::optional<double> most;
    SceneSpot spot;
    std::string standard;  ///< The word that it comes from, if any.
};

struct ExpectedBuses {
    std::vector<mixer::BusId> buses;
    SceneSpot spot;
};

using Limits = mastering::ByLevel<std::optional<ExpectedRange>>;

struct ExpectedStandard {
    LevelStandard which = LevelStandard::r128;
    std::string name;
    SceneSpot spot;
};

struct Expectations {
    std::optional<ExpectedStandard> standard;
    Limits levels;                          ///< Those that are written out.
    std::optional<ExpectedRange> duration;  ///< In seconds.
    ExpectedBuses no_overlap;
    ExpectedBuses complete;

    [[nodiscard]] bool follows(LevelStandard which) const { return standard && standard->which == which; }
    /// With those of the standard, which may depend on what has been `measured` of a mix of that `length`.
    [[nodiscard]] Limits limits(const mastering::Levels& measured, Seconds length) const;

    [[nodiscard]] bool of_levels() const;
    [[nodiscard]] bool of_dialog() const;
    [[nodiscard]] bool of_cues() const { return !no_overlap.buses.empty() || !complete.buses.empty(); }
    [[nodiscard]] bool any() const { return of_levels() || of_cues() || duration; }
};

struct DeliverySettings {
    audio::TextTags tags;
    Path cover;  ///< From the working folder; empty if there is none. It has not been opened.
    SceneSpot cover_spot;
    std::vector<ChapterStart> chapters;  ///< In order, no two on one frame.
    Expectations expect;
};

}  // namespace mixdown::scene
