// The values that a setting accepts: a range of numbers, or one of some words.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "base/assert.h"

namespace mixdown {

struct Range {
    double lowest = 0;
    double highest = 0;
    enum Ends : std::uint8_t { closed, open_below, open_above } ends = closed;

    [[nodiscard]] constexpr bool holds(double value) const {
        return (ends == open_below ? value > lowest : value >= lowest) &&
               (ends == open_above ? value < highest : value <= highest);
    }
};

/// A word that a user may write, and the enumerator or the number that it stands for.
struct Word {
    template <typename Value>
    constexpr Word(std::string_view spelled, Value meaning) : text(spelled), value(static_cast<std::size_t>(meaning)) {}

    std::string_view text;
    std::size_t value;
};

/// In the order in which messages list them.
class WordList {
public:
    WordList() = default;
    WordList(std::initializer_list<Word> words) : words_(words) {}

    void add(Word word) { words_.push_back(word); }

    [[nodiscard]] auto begin() const { return words_.begin(); }
    [[nodiscard]] auto end() const { return words_.end(); }

    /// The text of the word that stands for `value`.
    std::string_view operator[](std::size_t value) const {
        auto word = begin();
        while (word != end() && word->value != value) ++word;
        MIXDOWN_EXPECTS(word != end());
        return word->text;
    }

    [[nodiscard]] std::vector<std::string_view> texts() const {
        std::vector<std::string_view> all;
        all.reserve(words_.size());
        for (const Word& word : words_) all.push_back(word.text);
        return all;
    }

private:
    std::vector<Word> words_;
};

}  // namespace mixdown
