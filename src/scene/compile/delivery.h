// What a scene says about the file that ships.
#pragma once

#include "base/paths.h"

namespace mixdown::scene {

struct Context;
class Object;

struct DeliverySettings {};

/// Paths count from `folder`.
DeliverySettings read_delivery(const Context& context, const Object& scene, const Path& folder);

}  // namespace mixdown::scene
