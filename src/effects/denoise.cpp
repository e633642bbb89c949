#include "effects/denoise.h"

namespace mixdown::effects {

Descriptor describe(DenoiseSettings& settings) {
    return {"denoise",
            {{"reduction_db", &settings.reduction, "How far the noise is lowered", {0, 40}}},
            Hosts::voices_only,
            R"(a bus's "defaults" can give it to each of its voices)"};
}

Traits traits(const DenoiseSettings& /*settings*/, SampleRate /*rate*/) { return {}; }

}  // namespace mixdown::effects
