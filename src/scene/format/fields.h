// The format as a table: which keys each object takes, of what type and in what range.
// The readers' checks and the JSON Schema both come from it.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/accepted.h"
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
inline constexpr Uses kSetEffect = 1U << 18;

inline constexpr Uses kStart = kStartClip | kStartTone | kStartStream;
inline constexpr Uses kSound = kClipSound | kToneSound;
inline constexpr Uses kSetVoice = kSetClip | kSetTone | kSetStream;
inline constexpr Uses kSet = kSetVoice | kSetBus | kSetMaster | kSetListener | kSetEffect;
inline constexpr Uses kStop = kStopVoice | kStopBus;
inline constexpr Uses kEvent = kStart | kSet | kStop | kPause;

/// In an object whose `type` or `mode` picks the variant, the bit for the value of that field's word.
template <typename Value>
constexpr Uses variant(Value word) {
    return 1U << static_cast<unsigned>(word);
}
inline constexpr std::size_t kMostVariants = 31;

/// Not a variant: the field has a meaning in an int16 scene.
inline constexpr Uses kInteger = 1U << 31;
inline constexpr Uses kAny = ~kInteger;

}  // namespace use

/// What words stand for, where no lower layer has an enumeration of just those.
enum class OverflowPolicy : std::uint8_t { refuse, drop_oldest };
enum class Underrun : std::uint8_t { fade, zero };

enum class Stretcher : std::uint8_t { speech, music, edit };
enum class DuckMode : std::uint8_t { activity, peak };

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
    keyed_length,
    pitch,
    layout,
    interval,  ///< [least, most]
    names,     ///< A list.
    vector,
    keyed_vector,
    paths,     ///< One, or a list. With an inner form, each may be such an object instead.
    table,     ///< A path, or a list of objects.
    spans,     ///< A path, or a list of [start, end].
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

/// The object, or objects, inside a field.
struct Inner {
    Inner() = default;
    explicit Inner(const Form& fields, Uses where = use::kAny) : form(&fields), uses(where) {}

    const Form* form = nullptr;
    Uses uses = use::kAny;
};

struct Field {
    Field(Key name, Uses where, Type kind, std::string text, Range numbers = {})
        : key(name), uses(where), type(kind), description(std::move(text)), range(numbers) {}
    Field(Key name, Uses where, Type kind, std::string text, WordList choices)
        : key(name), uses(where), type(kind), description(std::move(text)), words(std::move(choices)) {}
    Field(Key name, Uses where, Type kind, std::string text, Inner object)
        : key(name), uses(where), type(kind), description(std::move(text)), inner(object) {}

    /// Whether null says something here. Anywhere else it stands for the field's default.
    [[nodiscard]] bool takes_null() const {
        return type == Type::optional_object || type == Type::keyed_cutoff || type == Type::named_gains ||
               type == Type::object_or_objects;
    }

    Key key;
    Uses uses;
    Type type;
    std::string description;
    Range range;
    WordList words;
    Inner inner;
};

/// The fields of one kind of object.
class Form {
public:
    /// Rows that share a key must have no use in common. Every form also gets a `note`.
    explicit Form(std::vector<Field> fields);

    [[nodiscard]] std::span<const Field> fields() const { return fields_; }
    [[nodiscard]] const Field* find(Key key, Uses uses) const {
        for (Row row = first_row_[index_of(key)]; row != kNoRow; row = next_row_[row]) {
            if ((fields_[row].uses & uses) != 0) return &fields_[row];
        }
        return nullptr;
    }

private:
    using Row = std::uint16_t;
    static constexpr Row kNoRow = 0xFFFF;

    std::vector<Field> fields_;
    std::array<Row, kKeyCount> first_row_{};
    std::vector<Row> next_row_;  ///< For each row, the next one that has its key.
};

inline constexpr std::array kVerbs{Key::play, Key::tone, Key::music, Key::stream,
                                   Key::set,  Key::stop, Key::pause, Key::resume};

constexpr bool is_verb(Key key) { return std::find(kVerbs.begin(), kVerbs.end(), key) != kVerbs.end(); }

const Form& scene_form();
/// An entry of `include` that is more than a path.
const Form& include_form();
const Form& shot_form();
/// Events, named sounds, buses, the master and the listener.
const Form& event_form();
const Form& envelope_form();
const Form& loop_form();
const Form& trim_form();
/// The fields of a start that a bus can hold for its voices.
const Form& defaults_form();
const Form& duck_form();
const Form& limiter_form();
const Form& queue_form();
/// Made from the effects' descriptors. The value of a `type` is the effect's index in effects::EffectSettings.
const Form& effect_form();

}  // namespace mixdown::scene
