// An offline render: to files, to memory, or only to a hash.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "jobs/deliver/sound_format.h"
#include "jobs/load/request.h"
#include "render/audition.h"
#include "render/listener.h"

namespace mixdown::jobs {

class Job;
struct TrackFile;

/// An empty path is an output that is not wanted.
struct RenderOutputs {
    std::vector<Path> mixes;
    Path stems;
    Path report;
    Path plot;
    Path depfile;
    Path captions;
    SoundFormat format;
    bool stems_limited = false;  ///< Each stem also takes the limiter's gain.
    bool keep_sound = false;     ///< A video's old sound tracks follow the mix.
    render::AuditionRequest audition;
    /// If set, the one mix is a video's, and its sound goes here to be put under the picture later.
    TrackFile* track = nullptr;

    /// Hears the mix as it is made.
    render::SoundListener* listener = nullptr;

    // These ask for the parts of the RenderResult that have the same names.
    bool sha256 = false;
    bool samples = false;
    bool report_json = false;

    [[nodiscard]] Path first_mix() const { return mixes.empty() ? Path() : mixes.front(); }
    [[nodiscard]] bool writes_nothing() const {
        return mixes.empty() && stems.empty() && report.empty() && plot.empty() && captions.empty();
    }
    [[nodiscard]] bool only_hash() const { return writes_nothing() && !samples && !report_json && listener == nullptr; }
};

struct RenderResult {
    SampleRate rate;
    Layout layout;
    FrameRange range;
    std::optional<double> target_lufs;
    Decibels loudness_gain;
    std::optional<double> lufs;  ///< If it was measured.
    /// Of a lossy file, as decoded, if that was measured.
    std::optional<double> delivered_lufs;
    std::optional<Decibels> delivered_true_peak;
    std::size_t stems = 0;

    std::string sha256;
    std::vector<float> samples;  ///< Interleaved.
    std::string report_json;
};

/// The files that `stems` stands for, in the order of the mix's stems. Throws InputError.
std::vector<Path> stem_files(const scene::Score& score, const Path& folder);

/// The files appear together, and only if it returns. Throws InputError and OutputError.
/// Unless only a hash, a range or an audition is asked for, it throws MissError for a mix
/// with a miss. The report and the plot are then written, and nothing else.
RenderResult render_scene(const Request& request, const RenderOutputs& outputs);
/// The same for a scene that has been loaded.
RenderResult render_job(Job& job, const RenderOutputs& outputs);

}  // namespace mixdown::jobs
