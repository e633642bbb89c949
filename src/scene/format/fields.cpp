#include "scene/format/fields.h"

#include "base/limits.h"
#include "effects/presets.h"
#include "scene/format/behaviours.h"

namespace mixdown::scene {
namespace {

using use::kAny, use::kInteger;

constexpr Uses kAlways = kAny | kInteger;
constexpr Uses kOfClip = use::kStartClip | use::kClipSound;
constexpr Uses kOfTone = use::kStartTone | use::kToneSound;
constexpr Uses kOfVoice = use::kStart | use::kSound;
constexpr Uses kOfChildBus = use::kBus | use::kSetBus;
constexpr Uses kOfAnyBus = kOfChildBus | use::kMaster | use::kSetMaster;
constexpr Uses kOfListener = use::kListener | use::kSetListener;

constexpr Range kShare{0, 1};
constexpr Range kAnyLength{0, limits::kSeconds};
constexpr Range kSomeLength{0, limits::kSeconds, Range::open_below};
constexpr Range kGains{0, 10};
constexpr Range kPitches{limits::kLowestPitch, limits::kHighestPitch};
constexpr Range kRates{8'000, 384'000};
constexpr Range kAudible{10, 192'000};
constexpr Range kCoordinates{-1e9, 1e9};
constexpr Range kBoosts{-48, 48};

template <typename... Types>
constexpr Uses of_effects(Types... types) {
    return (use::variant(static_cast<std::size_t>(types)) | ...);
}

std::vector<std::string_view> preset_names() {
    std::vector<std::string_view> names;
    for (const effects::ReverbPreset& preset : effects::reverb_presets()) names.push_back(preset.name);
    return names;
}

}  // namespace

Form::Form(std::vector<Field> fields, Key selector) : fields_(std::move(fields)), selector_(selector) {
    fields_.push_back({Key::note, kAlways, Type::anything, "A remark for people; it changes nothing."});
    for (std::size_t row = fields_.size(); row-- > 0;)
        first_row_[index_of(fields_[row].key)] = static_cast<std::uint8_t>(row);
}

const Form& scene_form() {
    static const Form form({
        {Key::schema, kAlways, Type::name, "Where an editor finds this schema."},
        {Key::version, kAlways, Type::whole, "The version of the format, and of its sound (1).", {1, kNewestVersion}},
        {Key::rate, kAlways, Type::whole, "Output frames a second (48000).", kRates},
        {Key::channels, kAlways, Type::whole, "2, the default, or 1 for the mean of left and right.", {1, 2}},
        {Key::seed, kAlways, Type::seed, "What all jitter, file picks and noise follow from (0)."},
        {Key::duration, kAlways, Type::length, "The exact length; without it, until all sound has ended.", kAnyLength},
        {Key::fps, kAlways, Type::frame_rate, "Video frames a second: a number, or \"30000/1001\".", {1, 1000}},
        {Key::start_timecode, kAlways, Type::name, "The timecode of the timeline's start."},
        {Key::bpm, kAlways, Type::number, "Beats a minute, for times in beats and bars.", {1, 10'000}},
        {Key::beats_per_bar, kAlways, Type::whole, "For times in bars (4).", {1, 1000}},
        {Key::arithmetic, kAlways, Type::word, "int16 is the classic 16-bit mixer.", {}, {"float", "int16"}},
        {Key::vars, kAlways, Type::named_values, "What ${name} stands for in any string."},
        {Key::markers, kAlways, Type::named_places, "Names for places on the timeline."},
        {Key::sounds,
         kAlways,
         Type::named_objects,
         "Sounds that events play by name.",
         {},
         {},
         {event_form, use::kSound}},
        {Key::buses,
         kAlways,
         Type::named_objects,
         "Settings for music, effects and dialog, and further buses.",
         {},
         {},
         {event_form, use::kBus}},
        {Key::master, kAlways, Type::object, "The bus that all others end in.", {}, {}, {event_form, use::kMaster}},
        {Key::listener,
         kAlways,
         Type::object,
         "Who hears the voices that have a position.",
         {},
         {},
         {event_form, use::kListener}},
        {Key::events,
         kAlways,
         Type::objects,
         "What happens, in any order.",
         {},
         {},
         {event_form, use::kEvent | use::kMusic}},
    });
    return form;
}

const Form& event_form() {
    using namespace use;
    static const Form form({
        {Key::at, kEvent | kInteger, Type::place, "When the event happens (0)."},
        {Key::every, (kEvent & ~kStartStream) | kInteger, Type::length, "The time between repeats.", kSomeLength},
        {Key::count,
         (kEvent & ~kStartStream) | kInteger,
         Type::whole,
         "How often the event happens in all.",
         {0, 1e18}},
        {Key::until, (kEvent & ~kStartStream) | kInteger, Type::place, "Repeats stop before this."},
        {Key::live, kEvent | kInteger, Type::flag, "Marks a recorded control event, which nothing anticipates."},

        {Key::play, kStartClip | kStartTone | kInteger, Type::name, "Starts a named sound, or else a file."},
        {Key::tone, kOfTone, Type::word, "A generated wave.", {}, {"sine", "square", "saw", "white", "pink"}},
        {Key::music, kMusic | kInteger, Type::name, "Starts a named sound or a file as the music track."},
        {Key::stream, kStartStream, Type::name, "Starts raw PCM from a file, a FIFO or, for \"-\", standard input."},
        {Key::set, kSet | kInteger, Type::name, "Changes a voice, a bus, the master or the listener."},
        {Key::stop, kStop | kInteger, Type::name, "Ends a voice, or all voices on a bus and its children."},
        {Key::pause, kPause, Type::name, "Holds a voice, or all voices on a bus and its children."},
        {Key::resume, kPause, Type::name, "Lets what was paused play on."},

        {Key::crossfade, kMusic, Type::length, "How long the last track and this one overlap (0).", kAnyLength},
        {Key::over, kSet, Type::length, "How long the move takes (10 ms; 30 ms for a filter).", kAnyLength},
        {Key::curve, kSet, Type::word, "The shape of the move.", {}, {"linear", "exponential", "smooth"}},
        {Key::fade, kStop, Type::length, "How long the voices take to fade (0).", kAnyLength},
        {Key::cut_tails, kStopBus, Type::flag, "Also fades and clears the buses' effects."},
        {Key::seed, kStart | kInteger, Type::seed, "Pins this event's jitter, file pick and noise."},

        {Key::format,
         kStartStream,
         Type::word,
         "The stream's samples, little-endian (s16).",
         {},
         {"s16", "s24", "f32"}},
        {Key::channels, kStartStream, Type::whole, "The stream's channels (2).", {1, 64}},
        {Key::rate, kStartStream, Type::whole, "The stream's frames a second (the scene's).", kRates},
        {Key::capacity,
         kStartStream,
         Type::length,
         "How much a live stream can queue (10 s).",
         {0, 3600, Range::open_below}},
        {Key::overflow, kStartStream, Type::word, "What a full live stream does.", {}, {"refuse", "drop_oldest"}},
        {Key::underrun, kStartStream, Type::word, "What a stream does when it runs dry.", {}, {"fade", "zero"}},

        {Key::file, kClipSound | kInteger, Type::paths, "A file, or a list from which each trigger picks one."},
        {Key::max_voices,
         kSound | kInteger,
         Type::whole,
         "The most voices of this sound at once.",
         {0, limits::kVoices}},
        {Key::steal, kSound | kInteger, Type::word, "Which voice gives way at the cap.", {}, {"oldest", "quietest"}},
        {Key::steal_fade, kSound, Type::length, "How long a stolen voice fades (3 ms).", kAnyLength},
        {Key::pitch_jitter, kSound, Type::number, "The most semitones by which a trigger strays.", {0, 48}},
        {Key::gain_jitter, kSound, Type::number, "The largest fraction by which a trigger's gain strays.", kShare},

        {Key::id, kOfVoice | kInteger, Type::name, "The name by which other events and times refer to the voice."},
        {Key::bus, kOfVoice | kInteger, Type::name, "The bus that the voice plays on."},
        {Key::gain, kOfVoice | kSetVoice | kInteger, Type::keyed_gain, "A factor, \"-6dB\" or \"50%\", or keys.",
         kGains},
        {Key::gain, kOfAnyBus, Type::keyed_gain, "The fader: a factor, \"-6dB\" or \"50%\", or keys.", kGains},
        {Key::pan, kOfVoice | kSetVoice, Type::keyed_number, "From -1, left, to 1, right; or keys.", {-1, 1}},
        {Key::pitch, kOfVoice | kSetVoice | kOfAnyBus, Type::keyed_pitch,
         "Speed and pitch: a ratio or \"+7st\", or keys.", kPitches},
        {Key::hz,
         kOfTone | kSetTone,
         Type::keyed_number,
         "A tone's frequency (440), or keys.",
         {0, 192'000, Range::open_below}},
        {Key::resample,
         kOfClip | kStartStream | kSetClip,
         Type::word,
         "The interpolator.",
         {},
         {"sinc", "cubic", "linear"}},
        {Key::use_channels, kOfClip | kInteger, Type::channels, "The one or two channels to play, from 0.", {0, 1023}},
        {Key::from, kOfClip | kInteger, Type::length, "Where in the clip the part that plays begins.", kAnyLength},
        {Key::to, kOfClip | kInteger, Type::length, "Where in the clip it ends.", kAnyLength},
        {Key::reverse, kOfClip | kInteger, Type::flag, "Plays the part backward."},
        {Key::sync, kOfClip | kInteger, Type::length, "The place in the clip that lands on `at`.", kAnyLength},
        {Key::loop,
         kOfClip | kInteger,
         Type::flag_or_object,
         "true for the file's own loop, or its points.",
         {},
         {},
         {loop_form}},
        {Key::lasting, kOfVoice | kInteger, Type::length, "How long the voice lasts on the timeline.", kAnyLength},
        {Key::fade_in, kOfVoice, Type::length, "The fade at the start, in the clip's own time.", kAnyLength},
        {Key::fade_out, kOfVoice, Type::length, "The fade at the end.", kAnyLength},
        {Key::fade_shape, kOfVoice, Type::word, "The shape of both fades.", {}, {"equal_power", "linear"}},
        {Key::envelope, kOfVoice | kSetVoice, Type::optional_object, "An ADSR envelope.", {}, {}, {envelope_form}},
        {Key::effects,
         kOfClip | kSetClip | kOfAnyBus,
         Type::objects,
         "Effects, in order of priority.",
         {},
         {},
         {effect_form}},

        {Key::position, kOfVoice | kSetVoice | kOfListener | kInteger, Type::keyed_vector, "[x, y, z], or keys.",
         kCoordinates},
        {Key::velocity, kOfVoice | kSetVoice, Type::vector, "Units a second, for Doppler alone.", kCoordinates},
        {Key::min_distance, kOfVoice, Type::number, "Up to here the gain is 1 (1).", {0, 1e9}},
        {Key::max_distance,
         kOfVoice | kInteger,
         Type::number,
         "From here on it is 0 (100).",
         {0, 1e9, Range::open_below}},
        {Key::rolloff, kOfVoice, Type::word, "How the gain falls in between.", {}, {"inverse", "linear", "squared"}},
        {Key::rolloff_scale, kOfVoice, Type::number, "The inverse law's exponent (1).", {0, 100}},
        {Key::doppler, kOfVoice, Type::flag, "Whether motion bends the pitch (true)."},
        {Key::right, kOfListener, Type::keyed_vector, "Where the right ear points ([1, 0, 0]), or keys.", kCoordinates},
        {Key::units_per_metre, kListener, Type::number, "The scale of positions, for Doppler (1).", {1e-9, 1e9}},

        {Key::parent, kOfChildBus | kInteger, Type::name, "The bus that this one feeds (master)."},
        {Key::mute, kOfAnyBus, Type::flag, "Silences the bus and leaves its gain as it is."},
        {Key::lowpass, kOfAnyBus, Type::keyed_cutoff, "A cutoff in Hz, null for none, or keys.", kAudible},
        {Key::highpass, kOfAnyBus, Type::keyed_cutoff, "A cutoff in Hz, null for none, or keys.", kAudible},
        {Key::sends, kOfChildBus, Type::named_gains, "Further buses to feed after the fader, with gains.", kGains},
        {Key::duck,
         kOfChildBus,
         Type::object_or_objects,
         "Turns this bus down while another sounds.",
         {},
         {},
         {duck_form}},
        {Key::soft_limit,
         kMaster,
         Type::number,
         "The level above which peaks are rounded off.",
         {0, 1, Range::open_above}},
        {Key::limiter, kMaster, Type::optional_object, "A true-peak limiter.", {}, {}, {limiter_form}},
        {Key::loudness, kMaster, Type::number, "The integrated loudness to reach, in LUFS.", {-70, 0}},
    });
    return form;
}

const Form& envelope_form() {
    static const Form form({
        {Key::attack, kAny, Type::length, "The rise from 0 to 1; at least 2 ms.", kAnyLength},
        {Key::decay, kAny, Type::length, "The fall from 1 to the sustain level (0).", kAnyLength},
        {Key::sustain, kAny, Type::gain, "The level that is held (1).", kShare},
        {Key::release, kAny, Type::length, "The fall to 0 after `for` or a stop; at least 2 ms.", kAnyLength},
        {Key::shape, kAny, Type::word, "The shape of every stage.", {}, {"linear", "exponential"}},
    });
    return form;
}

const Form& loop_form() {
    static const Form form({
        {Key::start, kAlways, Type::length, "Where in the clip the loop begins.", kAnyLength},
        {Key::end, kAlways, Type::length, "Where it wraps; this frame is not played.", kAnyLength},
    });
    return form;
}

const Form& duck_form() {
    constexpr Uses kActivity = use::variant(0);
    constexpr Uses kPeak = use::variant(1);
    static const Form form(
        {
            {Key::mode, kAny, Type::word, "Follow voices, the default, or the level.", {}, {"activity", "peak"}},
            {Key::by, kAny, Type::name, "The bus that causes the dip (dialog)."},
            {Key::attack, kAny, Type::length, "The way down (0.15).", kAnyLength},
            {Key::release, kAny, Type::length, "The way back up (0.6).", kAnyLength},
            {Key::depth_db, kActivity, Type::number, "How far the gain dips, as a positive number (9).", {0, 120}},
            {Key::hold, kActivity, Type::length, "How long it stays down afterward (0).", kAnyLength},
            {Key::lookahead, kActivity, Type::length, "How long before a voice the dip starts (0).", kAnyLength},
            {Key::amount, kPeak, Type::number, "The share of the gain that a loud signal takes away (0.5).", kShare},
        },
        Key::mode);
    return form;
}

const Form& limiter_form() {
    static const Form form({
        {Key::ceiling_db, kAny, Type::number, "The highest true peak (-1).", {-60, 0}},
        {Key::lookahead, kAny, Type::length, "How early the gain starts to fall (0.005).", {0, 0.1}},
        {Key::release, kAny, Type::length, "How slowly it recovers (0.1).", {0.001, 10}},
    });
    return form;
}

const Form& effect_form() {
    using enum EffectType;
    constexpr Uses kModulated = of_effects(chorus, flanger, tremolo);
    static const Form form(
        {
            {Key::type,
             kAny,
             Type::word,
             "Which effect this is.",
             {},
             {"echo", "reverb", "distortion", "compressor", "eq", "chorus", "flanger", "tremolo", "pitch_shift"}},
            {Key::enabled, kAny, Type::flag, "false leaves the effect out."},
            {Key::priority, kAny, Type::number, "Higher ones run first (0).", {-1e9, 1e9}},
            {Key::mix, of_effects(echo, reverb, distortion, chorus, flanger), Type::number, "The wet share.", kShare},
            {Key::time, of_effects(echo), Type::length, "The time between repeats (0.25).", {0, 60, Range::open_below}},
            {Key::feedback, of_effects(echo), Type::number, "Each repeat's gain against the last (0.4).", {0, 0.99}},
            {Key::feedback, of_effects(flanger), Type::number, "The share that is fed back (0.4).", {-0.99, 0.99}},
            {Key::preset, of_effects(reverb), Type::word, "The kind of space (hall).", {}, preset_names()},
            {Key::decay, of_effects(reverb), Type::length, "The time to fall 60 dB at 500 Hz.", {0.05, 60}},
            {Key::damping, of_effects(reverb), Type::number, "How much sooner the highs die away.", kShare},
            {Key::predelay, of_effects(reverb), Type::length, "The gap before the reverberation.", {0, 1}},
            {Key::width, of_effects(reverb), Type::number, "From 0, mono, to 1, the default.", kShare},
            {Key::drive_db, of_effects(distortion), Type::number, "The gain into the curve (12).", {0, 60}},
            {Key::shape, of_effects(distortion), Type::word, "The curve.", {}, {"soft", "hard"}},
            {Key::threshold_db, of_effects(compressor), Type::number, "Where compression begins (-18).", {-100, 0}},
            {Key::ratio, of_effects(compressor), Type::number, "Decibels in for each one out (4).", {1, 1000}},
            {Key::ratio, of_effects(pitch_shift), Type::number, "The factor on a voice's speed (1).", kPitches},
            {Key::attack, of_effects(compressor), Type::length, "How fast the gain falls (0.01).", {0, 10}},
            {Key::release, of_effects(compressor), Type::length, "How fast it recovers (0.1).", {0, 10}},
            {Key::knee_db,
             of_effects(compressor),
             Type::number,
             "The width of the bend at the threshold (0).",
             {0, 48}},
            {Key::makeup_db, of_effects(compressor), Type::number, "The gain afterward (0).", kBoosts},
            {Key::bands, of_effects(eq), Type::objects, "Filters, one after another.", {}, {}, {band_form}},
            {Key::hz, kModulated, Type::number, "The speed of the modulation.", {0.01, 100}},
            {Key::depth, kModulated, Type::number, "How far the modulation goes (0.5).", kShare},
            {Key::duty, of_effects(tremolo), Type::number, "The loud share of each cycle (0.5).", kShare},
        },
        Key::type);
    return form;
}

const Form& band_form() {
    static const Form form({
        {Key::shape,
         kAny,
         Type::word,
         "The kind of filter.",
         {},
         {"bell", "low_shelf", "high_shelf", "lowpass", "highpass", "bandpass", "notch"}},
        {Key::hz, kAny, Type::number, "The centre or the corner (1000).", kAudible},
        {Key::gain_db, kAny, Type::number, "The boost or cut of a bell or a shelf (0).", kBoosts},
        {Key::q, kAny, Type::number, "Higher is narrower (0.707).", {0.025, 100}},
    });
    return form;
}

}  // namespace mixdown::scene
