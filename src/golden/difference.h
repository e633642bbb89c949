// Two sound files, sample by sample.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/paths.h"
#include "base/units.h"

namespace mixdown::report {
class Comparison;
}

namespace mixdown::golden {

struct Difference {
    struct Shape {
        SampleRate rate;
        int channels = 0;
        Frames frames = 0;
        bool operator==(const Shape&) const = default;
    };
    struct Place {
        Frame frame = 0;
        int channel = 0;
        float a = 0;
        float b = 0;
    };

    Shape a;
    Shape b;
    // These cover the frames that both have, and are left unset if the rates or the channels differ.
    std::optional<Place> first;
    std::optional<Place> largest;
    std::int64_t samples = 0;  ///< How many differ.
    std::vector<std::string> warnings;

    [[nodiscard]] bool none() const { return a == b && !first; }
};

/// Values are compared, not formats: a 16-bit file can equal a float one. All that is read is also added to
/// `comparison`, if there is one. Throws InputError.
Difference compare_files(const Path& a, const Path& b, report::Comparison* comparison = nullptr);

}  // namespace mixdown::golden
