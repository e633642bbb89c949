#include "scene/compile/preparation.h"

#include <algorithm>

#include "base/limits.h"

namespace mixdown::scene {
namespace {

/// No more than can ever be heard.
Frames bounded(Frames frames, SampleRate rate) { return std::min(frames, limits::kSeconds * rate.hz); }

Preparation unrolled_loop(const mixer::Cut& cut, FrameRange loop, Frames settling) {
    audio::Excerpt excerpt{.loop = loop};
    mixer::Cut prepared{.reverse = cut.reverse};
    if (cut.reverse) {
        // Effects run forward, so the passes that settle them come before the loop, and the way into it after.
        excerpt.first = loop.end - 1 - (settling - 1) % loop.size();
        excerpt.looping = settling + loop.size();
        prepared.loop = {settling, excerpt.looping};
        prepared.part = {settling, settling + cut.part.end - loop.begin};
        excerpt.frames = std::max(excerpt.looping, prepared.part.end);
    } else {
        const Frame settled = std::max<Frames>(loop.begin - cut.part.begin, 0) + settling;
        excerpt.first = cut.part.begin;
        excerpt.frames = excerpt.looping = settled + loop.size();
        prepared.loop = {settled, excerpt.frames};
        prepared.part = {0, excerpt.frames};
    }
    return {{.excerpt = excerpt, .seam = prepared.loop}, prepared};
}

}  // namespace

audio::Recipe whole_file_recipe(const mixer::ClipFormat& dry, effects::EffectList effects, bool looped) {
    const Frames tail = looped ? 0 : bounded(effects::tail(effects, dry.rate), dry.rate);
    return {.excerpt = {0, dry.frames}, .effects = std::move(effects), .tail = tail};
}

Preparation prepare_cut(const mixer::ClipFormat& dry, const mixer::Cut& cut, Treatment treatment) {
    Preparation made;
    if (cut.loop) {
        const Frames memory = bounded(effects::memory(treatment.effects, dry.rate), dry.rate);
        made = unrolled_loop(cut, *cut.loop, memory + audio::seam_frames(dry.rate, *cut.loop) + 1);
    } else {
        made.recipe.excerpt = {cut.part.begin, cut.part.size()};
        made.recipe.tail = bounded(effects::tail(treatment.effects, dry.rate), dry.rate);
        made.cut = {{0, cut.part.size() + made.recipe.tail}, cut.reverse};
    }
    if (std::optional<dsp::Ramp>& fade = treatment.fade_out) {
        fade->origin = cut.part.size() - fade->end();
        made.recipe.fades.push_back(*fade);
    }
    made.recipe.effects = std::move(treatment.effects);
    return made;
}

}  // namespace mixdown::scene
