#include "effects/leveler.h"

namespace mixdown::effects {

Descriptor describe(LevelerSettings& settings) {
    return {"leveler",
            {{"range_db", &settings.range, "The most by which a phrase is raised or lowered", {0, 40}}},
            Hosts::voices_only,
            R"(a bus's "defaults" can give it to each of its voices)"};
}

Traits traits(const LevelerSettings& /*settings*/, SampleRate /*rate*/) { return {}; }

}  // namespace mixdown::effects
