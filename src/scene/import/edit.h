// A timeline with its nesting undone. All times are seconds from its start.
#pragma once

#include <memory>

#include "dsp/ramp.h"
#include "scene/import/otio.h"

namespace mixdown::scene::otio {

struct CurvePoint {
    Rational at;
    double value = 0;
};

/// Points in order of time, joined by straight lines. The first and the last value hold beyond them.
/// The clips of a compound clip share its curves.
using EditCurve = std::shared_ptr<const std::vector<CurvePoint>>;

struct EditFade {
    Period over;
    bool rises = false;
    dsp::Shape shape = dsp::Shape::linear;
};

/// What is done to a clip's sound, by itself and by all that it lies in.
struct ClipMix {
    bool muted = false;
    double gain_db = 0;
    std::vector<EditCurve> gain_curves;  ///< In decibels, on top of that.
    std::vector<EditFade> fades;
    double pan = 0;
    EditCurve pan_curve;  ///< In place of that.
    double semitones = 0;
};

struct SourceChannel {
    std::optional<int> track;  ///< Without one, the channels of all the file's sound tracks are counted in a row.
    int channel = 0;           ///< Negative for one that is switched off.
};

struct MediaLink {
    Node node;
    std::string_view url;
    bool offline = false;            ///< The editor did not have the file either.
    std::optional<Rational> length;  ///< As the editor knew it.
};

struct SoundClip {
    Node node;
    std::size_t track = 0;
    MediaLink media;
    std::vector<SourceChannel> channels;  ///< Empty for the file as it is.
    Period heard;                         ///< With the handles of its transitions.
    Rational file_start;                  ///< Where the file's first sample would play.
    Rational speed = 1;
    bool reversed = false;
    ClipMix mix;
};

struct EditShot {
    Node node;
    std::string_view name;
    Period shown;
};

struct EditMarker {
    Node node;
    std::string_view name;
    Rational at;
};

struct Edit {
    Node node;
    std::optional<Rational> fps;
    std::optional<std::int64_t> start_frame;  ///< The video frames from midnight to its start.
    bool drop_frame = false;
    Rational duration;
    std::vector<Node> sound_tracks;
    std::vector<SoundClip> clips;
    std::vector<EditShot> shots;      ///< Each with a name of its own.
    std::vector<EditMarker> markers;  ///< The same.
};

/// "A1" for the first sound track.
inline std::string bus_of_track(std::size_t track) { return 'A' + std::to_string(track + 1); }

}  // namespace mixdown::scene::otio
