#pragma once

#include "scene/score/delivery.h"
#include "scene/time/context.h"

namespace mixdown::scene {

/// Reads `tags`, `chapters` and `expect`. Paths count from `folder`.
DeliverySettings read_delivery(const Context& context, const Object& scene, const Path& folder);

}  // namespace mixdown::scene
