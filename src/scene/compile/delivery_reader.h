#pragma once

#include "scene/score/delivery.h"
#include "scene/time/context.h"

namespace mixdown::scene {

/// Reads `tags`, `chapters` and `expect`. Paths count from `folder`.
DeliverySettings read_delivery(const Context& context, const Object& scene, const Path& folder);

/// Adds the chapter that a cue's `chapter` starts at `frame`. They stay in order.
void add_chapter(const Context& context, Node title, Frame frame, DeliverySettings& delivery);

}  // namespace mixdown::scene
