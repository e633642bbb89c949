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
    std::vector<std::shared_ptr<const audio::Input>> inputs;
};

class ClipCompiler {
public:
    ClipCompiler(const Context& context, Files& files) : context_(context), files_(files) {}

    /// For an event that plays a file, or for one that has inherited a named sound's.
    std::shared_ptr<CompiledClip> of(const Object& voice);
    void forget() { cache_.clear(); }
    void follow_files() { follows_files_ = true; }
    [[nodiscard]] bool has_prepared() const { return has_prepared_; }

private:
    /// A clip and a cut of it, before they are brought to the mixer's rate.
    struct CutClip {
        std::shared_ptr<const mixer::Clip> clip;
        mixer::Cut cut;
        Frames tail = 0;  ///< The frames at the cut's end that only the effects add.
        Frames lead = 0;  ///< Those that play before the one that `sync` names.
        bool faded_out = false;
    };

    std::shared_ptr<CompiledClip> make(const Object& voice);
    CutClip cut_after_effects(const Object& voice, const audio::Input& input, effects::EffectList effects);
    CutClip cut_before_effects(const Object& voice, const audio::Input& input, effects::EffectList effects);
    std::shared_ptr<const mixer::Clip> prepare(const Object& voice, const std::shared_ptr<const mixer::Clip>& dry,
                                               audio::Recipe recipe);
    void add_view(const Object& voice, const audio::Input& input, CompiledClip& compiled);

    const Context& context_;
    Files& files_;
    Cache<CompiledClip> cache_;
    std::string key_;
    bool follows_files_ = false;
    bool has_prepared_ = false;
};

}  // namespace mixdown::scene
