#pragma once

#include <string>

namespace mixdown::audio {

/// ASCII letters only, whatever the locale: for extensions and the names of tags.
inline std::string lower_case(std::string text) {
    for (char& letter : text) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return text;
}

}  // namespace mixdown::audio
