// An offline render: to files, to memory, or only to a hash.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "facade/request.h"
#include "facade/sound_format.h"

namespace mixdown::facade {

/// An empty path is an output that is not wanted.
struct RenderOutputs {
    Path mix;
    Path stems;
    Path report;
    Path plot;
    Path depfile;
    Path video;  ///< The picture that `mix` gets.
    SoundFormat format;

    // These ask for the parts of the RenderResult that have the same names.
    bool sha256 = false;
    bool samples = false;
    bool report_json = false;
};

struct RenderResult {
    SampleRate rate;
    int channels = 0;
    FrameRange range;
    std::optional<double> target_lufs;
    Decibels loudness_gain;
    std::optional<double> lufs;  ///< If it was measured.
    std::size_t stems = 0;

    std::string sha256;
    std::vector<float> samples;  ///< Interleaved.
    std::string report_json;
};

/// The files appear together, and only if it returns. Throws InputError and OutputError.
RenderResult render_scene(Request request, const RenderOutputs& outputs);

}  // namespace mixdown::facade
