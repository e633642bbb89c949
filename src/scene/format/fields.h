// The format as a table: which keys each object takes, of what type and in what range.
// The readers' checks and the JSON Schema both come from it.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "scene/json/keys.h"

namespace mixdown::scene {

/// The variants of an object to which a field applies, a bit for each.
using Uses = std::uint32_t;

namespace use {

// Events, and the things whose fields they share.
inline constexpr Uses kStartClip = 1U << 0;
inline constexpr Uses kStartTone = 1U << 1;
inline constexpr Uses kStartStream = 1U << 2;
inline constexpr Uses kMusic = 1U << 3;  ///< Beside kStartClip or kStartTone.
inline constexpr Uses kClipSound = 1U << 4;
inline constexpr Uses kToneSound = 1U << 5;
inline constexpr Uses kSetClip = 1U << 6;
inline constexpr Uses kSetTone = 1U << 7;
inline constexpr Uses kSetStream = 1U << 8;
inline constexpr Uses kSetBus = 1U << 9;
inline constexpr Uses kSetMaster = 1U << 10;
inline constexpr Uses kSetListener = 1U << 11;
inline constexpr Uses kStopVoice = 1U << 12;
inline constexpr Uses kStopBus = 1U << 13;
inline constexpr Uses kPause = 1U << 14;  ///< Or resume.
inline constexpr Uses kBus = 1U << 15;
inline constexpr Uses kMaster = 1U << 16;
inline constexpr Uses kListener = 1U << 17;

inline constexpr Uses kStart = kStartClip | kStartTone | kStartStream;
inline constexpr Uses kSound = kClipSound | kToneSound;
inline constexpr Uses kSetVoice = kSetClip | kSetTone | kSetStream;
inline constexpr Uses kSet = kSetVoice | kSetBus | kSetMaster | kSetListener;
inline constexpr Uses kStop = kStopVoice | kStopBus;
inline constexpr Uses kEvent = kStart | kSet | kStop | kPause;

/// In an object whose `type` or `mode` picks the variant, the bit of that field's n-th word.
constexpr Uses variant(std::size_t word) { return 1U << word; }

/// Not a variant: the field has a meaning in an int16 scene.
inline constexpr Uses kInteger = 1U << 31;
inline constexpr Uses kAny = ~kInteger;

}  // namespace use

enum class EffectType : std::uint8_t {
    echo,
    reverb,
    distortion,
    compressor,
    eq,
    chorus,
    flanger,
    tremolo,
    pitch_shift
};

enum class Type : std::uint8_t {
    anything,
    flag,
    whole,
    seed,
    number,
    name,
    word,
    length,  ///< A time. The range is in seconds.
    place,
    frame_rate,
    gain,
    keyed_gain,
    keyed_pitch,
    keyed_number,
    keyed_cutoff,
    vector,
    keyed_vector,
    paths,     ///< One, or a list.
    channels,  ///< One or two whole numbers.
    object,
    optional_object,  ///< Or null.
    flag_or_object,
    objects,  ///< A list.
    object_or_objects,
    named_objects,
    named_places,
    named_gains,
    named_values,
};

class Form;

struct Range {
    double lowest = 0;
    double highest = 0;
    enum Ends : std::uint8_t { closed, open_below, open_above } ends = closed;

    [[nodiscard]] bool holds(double value) const {
        return (ends == open_below ? value > lowest : value >= lowest) &&
               (ends == open_above ? value < highest : value <= highest);
    }
};

/// The object, or objects, inside a field.
struct Inner {
    const Form& (*form)() = nullptr;
    Uses uses = use::kAny;
};

struct Field {
    Key key;
    Uses uses;
    Type type;
    std::string_view description;
    Range range;
    std::vector<std::string_view> words;  ///< In the order of the enumeration that they stand for.
    Inner inner;
};

/// The fields of one kind of object. Rows that share a key stand together, and have no use in common.
class Form {
public:
    /// `selector` is the field whose word picks the variant, if there is one.
    explicit Form(std::vector<Field> fields, Key selector = Key::none);

    [[nodiscard]] std::span<const Field> fields() const { return fields_; }
    [[nodiscard]] Key selector() const { return selector_; }
    [[nodiscard]] const Field* find(Key key, Uses uses) const {
        for (std::size_t row = first_row_[index_of(key)]; row < fields_.size() && fields_[row].key == key; ++row) {
            if ((fields_[row].uses & uses) != 0) return &fields_[row];
        }
        return nullptr;
    }

private:
    std::vector<Field> fields_;
    std::array<std::uint8_t, kKeyCount> first_row_{};
    Key selector_;
};

inline constexpr std::array kVerbs{Key::play, Key::tone, Key::music, Key::stream,
                                   Key::set,  Key::stop, Key::pause, Key::resume};

constexpr bool is_verb(Key key) { return std::find(kVerbs.begin(), kVerbs.end(), key) != kVerbs.end(); }

const Form& scene_form();
/// Events, named sounds, buses, the master and the listener.
const Form& event_form();
const Form& envelope_form();
const Form& loop_form();
const Form& duck_form();
const Form& limiter_form();
const Form& effect_form();
const Form& band_form();

}  // namespace mixdown::scene
