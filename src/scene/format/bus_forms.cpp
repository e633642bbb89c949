// The fields that only buses and the master have.
#include "scene/format/tables.h"

namespace mixdown::scene {

std::vector<Field> bus_fields() {
    using namespace use;
    // clang-format off
    return {
        {Key::parent,     kOfChildBus | kInteger, Type::name,
            "The bus that this one feeds (master)."},
        {Key::mute,       kOfAnyBus,              Type::flag,
            "Silences the bus and leaves its gain as it is."},
        {Key::lowpass,    kOfAnyBus,              Type::keyed_cutoff,
            "A cutoff in Hz, null for none, or keyframes.", kAudible},
        {Key::highpass,   kOfAnyBus,              Type::keyed_cutoff,
            "A cutoff in Hz, null for none, or keyframes.", kAudible},
        {Key::sends,      kOfChildBus,            Type::named_gains,
            "Further buses to feed after the fader, with gains or keyframes.", kGains},
        {Key::duck,       kOfChildBus,            Type::object_or_objects,
            "Turns this bus down while another sounds.", Inner(duck_form())},
        {Key::lfe,        kOfAnyBus,              Type::keyed_gain,
            "In surround, the gain with which the bus's lows feed the LFE (0), or keyframes.", kGains},
        {Key::defaults,   kBus | kMaster | kInteger, Type::object,
            "Fields for each voice that starts on the bus or its children.", Inner(defaults_form())},
        {Key::queue,      kBus | kMaster | kInteger, Type::flag_or_object,
            "Its voices and its children's take turns.", Inner(queue_form())},
        {Key::automix,    kBus,                   Type::flag,
            "Shares one gain among its child buses, so that whoever speaks is open."},
        {Key::soft_limit, kMaster,                Type::number,
            "The level above which peaks are rounded off.", {0, 1, Range::open_above}},
        {Key::limiter,    kMaster,                Type::optional_object,
            "A true-peak limiter. Without the key overs are turned down, and with null they clip.", Inner(limiter_form())},
        {Key::loudness,   kMaster,                Type::number,
            "The integrated loudness to reach, in LUFS.", kLoudnesses},
        {Key::dialog_loudness, kMaster,           Type::number,
            "In place of that: the loudness to reach while dialog speaks.", kLoudnesses},
    };
    // clang-format on
}

const Form& duck_form() {
    using namespace use;
    constexpr Uses kActivity = variant(DuckMode::activity);
    constexpr Uses kPeak = variant(DuckMode::peak);
    // clang-format off
    static const Form form({
        {Key::mode,      kAny,      Type::word,
            "Follow voices, the default, or the level.",
            WordList{{"activity", DuckMode::activity}, {"peak", DuckMode::peak}}},
        {Key::by,        kAny,      Type::name,
            "The bus that causes the dip (dialog)."},
        {Key::attack,    kAny,      Type::length,
            "The way down (0.15).", kAnyLength},
        {Key::release,   kAny,      Type::length,
            "The way back up (0.6).", kAnyLength},
        {Key::depth_db,  kActivity, Type::number,
            "How far the gain dips, as a positive number (9).", {0, 120}},
        {Key::hold,      kActivity, Type::length,
            "How long it stays down afterward (0.5).", kAnyLength},
        {Key::lookahead, kActivity, Type::length,
            "How long before a voice the dip starts (the attack).", kAnyLength},
        {Key::threshold_db,kActivity, Type::number,
            "A clip counts only where its own level is above this.", {-120, 0}},
        {Key::amount,    kPeak,     Type::number,
            "The share of the gain that a loud signal takes away (0.5).", kShare},
    });
    // clang-format on
    return form;
}

const Form& queue_form() {
    using namespace use;
    // clang-format off
    static const Form form({
        {Key::gap,       kAlways, Type::length,
            "The least time between two turns (0).", kAnyLength},
        {Key::borrow,    kAlways, Type::length,
            "How far a clip may run past its `fit` before it is sped up (1).", kAnyLength},
        {Key::max_delay, kAlways, Type::length,
            "A cue that is held back for longer is a miss (1).", kAnyLength},
    });
    // clang-format on
    return form;
}

const Form& limiter_form() {
    using namespace use;
    // clang-format off
    static const Form form({
        {Key::ceiling_db, kAny, Type::number,
            "The highest true peak (-1).", {-60, 0}},
        {Key::lookahead,  kAny, Type::length,
            "How early the gain starts to fall (0.005).", {0, 0.1}},
        {Key::release,    kAny, Type::length,
            "How slowly it recovers (0.1).", {0.001, 10}},
    });
    // clang-format on
    return form;
}

}  // namespace mixdown::scene
