#include "report/levels.h"

#include <fmt/format.h>

#include "base/math.h"

namespace mixdown::report {
namespace {

double as_shown(double value) { return static_cast<double>(math::nearest(value * 100)) / 100; }

}  // namespace

std::string level_text(std::optional<double> value) { return value ? fmt::format("{:.2f}", as_shown(*value)) : "null"; }

std::string level_fields(const mastering::Levels& levels, bool of_scene) {
    std::string text;
    for (const mastering::LevelKind& kind : mastering::kLevelKinds) {
        if (of_scene || !kind.needs_scene)
            text +=
                fmt::format(R"({}"{}": {})", text.empty() ? "" : ", ", kind.key, level_text(levels[kind.level].value));
    }
    return text;
}

bool meets(mastering::Level level, const mastering::Reading& reading, const scene::ExpectedRange& limit) {
    if (!reading.value) return level == mastering::Level::dialog_lead;
    const double figure = as_shown(*reading.value);
    return limit.least.value_or(figure) <= figure && figure <= limit.most.value_or(figure);
}

std::string limit_in_words(const scene::ExpectedRange& limit) {
    if (limit.least && limit.most) return fmt::format("from {} to {}", *limit.least, *limit.most);
    return limit.most ? fmt::format("at most {}", *limit.most) : fmt::format("at least {}", limit.least.value_or(0));
}

}  // namespace mixdown::report
