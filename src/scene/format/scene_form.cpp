// The top level of a scene.
#include "mixer/commands.h"
#include "scene/format/delivery_forms.h"
#include "scene/format/tables.h"

namespace mixdown::scene {

const Form& scene_form() {
    using namespace use;
    // clang-format off
    static const Form form({
        {Key::schema,         kAlways, Type::name,
            "Where an editor finds this schema."},
        {Key::version,        kAlways, Type::whole,
            "Only for stored scenes: the format that an earlier release read them in.", {1, 2}},
        {Key::rate,           kAlways, Type::whole,
            "Output frames a second (48000).", kRates},
        {Key::channels,       kAlways, Type::layout,
            "2, the default; 1 for the mean of left and right; \"5.1\" or \"7.1\"."},
        {Key::seed,           kAlways, Type::seed,
            "What all jitter, file picks and noise follow from (0)."},
        {Key::duration,       kAlways, Type::length,
            "The exact length; without it, until all sound has ended.", kAnyLength},
        {Key::take,           kAlways, Type::flag,
            "Written by --record: the duration is where playing stopped, so nothing fades there."},
        {Key::declick,        kAlways, Type::length,
            "The fade at each edge that the scene cuts into a voice (0.003).", {0, 1}},
        {Key::fps,            kAlways, Type::frame_rate,
            "Video frames a second: a number, or \"30000/1001\".", {1, 1000}},
        {Key::video,          kAlways, Type::name,
            "The picture, which gives the length, the frame rate and the timecode."},
        {Key::start_timecode, kAlways, Type::name,
            "The timecode of the timeline's start."},
        {Key::bpm,            kAlways, Type::number,
            "Beats a minute, for times in beats and bars.", {1, 10'000}},
        {Key::beats_per_bar,  kAlways, Type::whole,
            "For times in bars (4).", {1, 1000}},
        {Key::arithmetic,     kAlways, Type::word,
            "int16 is the classic 16-bit mixer.",
            WordList{{"float", mixer::Arithmetic::floating}, {"int16", mixer::Arithmetic::int16}}},
        {Key::include,        kAlways, Type::paths,
            "Scene files and OpenTimelineIO files that lie beneath this one.", Inner(include_form())},
        {Key::vars,           kAlways, Type::named_values,
            "What ${name} stands for in any string."},
        {Key::markers,        kAlways, Type::named_places,
            "Names for places on the timeline."},
        {Key::shots,          kAlways, Type::named_objects,
            "Parts of the picture, which give the times NAME.start and NAME.end.", Inner(shot_form())},
        {Key::sounds,         kAlways, Type::named_objects,
            "Sounds that events play by name.", Inner(event_form(), kSound)},
        {Key::buses,          kAlways, Type::named_objects,
            "Settings for music, effects and dialog, and further buses.", Inner(event_form(), kBus)},
        {Key::master,         kAlways, Type::object,
            "The bus that all others end in.", Inner(event_form(), kMaster)},
        {Key::listener,       kAlways, Type::object,
            "Who hears the voices that have a position.", Inner(event_form(), kListener)},
        {Key::events,         kAlways, Type::objects,
            "What happens, in any order.", Inner(event_form(), kEvent | kMusic)},
        {Key::tags,           kAlways, Type::object,
         "What the output file says about itself.", Inner(tags_form())},
        {Key::chapters,       kAlways, Type::objects,
         "Places that a player can list and jump to.", Inner(chapter_form())},
        {Key::expect,         kAlways, Type::object,
         "What a mix must meet, or no sound file is written.", Inner(expect_form())},
    });
    // clang-format on
    return form;
}

const Form& include_form() {
    using namespace use;
    // clang-format off
    static const Form form({
        {Key::file,  kAlways, Type::name,
            "The scene or the timeline."},
        {Key::media, kAlways, Type::name,
            "The folder in which a timeline's sound files are looked for by name."},
        {Key::sound, kAlways, Type::flag,
            "false takes just a timeline's times, markers and shots."},
    });
    // clang-format on
    return form;
}

const Form& shot_form() {
    using namespace use;
    // clang-format off
    static const Form form({
        {Key::start, kAlways, Type::place,
            "Where its first frame begins."},
        {Key::end,   kAlways, Type::place,
            "Where its last frame ends."},
    });
    // clang-format on
    return form;
}

}  // namespace mixdown::scene
