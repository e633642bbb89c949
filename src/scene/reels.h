// From a voice's files, effects and cut to its tapes.
#pragma once

#include "scene/cache.h"
#include "scene/files.h"

namespace mixdown::scene {

/// A sound's tapes, with what only the loader needs to know of them.
struct Reel {
    std::shared_ptr<mixer::Tapes> tapes = std::make_shared<mixer::Tapes>();  ///< With no tape if there was a fault.
    /// At pitch 1, without a tail: kNever for a loop, and nothing if the files differ in it.
    std::optional<Frames> frames;
    double sync = 0;         ///< The output frames that play before the sync point, at pitch 1.
    std::int64_t plays = 0;  ///< For the loader to count.
};

class Reels {
public:
    Reels(const Context& context, Files& files) : context_(context), files_(files) {}

    /// For an event that plays a file, or for one that has inherited a named sound's.
    std::shared_ptr<Reel> of(const Object& voice);
    void forget() { cache_.clear(); }

private:
    std::shared_ptr<Reel> make(const Object& voice);
    void add_tape(const Object& voice, const audio::Input& input, Reel& reel);

    const Context& context_;
    Files& files_;
    Cache<Reel> cache_;
    std::string key_;
};

}  // namespace mixdown::scene
