// The fields of named sounds and of voices, with those that buses and the listener share with them.
#include "dsp/ramp.h"
#include "dsp/space.h"
#include "mixer/patch.h"
#include "scene/format/tables.h"

namespace mixdown::scene {

std::vector<Field> voice_fields() {
    using namespace use;
    using Law = dsp::Falloff::Law;
    // clang-format off
    return {
        {Key::file,         kClipSound | kInteger, Type::paths,
            "A file, or a list from which each trigger picks one."},
        {Key::max_voices,   kSound | kInteger,     Type::whole,
            "The most voices of this sound at once.", {0, limits::kVoices}},
        {Key::steal,        kSound | kInteger,     Type::word,
            "Which voice gives way at the cap.",
            WordList{{"oldest", mixer::VoiceCap::Steal::oldest}, {"quietest", mixer::VoiceCap::Steal::quietest}}},
        {Key::steal_fade,   kSound,                Type::length,
            "How long a stolen voice fades (3 ms).", kAnyLength},
        {Key::pitch_jitter, kSound,                Type::number,
            "The most semitones by which a trigger strays.", {0, 48}},
        {Key::gain_jitter,  kSound,                Type::number,
            "The largest fraction by which a trigger's gain strays.", kShare},

        {Key::id,           kOfVoice | kInteger,               Type::name,
            "The name by which other events and times refer to the voice."},
        {Key::bus,          kOfVoice | kInteger,               Type::name,
            "The bus that the voice plays on."},
        {Key::gain,         kOfVoice | kSetVoice | kInteger,   Type::keyed_gain,
            "A factor, \"-6dB\" or \"50%\", or keyframes.", kGains},
        {Key::gain,         kOfAnyBus,                         Type::keyed_gain,
            "The fader: a factor, \"-6dB\" or \"50%\", or keyframes.", kGains},
        {Key::pan,          kOfVoice | kSetVoice,              Type::keyed_number,
            "From -1, left, to 1, right; or keyframes.", {-1, 1}},
        {Key::azimuth,      kOfVoice | kSetVoice,              Type::keyed_number,
            "In place of `pan`: degrees clockwise from the front, or keyframes.", {-1e6, 1e6}},
        {Key::spread,       kOfVoice,                          Type::number,
            "How many degrees a stereo clip's sides lie from its azimuth (30).", {0, 180}},
        {Key::sends,        kOfVoice,                          Type::named_gains,
            "Further buses to feed after the voice's gain and pan, with gains or keyframes.", kGains},
        {Key::pitch,        kOfVoice | kSetVoice | kOfAnyBus,  Type::keyed_pitch,
            "Speed and pitch: a ratio or \"+7st\", or keyframes.", kPitches},
        {Key::hz,           kOfTone | kSetTone,                Type::keyed_number,
            "A tone's frequency (440), or keyframes.", {0, 192'000, Range::open_below}},
        {Key::resample,     kOfClip | kStartStream | kSetClip, Type::word,
            "The interpolator.",
            WordList{{"sinc", mixer::Resampler::sinc}, {"cubic", mixer::Resampler::cubic},
                     {"linear", mixer::Resampler::linear}}},
        {Key::track,        kOfClip | kInteger,                Type::whole,
            "Which of the file's sound tracks to play, from 0.", {0, 1023}},
        {Key::use_channels, kOfClip | kInteger,                Type::channels,
            "The one or two channels to play, from 0.", {0, 1023}},
        {Key::from,         kOfClip | kInteger,                Type::length,
            "Where in the clip the part that plays begins.", kAnyLength},
        {Key::to,           kOfClip | kInteger,                Type::length,
            "Where in the clip it ends.", kAnyLength},
        {Key::trim,         kOfClip,                           Type::flag_or_object,
            "Leaves out the quiet at both ends.", Inner(trim_form())},
        {Key::cut,          kOfClip,                           Type::spans,
            "Spans of the file to leave out: [[start, end], ...], or a table.", kAnyLength},
        {Key::max_pause,    kOfClip,                           Type::length,
            "Longer pauses in the speech are cut down to this.", {0.1, limits::kSeconds}},
        {Key::transcript,   kOfClip | kInteger,                Type::name,
            "Subtitles in the file's own times, for the captions."},
        {Key::tempo,        kOfClip,                           Type::number,
            "Speed without a change of pitch (1).", kTempos},
        {Key::fit,          kOfClip,                           Type::place,
            "In place of `tempo`: the time at which the clip is to end."},
        {Key::tempo_range,  kOfClip,                           Type::interval,
            "The slowest and the fastest tempo that `fit` may choose ([1, 1.5]).", kTempos},
        {Key::stretch,      kOfClip,                           Type::word,
            "The method for `tempo` and `transpose` (speech on `dialog`, else music). edit cuts music to its `fit`.",
            WordList{{"speech", Stretcher::speech}, {"music", Stretcher::music}, {"edit", Stretcher::edit}}},
        {Key::transpose,    kOfClip,                           Type::pitch,
            "Pitch without a change of length: a ratio or \"+3st\".", {0.5, 2}},
        {Key::loudness,     kOfClip,                           Type::number,
            "The LUFS that the clip alone is brought to, before its `gain`.", kLoudnesses},
        {Key::reverse,      kOfClip | kInteger,                Type::flag,
            "Plays the part backward."},
        {Key::sync,         kOfClip | kInteger,                Type::length,
            "The place in the clip that lands on `at`.", kAnyLength},
        {Key::loop,         kOfClip | kInteger,                Type::flag_or_object,
            "true for the file's own loop, or its points.", Inner(loop_form())},
        {Key::lasting,      kOfVoice | kInteger,               Type::length,
            "How long the voice lasts on the timeline.", kAnyLength},
        {Key::fade_in,      kOfVoice,                          Type::length,
            "The fade at the start, in the clip's own time.", kAnyLength},
        {Key::fade_out,     kOfVoice,                          Type::length,
            "The fade at the end.", kAnyLength},
        {Key::fade_shape,   kOfVoice,                          Type::word,
            "The shape of both fades.",
            WordList{{"equal_power", dsp::Shape::equal_power}, {"linear", dsp::Shape::linear}}},
        {Key::envelope,     kOfVoice | kSetVoice,              Type::optional_object,
            "An ADSR envelope.", Inner(envelope_form())},
        {Key::effects,      kOfClip | kSetClip | kOfAnyBus,    Type::objects,
            "Effects, in order of priority.", Inner(effect_form())},

        {Key::position,        kOfVoice | kSetVoice | kOfListener | kInteger, Type::keyed_vector,
            "[x, y, z], or keyframes.", kCoordinates},
        {Key::velocity,        kOfVoice | kSetVoice,                          Type::vector,
            "Units a second, for Doppler alone.", kCoordinates},
        {Key::min_distance,    kOfVoice,                                      Type::number,
            "Up to here the gain is 1 (1).", {0, 1e9}},
        {Key::max_distance,    kOfVoice | kInteger,                           Type::number,
            "From here on it is 0 (100).", {0, 1e9, Range::open_below}},
        {Key::rolloff,         kOfVoice,                                      Type::word,
            "How the gain falls in between.",
            WordList{{"inverse", Law::inverse}, {"linear", Law::linear}, {"squared", Law::squared}}},
        {Key::rolloff_scale,   kOfVoice,                                      Type::number,
            "The inverse law's exponent (1).", {0, 100}},
        {Key::doppler,         kOfVoice,                                      Type::flag,
            "Whether motion bends the pitch (true)."},
        {Key::right,           kOfListener,                                   Type::keyed_vector,
            "Where the right ear points ([1, 0, 0]), or keyframes.", kCoordinates},
        {Key::up,              kOfListener,                                   Type::keyed_vector,
            "Where the top of the head points ([0, 1, 0]), or keyframes.", kCoordinates},
        {Key::units_per_metre, kListener,                                     Type::number,
            "The scale of positions, for Doppler (1).", {1e-9, 1e9}},
    };
    // clang-format on
}

const Form& envelope_form() {
    using namespace use;
    // clang-format off
    static const Form form({
        {Key::attack,  kAny, Type::length,
            "The rise from 0 to 1; at least 2 ms.", kAnyLength},
        {Key::decay,   kAny, Type::length,
            "The fall from 1 to the sustain level (0).", kAnyLength},
        {Key::sustain, kAny, Type::gain,
            "The level that is held (1).", kShare},
        {Key::release, kAny, Type::length,
            "The fall to 0 after `for` or a stop; at least 2 ms.", kAnyLength},
        {Key::shape,   kAny, Type::word,
            "The shape of every stage.",
            WordList{{"linear", dsp::Shape::linear}, {"exponential", dsp::Shape::approach}}},
    });
    // clang-format on
    return form;
}

const Form& defaults_form() {
    static const Form form([] {
        std::vector<Field> fields = voice_fields();
        std::erase_if(fields, [](const Field& field) {
            return (field.uses & use::kStart) == 0 || field.key == Key::id || field.key == Key::bus;
        });
        return fields;
    }());
    return form;
}

const Form& trim_form() {
    using namespace use;
    // clang-format off
    static const Form form({
        {Key::threshold_db, kAny, Type::number,
            "How far under the loudest 10 ms the quiet begins. By default it is the noise floor.", {-120, 0}},
        {Key::pad,          kAny, Type::length,
            "How much of it is kept at each end.", kAnyLength},
    });
    // clang-format on
    return form;
}

const Form& loop_form() {
    using namespace use;
    // clang-format off
    static const Form form({
        {Key::start, kAlways, Type::length,
            "Where in the clip the loop begins.", kAnyLength},
        {Key::end,   kAlways, Type::length,
            "Where it wraps; this frame is not played.", kAnyLength},
    });
    // clang-format on
    return form;
}

}  // namespace mixdown::scene
