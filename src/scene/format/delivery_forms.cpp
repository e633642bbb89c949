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
        {Key::album_artist, kAlways, Type::name, "Whose the album is as a whole."},
        {Key::composer,     kAlways, Type::name, "Who wrote it. Audiobook players show this as the narrator."},
        {Key::description,  kAlways, Type::name, "A summary, or an episode's notes."},
        {Key::copyright,    kAlways, Type::name, "A notice of rights."},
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
         WordList{{"acx", LevelStandard::acx}, {"r128", LevelStandard::r128}, {"r128s1", LevelStandard::r128s1},
                     {"a85", LevelStandard::a85}, {"netflix", LevelStandard::netflix},
                     {"podcast", LevelStandard::podcast}}},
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
         "The highest RMS level of the quietest half second that has no digital silence.", kLevels},
        {Key::max_short_term, kAlways, Type::number,
            "The highest loudness of any 3 s.", kLevels},
        {Key::max_momentary,  kAlways, Type::number,
            "The highest loudness of any 400 ms.", kLevels},
        {Key::mono_loss,      kAlways, Type::number,
            "The most LU that the mix may lose in mono.", {0, 200}},
        {Key::head,           kAlways, Type::interval,
            "The least and the most seconds before the first sound.", kAnyLength},
        {Key::tail,           kAlways, Type::interval,
            "The least and the most seconds after the last sound.", kAnyLength},
        {Key::dialog_lufs,    kAlways, Type::interval,
            "The least and the most loudness while dialog speaks.", kLevels},
        {Key::dialog_lead,    kAlways, Type::number,
            "The least LU by which each line has to stand over everything else.", {-200, 200}},
        {Key::limiter_reduction_db, kAlways, Type::number,
            "The most that the limiter may take.", {0, 200}},
        {Key::no_overlap,     kAlways, Type::names,
         "Buses on which, children included, no two voices sound at once."},
        {Key::complete,       kAlways, Type::names,
         "Buses on which, children included, each clip plays to its end."},
    });
    // clang-format on
    return form;
}

}  // namespace mixdown::scene
