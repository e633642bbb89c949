// Subtitles as a table. Each reader takes UTF-8 whose lines end in "\n", and speaks through the table that it is given.
#pragma once

#include "scene/tables/table.h"

namespace mixdown::scene {

using Milliseconds = std::int64_t;

struct Subtitle {
    std::uint32_t line = 0;
    std::string number;  ///< As it is written.
    Milliseconds start = 0;
    Milliseconds end = 0;
    std::string text;  ///< Without markup.
};

/// SubRip and WebVTT.
std::vector<Subtitle> read_subrip(std::string_view text, Table& table);
/// ASS and SSA.
std::vector<Subtitle> read_substation(std::string_view text, const Table& table);

void add_subtitles(const std::vector<Subtitle>& subtitles, const Rational& origin, Table& table);

// For the readers.
bool is_digits(std::string_view text);
/// [H:]MM:SS, and then decimals after a comma or a point.
std::optional<Milliseconds> subtitle_time(std::string_view text);

}  // namespace mixdown::scene
