// The plot as one HTML page that plays the mix. Its markup, style and scripts are in page/.
#pragma once

#include <optional>
#include <string>

#include "report/overview.h"
#include "report/render_facts.h"

namespace mixdown::report {

/// Paths are from the working folder.
struct ReviewFiles {
    struct Medium {
        Path path;
        Seconds offset{0};  ///< Where it has frame 0 of the full render.
    };

    Path page;
    std::optional<Medium> sound;
    std::optional<Medium> picture;
};

/// How many columns the page's Overview should have: enough to zoom in, and bounded whatever the length.
int review_columns(const scene::Score& score, FrameRange range);

std::string review_page(const std::string& title, const RenderFacts& facts, const Overview& overview,
                        const ReviewFiles& files);

}  // namespace mixdown::report
