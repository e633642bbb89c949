#pragma once

#include "cli/live_command.h"
#include "cli/options.h"
#include "render/delivery.h"

namespace mixdown::cli {

struct RenderOptions {
    render::Order order;  ///< What the call itself says of it.
    scene::Overrides overrides;
    RangeOptions range;
    LiveOptions live;
};

/// Throws InputError if `-o` and the format's options do not go together.
void check_output_name(const render::Order& order);

}  // namespace mixdown::cli
