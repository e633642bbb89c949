#include "scene/format/quantities.h"

#include <algorithm>

#include "base/text.h"

namespace mixdown::scene {
namespace {

std::optional<double> number_before(std::string_view text, std::string_view unit) {
    return text.ends_with(unit) ? to_number(text.substr(0, text.size() - unit.size())) : std::nullopt;
}

}  // namespace

std::optional<Quantity> gain_in_words(std::string_view text) {
    if (text == "-infdb") return Quantity{0, dsp::Shape::exponential};
    if (const auto percent = number_before(text, "%")) return Quantity{*percent / 100};
    const auto decibels = number_before(text, "db");
    if (!decibels) return std::nullopt;
    const double gain = Decibels{*decibels}.gain();
    // Rounding must not take a gain past the 10 and the 100 that +20 dB and +40 dB stand for.
    return Quantity{*decibels <= 20   ? std::min(gain, 10.0)
                    : *decibels <= 40 ? std::min(gain, 100.0)
                                      : gain,
                    dsp::Shape::exponential};
}

std::optional<Quantity> pitch_in_words(std::string_view text) {
    const auto semitones = number_before(text, "st");
    if (!semitones) return std::nullopt;
    return Quantity{Semitones{*semitones}.ratio(), dsp::Shape::exponential};
}

std::optional<double> read_gain(std::string_view text) {
    const std::optional<Quantity> level = gain_in_words(folded(text));
    const std::optional<double> gain = level ? level->value : to_number(trimmed(text));
    return gain >= 0.0 && gain <= 10.0 ? gain : std::nullopt;
}

}  // namespace mixdown::scene
