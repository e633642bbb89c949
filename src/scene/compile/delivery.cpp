#include "scene/compile/delivery.h"

namespace mixdown::scene {

DeliverySettings read_delivery(const Context& /*context*/, const Object& /*scene*/, const Path& /*folder*/) {
    return {};
}

}  // namespace mixdown::scene
