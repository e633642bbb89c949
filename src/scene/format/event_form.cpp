// The fields of events: when they happen, their verbs, and what goes with each verb.
#include "audio/library/library.h"
#include "dsp/ramp.h"
#include "mixer/patch.h"
#include "scene/format/tables.h"

namespace mixdown::scene {

std::vector<Field> event_fields() {
    using namespace use;
    using Encoding = audio::StreamFormat::Encoding;
    constexpr Uses kRepeatable = kEvent & ~kStartStream;
    // clang-format off
    return {
        {Key::at,    kEvent | kInteger,      Type::place,
            "When the event happens (0)."},
        {Key::every, kRepeatable | kInteger, Type::length,
            "The time between repeats.", kSomeLength},
        {Key::count, kRepeatable | kInteger, Type::whole,
            "How often the event happens in all.", {0, 1e18}},
        {Key::until, kRepeatable | kInteger, Type::place,
            "Repeats stop before this."},
        {Key::each,  kEvent | kInteger,      Type::table,
            "A table, a pattern of files or a list: one event for each row, with the columns as variables."},
        {Key::align, kStartClip,             Type::name,
            "In place of `at`: the id of a clip whose sound this one's matches."},
        {Key::text,  kStart | kInteger,      Type::name,
            "The cue's caption."},
        {Key::chapter, kStart | kInteger,    Type::name,
            "The title of a chapter that starts with the cue."},
        {Key::condition, kEvent | kInteger,  Type::flag,
            "false leaves the event out."},
        {Key::live,  kEvent | kInteger,      Type::flag,
            "Marks a recorded control event, which nothing anticipates."},

        {Key::play,   kStartClip | kStartTone | kInteger, Type::name,
            "Starts a named sound, or else a file."},
        {Key::tone,   kOfTone,                            Type::word,
            "A generated wave.",
            WordList{{"sine", mixer::Source::sine}, {"square", mixer::Source::square},
                     {"saw", mixer::Source::saw}, {"white", mixer::Source::white},
                     {"pink", mixer::Source::pink}}},
        {Key::music,  kMusic | kInteger,                  Type::name,
            "Starts a named sound or a file as the music track."},
        {Key::stream, kStartStream,                       Type::name,
            "Starts raw PCM from a file, a FIFO or, for \"-\", standard input."},
        {Key::set,    kSet | kInteger,                    Type::name,
            "Changes a voice, a bus, an effect, the master or the listener."},
        {Key::stop,   kStop | kInteger,                   Type::name,
            "Ends a voice, or all voices on a bus and its children."},
        {Key::pause,  kPause,                             Type::name,
            "Holds a voice, or all voices on a bus and its children."},
        {Key::resume, kPause,                             Type::name,
            "Lets what was paused play on."},

        {Key::crossfade, kMusic,            Type::length,
            "How long the last track and this one overlap (0).", kAnyLength},
        {Key::over,      kSet,              Type::length,
            "How long the move takes (10 ms; 30 ms for a filter).", kAnyLength},
        {Key::curve,     kSet,              Type::word,
            "The shape of the move.",
            WordList{{"linear", dsp::Shape::linear}, {"exponential", dsp::Shape::exponential},
                     {"smooth", dsp::Shape::smooth}}},
        {Key::fade,      kStop,             Type::length,
            "How long the voices take to fade (0).", kAnyLength},
        {Key::cut_tails, kStopBus,          Type::flag,
            "Also fades and clears the buses' effects."},
        {Key::seed,      kStart | kInteger, Type::seed,
            "Pins this event's jitter, file pick and noise."},

        {Key::format,   kStartStream, Type::word,
            "The stream's samples, little-endian (s16).",
            WordList{{"s16", Encoding::s16}, {"s24", Encoding::s24}, {"f32", Encoding::f32}}},
        {Key::channels, kStartStream, Type::whole,
            "The stream's channels (2).", {1, 64}},
        {Key::rate,     kStartStream, Type::whole,
            "The stream's frames a second (the scene's).", kRates},
        {Key::capacity, kStartStream, Type::length,
            "How much a live stream can queue (10 s).", {0, 3600, Range::open_below}},
        {Key::overflow, kStartStream, Type::word,
            "What a full live stream does.",
            WordList{{"refuse", OverflowPolicy::refuse}, {"drop_oldest", OverflowPolicy::drop_oldest}}},
        {Key::underrun, kStartStream, Type::word,
            "What a stream does when it runs dry.", WordList{{"fade", Underrun::fade}, {"zero", Underrun::zero}}},
    };
    // clang-format on
}

const Form& event_form() {
    static const Form form([] {
        std::vector<Field> all;
        for (const auto table : {event_fields, voice_fields, bus_fields, effect_set_fields}) {
            for (Field& field : table()) all.push_back(std::move(field));
        }
        return all;
    }());
    return form;
}

}  // namespace mixdown::scene
