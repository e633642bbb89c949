#pragma once

#include <functional>

#include "scene/time/names.h"
#include "scene/time/time_base.h"

namespace mixdown::scene {

/// What every reader needs to know of the scene round it.
struct Context {
    const TimeBase& clock;
    const Names& names;
    const Sounds& sounds;  ///< A ControlCompiler may have more than the scene.
    Diagnostics& faults;
    bool integer = false;  ///< The arithmetic is int16.
    Layout layout;         ///< The mixer's.
    bool mono = false;     ///< The mix is summed to one channel afterward.
    Frames declick = 0;
    /// Is asked for an anchor that the time `user` needs, and that is unknown or pending. It is empty once a
    /// scene is loaded.
    std::function<void(AnchorName, const Entry& user)> settle;

    /// Checks `object` for `uses`, and for the scene's arithmetic.
    void check(Object& object, Uses uses, std::string_view what) const {
        object.check(uses, what);
        if (integer) object.check_integer();
    }
};

}  // namespace mixdown::scene
