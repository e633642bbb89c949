#include "scene/json/keys.h"

#include <array>

namespace mixdown::scene {
namespace {

#define MIXDOWN_SCENE_SPELLING(name) #name,
constexpr std::array<std::string_view, kKeyCount> kSpellings{MIXDOWN_SCENE_KEYS(MIXDOWN_SCENE_SPELLING) "for",
                                                             "$schema"};
#undef MIXDOWN_SCENE_SPELLING

constexpr std::size_t kKeySlots = 512;

constexpr std::size_t first_slot(std::string_view text) {
    std::size_t hash = 0;
    for (const char letter : text) hash = hash * 31 + static_cast<unsigned char>(letter);
    return hash % kKeySlots;
}

/// An open-addressed table, built by the compiler so that it costs no start-up time.
constexpr std::array<Key, kKeySlots> kKeyTable = [] {
    std::array<Key, kKeySlots> table{};
    table.fill(Key::other);
    for (std::size_t key = 0; key < index_of(Key::other); ++key) {
        std::size_t slot = first_slot(kSpellings[key]);
        while (table[slot] != Key::other) slot = (slot + 1) % kKeySlots;
        table[slot] = static_cast<Key>(key);
    }
    return table;
}();

}  // namespace

std::string_view spelling(Key key) { return kSpellings[index_of(key)]; }

Key key_spelled(std::string_view text) {
    std::size_t slot = first_slot(text);
    while (kKeyTable[slot] != Key::other && spelling(kKeyTable[slot]) != text) slot = (slot + 1) % kKeySlots;
    return kKeyTable[slot];
}

}  // namespace mixdown::scene
