// From a voice's files, effects and cut to its clips.
#pragma once

#include "scene/compile/cache.h"
#include "scene/compile/files.h"

namespace mixdown::scene {

/// A sound's clips, with what only the loader needs to know of them.
struct CompiledClip {
    std::shared_ptr<mixer::ClipSet> clips = std::make_shared<mixer::ClipSet>();  ///< With no view if there was a fault.
    /// At pitch 1, without a tail: kNever for a loop, and nothing if the files differ in it.
    std::optional<Frames> frames;
    double sync = 0;         ///< The output frames that play before the sync point, at pitch 1.
    std::int64_t plays = 0;  ///< For the loader to count.
};

class ClipCompiler {
public:
    ClipCompiler(const Context& context, Files& files) : context_(context), files_(files) {}

    /// For an event that plays a file, or for one that has inherited a named sound's.
    std::shared_ptr<CompiledClip> of(const Object& voice);
    void forget() { cache_.clear(); }

private:
    std::shared_ptr<CompiledClip> make(const Object& voice);
    void add_view(const Object& voice, const audio::Input& input, CompiledClip& compiled);

    const Context& context_;
    Files& files_;
    Cache<CompiledClip> cache_;
    std::string key_;
};

}  // namespace mixdown::scene
