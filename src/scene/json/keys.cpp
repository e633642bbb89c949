#include "scene/json/keys.h"

#include <array>
#include <stdexcept>

#include "effects/settings.h"

namespace mixdown::scene {
namespace {

#define MIXDOWN_SCENE_SPELLING(name) #name,
constexpr std::array<std::string_view, index_of(Key::other)> kEnumerated{
    MIXDOWN_SCENE_KEYS(MIXDOWN_SCENE_SPELLING) "for", "if", "$schema"};
#undef MIXDOWN_SCENE_SPELLING

/// Interns the enumerated keys and the effects' parameters, in a hash table with linear probing.
class KeyTable {
public:
    KeyTable() {
        slots_.fill(Key::other);
        for (std::size_t key = 0; key < kEnumerated.size(); ++key) put(kEnumerated[key], key);
        for (effects::EffectSettings& effect : effects::default_effects())
            intern(effects::descriptor_of(effect).parameters);
    }

    [[nodiscard]] std::string_view spelling(Key key) const { return spellings_[index_of(key)]; }
    [[nodiscard]] Key find(std::string_view text) const { return slots_[slot_of(text)]; }

private:
    static constexpr std::size_t kSlots = 4 * kKeyCount;

    /// The slot that holds `text`, or the free one in which it belongs.
    [[nodiscard]] std::size_t slot_of(std::string_view text) const {
        std::size_t hash = 0;
        for (const char letter : text) hash = hash * 31 + static_cast<unsigned char>(letter);
        std::size_t slot = hash % kSlots;
        while (slots_[slot] != Key::other && spelling(slots_[slot]) != text) slot = (slot + 1) % kSlots;
        return slot;
    }

    void put(std::string_view text, std::size_t key) {
        if (key >= kKeyCount) throw std::length_error("the format has more keys than one byte can number");
        spellings_[key] = text;
        slots_[slot_of(text)] = static_cast<Key>(key);
    }

    void intern(const std::vector<effects::Parameter>& parameters) {
        for (const effects::Parameter& parameter : parameters) {
            if (find(parameter.name) == Key::other) put(parameter.name, next_key_++);
            if (const auto* list = std::get_if<effects::ObjectList>(&parameter.binding)) intern(list->append());
        }
    }

    std::array<std::string_view, kKeyCount> spellings_;
    std::array<Key, kSlots> slots_{};
    std::size_t next_key_ = index_of(Key::none) + 1;
};

const KeyTable& key_table() {
    static const KeyTable table;
    return table;
}

}  // namespace

std::string_view spelling(Key key) { return key_table().spelling(key); }

Key key_spelled(std::string_view text) { return key_table().find(text); }

}  // namespace mixdown::scene
