#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace mixdown::golden {

/// How one scene fared against its golden.
struct Verdict {
    enum class Kind : std::uint8_t { passed, failed, broken };
    std::string scene;
    Kind kind = Kind::passed;
    std::vector<std::string> lines;  ///< Why, unless it passed.
    double seconds = 0;
};

std::string junit_xml(std::span<const Verdict> verdicts);

}  // namespace mixdown::golden
