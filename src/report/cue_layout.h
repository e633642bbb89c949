// Fits any number of cues into a few rows of labelled bars.
#pragma once

#include <bitset>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "render/cues.h"
#include "report/overview.h"

namespace mixdown::report {

/// Places are in columns.
struct CueLayout {
    struct Bar {
        int row = 0;
        int begin = 0;
        int end = 0;
        int label_at = 0;
        std::string label;
        std::string tip;           ///< The label in full, with its folders.
        std::set<int> joins;       ///< Of cuts and splices.
        std::map<int, int> waits;  ///< Where a queue held a cue back from, and until.
    };

    std::vector<Bar> bars;
    int rows = 0;
    std::bitset<Overview::kColumns> crowded;  ///< Where cues start that found no room in the rows.
};

/// By BusId. Cues of one label that follow each other closely share a bar, which counts them.
std::vector<CueLayout> lay_out_cues(const scene::Score& score, std::span<const render::Cue> cues, FrameRange range);

/// At most `most` characters of `text`: its end, which in a path says the most.
std::string shortened(std::string_view text, int most);
/// A generous guess at the columns that a label takes.
int label_width(std::string_view text);

}  // namespace mixdown::report
