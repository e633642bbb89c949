#include "golden/difference.h"

#include <algorithm>

#include "audio/library/sound_reader.h"
#include "report/comparison.h"

namespace mixdown::golden {
namespace {

double distance(const Difference::Place& place) { return report::sample_distance(place.a, place.b); }

}  // namespace

Difference compare_files(const Path& a, const Path& b, report::Comparison* comparison) {
    constexpr Frames kPiece = 8192;
    audio::SoundReader reader_a(a);
    audio::SoundReader reader_b(b);
    Difference found{{reader_a.rate(), reader_a.channels()}, {reader_b.rate(), reader_b.channels()}};
    const bool comparable = found.a == found.b;
    const int channels = found.a.channels;
    std::vector<float> samples_a(kPiece * found.a.channels);
    std::vector<float> samples_b(kPiece * found.b.channels);
    if (comparison != nullptr) {
        comparison->a = {found.a.rate, found.a.channels};
        comparison->b = {found.b.rate, found.b.channels};
    }

    for (bool more = true; more;) {
        const Frames frames_a = reader_a.read(samples_a);
        const Frames frames_b = reader_b.read(samples_b);
        for (std::int64_t i = 0; comparable && i < std::min(frames_a, frames_b) * channels; ++i) {
            if (samples_a[i] == samples_b[i] || report::sample_distance(samples_a[i], samples_b[i]) == 0) continue;
            const Difference::Place place{found.a.frames + i / channels, static_cast<int>(i % channels), samples_a[i],
                                          samples_b[i]};
            if (!found.first) found.first = place;
            if (!found.largest || distance(place) > distance(*found.largest)) found.largest = place;
            ++found.samples;
        }
        if (comparison != nullptr) {
            comparison->add(std::span(samples_a).first(frames_a * found.a.channels),
                            std::span(samples_b).first(frames_b * found.b.channels));
        }
        found.a.frames += frames_a;
        found.b.frames += frames_b;
        more = std::max(frames_a, frames_b) == kPiece;
    }
    found.warnings = reader_a.warnings();
    for (std::string& warning : reader_b.warnings()) found.warnings.push_back(std::move(warning));
    return found;
}

}  // namespace mixdown::golden
