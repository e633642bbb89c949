// What a scene says about the file that ships.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "audio/output/metadata.h"
#include "base/fault.h"
#include "base/paths.h"
#include "mixer/commands.h"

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
    double most = 0;
    SceneSpot spot;
    std::string standard;  ///< The word that it comes from, if any.
};

struct ExpectedBuses {
    std::vector<mixer::BusId> buses;
    SceneSpot spot;
};

struct Expectations {
    std::optional<ExpectedRange> lufs;
    std::optional<ExpectedRange> rms_db;
    std::optional<ExpectedRange> loudness_range;
    std::optional<ExpectedRange> true_peak_db;
    std::optional<ExpectedRange> noise_floor_db;
    std::optional<ExpectedRange> duration;  ///< In frames.
    ExpectedBuses no_overlap;
    ExpectedBuses complete;

    [[nodiscard]] bool of_levels() const { return lufs || rms_db || loudness_range || true_peak_db || noise_floor_db; }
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
