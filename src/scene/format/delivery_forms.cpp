#include "scene/format/delivery_forms.h"

#include "scene/format/tables.h"

namespace mixdown::scene {

const Form& tags_form() {
    using namespace use;
    // clang-format off
    static const Form form({
        {Key::title,   kAlways, Type::name,     "The name of the episode, chapter or piece."},
        {Key::artist,  kAlways, Type::name,     "Its author or performer."},
        {Key::album,   kAlways, Type::name,     "The show, book or record that it belongs to."},
        {Key::date,    kAlways, Type::anything, "A year, or a day such as \"2026-03-01\"."},
        {Key::genre,   kAlways, Type::name,     "Such as \"Podcast\" or \"Audiobook\"."},
        {Key::comment, kAlways, Type::name,     "Any text."},
        {Key::track,   kAlways, Type::anything, "Its number, such as 3 or \"3/12\"."},
        {Key::cover,   kAlways, Type::name,     "A JPEG or PNG file."},
    });
    // clang-format on
    return form;
}

const Form& chapter_form() {
    using namespace use;
    // clang-format off
    static const Form form({
        {Key::at,    kAlways, Type::place, "Where it starts. It lasts until the next one."},
        {Key::title, kAlways, Type::name,  "What a player shows for it."},
    });
    // clang-format on
    return form;
}

const Form& expect_form() {
    using namespace use;
    constexpr Range kLevels{-200, 40};
    // clang-format off
    static const Form form({
        {Key::standard,       kAlways, Type::word,
         "The levels of a specification. A key beside it wins.",
         WordList{{"acx", LevelStandard::acx}, {"r128", LevelStandard::r128}, {"a85", LevelStandard::a85}}},
        {Key::lufs,           kAlways, Type::interval,
         "The least and the most integrated loudness.", kLevels},
        {Key::rms_db,         kAlways, Type::interval,
         "The least and the most RMS level.", kLevels},
        {Key::loudness_range, kAlways, Type::interval,
         "The least and the most loudness range, in LU.", {0, 200}},
        {Key::duration,       kAlways, Type::interval,
         "The least and the most length, in seconds.", kAnyLength},
        {Key::true_peak_db,   kAlways, Type::number,
         "The highest true peak.", kLevels},
        {Key::noise_floor_db, kAlways, Type::number,
         "The highest RMS level of the quietest half second.", kLevels},
        {Key::no_overlap,     kAlways, Type::names,
         "Buses on which, children included, no two voices sound at once."},
        {Key::complete,       kAlways, Type::names,
         "Buses on which, children included, each clip plays to its end."},
    });
    // clang-format on
    return form;
}

}  // namespace mixdown::scene
