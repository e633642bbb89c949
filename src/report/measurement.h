// What `measure` has found in a file, and the forms in which that is shown.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "mastering/fault_finder.h"
#include "scene/score/delivery.h"

namespace mixdown::report {

struct Measurement {
    std::string file;
    int track = 0;
    int tracks = 1;  ///< That the file has.
    SampleRate rate;
    int channels = 0;
    Frames frames = 0;
    mastering::Levels levels;
    scene::Limits limits;
    bool judged = false;  ///< It has been held against a specification.
    std::vector<Fault> misses;
    std::vector<mastering::Finding> findings;
    std::vector<std::string> warnings;  ///< About reading it.
    std::vector<double> loudness;       ///< The highest short-term loudness in each of some hundreds of equal parts.

    [[nodiscard]] std::string name() const {
        return tracks > 1 ? file + " (track " + std::to_string(track) + ')' : file;
    }
};

/// One object.
std::string measurement_json(const Measurement& measured);
/// For a terminal, with a row for each file.
std::string measurement_table(std::span<const Measurement> files);
/// A page for a client, which needs no other file and no script. `specification` is what they were held against.
std::string measurement_sheet(std::span<const Measurement> files, std::span<const Fault> unreadable,
                              std::string_view specification);

}  // namespace mixdown::report
