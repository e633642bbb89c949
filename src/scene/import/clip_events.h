// Writes a timeline's sound clips as events.
#pragma once

#include <tuple>

#include "scene/import/channels.h"
#include "scene/import/levels.h"
#include "scene/import/notation.h"
#include "scene/import/scene_builder.h"

namespace mixdown::scene::otio {

class ClipEvents {
public:
    /// `rate` is the mix's.
    ClipEvents(SceneBuilder& out, const TimeNotation& notation, SampleRate rate, ImportLog& log)
        : out_(out), notation_(notation), rate_(rate), log_(log) {}

    /// The scene calls the file `path`. The clips of a track have to come in order.
    void add(const SoundClip& clip, const MediaFile& file, const std::string& path);

private:
    /// How a speed and a change of pitch are shared out among a voice's fields.
    struct Speeds {
        double tempo = 1;
        double pitch = 1;
        double transpose = 0;  ///< In semitones.
    };

    /// One voice of a clip.
    struct Part {
        const SoundClip& clip;
        const MediaFile& file;
        ChannelTake take;
        Period heard;
    };

    /// A place in a file, and the samples that are added to it.
    struct FilePoint {
        Rational seconds;
        Frames nudge = 0;
    };

    std::optional<Speeds> choose_speeds(const SoundClip& clip);
    /// What is left of the clip where the file has sound for it.
    Period heard_of(const SoundClip& clip, const MediaFile& file, const ChannelTake& take);
    void write_cut(const Part& part);
    void write_speeds(const Speeds& speeds, bool reversed);
    void write_gain(const Part& part, const std::vector<GainKey>& keys);
    void write_pan(const Part& part);
    void write_fades(const VoiceLevels& levels, const Rational& pitch);
    void warn(const SoundClip& clip, std::string_view what);

    SceneBuilder& out_;
    const TimeNotation& notation_;
    SampleRate rate_;
    ImportLog& log_;
    /// For a timeline's track, a file and a side: where the last such voice ended, on the timeline and in the file.
    std::map<std::tuple<std::size_t, const MediaFile*, int>, std::pair<Rational, FilePoint>> last_ends_;
};

}  // namespace mixdown::scene::otio
