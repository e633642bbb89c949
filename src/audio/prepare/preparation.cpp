#include "audio/prepare/preparation.h"

#include <algorithm>

#include "base/limits.h"

namespace mixdown::audio {
namespace {

/// No more than can ever be heard.
Frames bounded(Frames frames, SampleRate rate) { return std::min(frames, limits::kSeconds * rate.hz); }

Frames tail_of(const effects::EffectList& effects, SampleRate rate) {
    return bounded(effects::tail(effects, rate), rate);
}

Frames at_tempo(Frames frames, double tempo) {
    return std::max<Frames>(math::nearest(static_cast<double>(frames) / tempo), 1);
}

std::optional<Stretch> stretch_of(const Treatment& treatment, Frames from, Frames to) {
    if (from == 0 || (from == to && treatment.transpose == 1)) return std::nullopt;
    return Stretch{treatment.method, from, to, treatment.transpose};
}

std::vector<dsp::Ramp> fades_of(const Treatment& treatment, FrameRange part, SampleRate rate) {
    const Frames edge = std::min(rate.milliseconds(5), part.size() / 2);
    std::vector<dsp::Ramp> fades;
    if (treatment.soften_begin)
        fades.push_back(dsp::Ramp::over({part.begin, part.begin + edge}, 0, 1, dsp::Shape::smooth));
    if (treatment.soften_end) fades.push_back(dsp::Ramp::over({part.end - edge, part.end}, 1, 0, dsp::Shape::smooth));
    if (treatment.fade_out) fades.emplace_back(*treatment.fade_out).origin = part.end - treatment.fade_out->end();
    return fades;
}

Preparation one_shot(const mixer::Clip& dry, const mixer::Cut& cut, const Treatment& treatment) {
    const SampleRate rate = dry.format().rate;
    const Frames sounding = sounding_frames(dry, cut, treatment.effects);
    Recipe recipe{.excerpt = {cut.part.begin, cut.part.size()}, .tail = tail_of(treatment.effects, rate)};
    recipe.dry_tail = std::clamp<Frames>(cut.part.end - dry.tail_start(), 0, cut.part.size());
    recipe.stretch = stretch_of(treatment, sounding, treatment.length.value_or(at_tempo(sounding, treatment.tempo)));

    return {recipe, {{0, recipe.frames()}, cut.reverse}};
}

Preparation unrolled_loop(SampleRate rate, const mixer::Cut& cut, FrameRange loop, const Treatment& treatment) {
    // A stretch works on windows, which need sound on both sides of the pass that is looped.
    const bool stretches = treatment.tempo != 1 || treatment.transpose != 1;
    const Frames margin = stretches ? rate.milliseconds(300) : 0;
    const Frames settling =
        bounded(effects::memory(treatment.effects, rate), rate) + seam_frames(rate, loop) + margin + 1;

    Recipe recipe;
    Excerpt& excerpt = recipe.excerpt = {.loop = loop};
    Frame looped = settling;  // Where that pass begins.
    FrameRange part;
    if (cut.reverse) {
        // Effects run forward, so the passes that settle them come before the loop, and the way into it after.
        excerpt.first = loop.end - 1 - (settling - 1) % loop.size();
        part = {settling, settling + cut.part.end - loop.begin};
    } else {
        excerpt.first = cut.part.begin;
        looped += std::max<Frames>(loop.begin - cut.part.begin, 0);
        part = {0, looped + loop.size()};
    }
    const bool has_way_in = part.end > looped + loop.size();
    excerpt.looping = looped + loop.size() + (has_way_in ? 0 : margin);
    excerpt.frames = std::max(excerpt.looping, part.end);
    recipe.stretch = stretch_of(treatment, excerpt.frames, at_tempo(excerpt.frames, treatment.tempo));

    const Frame begin = recipe.stretched(looped);
    recipe.seam = {begin, std::min(begin + at_tempo(loop.size(), treatment.tempo), recipe.frames())};
    part = {recipe.stretched(part.begin),
            cut.reverse ? std::max(recipe.stretched(part.end), begin + 1) : recipe.seam->end};
    return {recipe, {part, cut.reverse, recipe.seam}};
}

}  // namespace

Frames sounding_frames(const mixer::Clip& dry, const mixer::Cut& cut, const effects::EffectList& effects) {
    if (cut.reverse) return cut.part.size() + tail_of(effects, dry.format().rate);
    return std::clamp<Frames>(dry.tail_start() - cut.part.begin, 0, cut.part.size());
}

Preparation prepare_cut(const mixer::Clip& dry, const mixer::Cut& cut, Treatment treatment) {
    Preparation made =
        cut.loop ? unrolled_loop(dry.format().rate, cut, *cut.loop, treatment) : one_shot(dry, cut, treatment);
    made.recipe.fades = fades_of(treatment, cut.part, dry.format().rate);
    made.recipe.effects = std::move(treatment.effects);
    made.recipe.loudness = treatment.loudness;
    return made;
}

}  // namespace mixdown::audio
