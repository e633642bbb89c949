#include "scene/compile/clip_compiler.h"

#include <fmt/core.h>

#include <algorithm>

#include "scene/compile/cut_reader.h"
#include "scene/compile/effect_list.h"
#include "scene/compile/preparation.h"
#include "scene/compile/voice_templates.h"
#include "scene/time/times.h"

namespace mixdown::scene {
namespace {

audio::ChannelPick read_pick(const Entry& entry) {
    audio::ChannelPick pick;
    if (!entry.expect(Kind::list)) return pick;
    if (const std::size_t count = entry.node.count(); count < 1 || count > 2) {
        entry.refuse("expected one or two channels, counted from 0");
        return pick;
    }
    for (const Node channel : entry.node) pick.push_back(static_cast<int>(entry.part(channel).whole().value_or(0)));
    return pick;
}

/// What a voice's clips depend on, besides their files and a fade-out that comes before effects.
constexpr std::array kClipKeys{Key::use_channels, Key::effects, Key::from, Key::to, Key::reverse, Key::loop, Key::sync};

Entry files_of(const Object& voice) {
    return voice[voice.has(Key::file) ? Key::file : voice.has(Key::play) ? Key::play : Key::music];
}

}  // namespace

std::shared_ptr<CompiledClip> ClipCompiler::of(const Object& voice) {
    // The clips are compiled from the very fields that they are cached under, so the two cannot disagree.
    Object fields({}, event_form(), context_.faults);
    key_.clear();
    const auto take = [&](Key key) {
        if (!voice.has(key)) return;
        voice.fingerprint(key, key_);
        fields.replace(voice[key].node);
    };
    take(files_of(voice) ? files_of(voice).field->key : Key::file);
    for (const Key key : kClipKeys) take(key);
    if (voice.has(Key::effects) && voice.has(Key::fade_out) && context_.behaviours.effects_follow_cut) {
        for (const Key key : {Key::fade_out, Key::fade_shape, Key::lasting}) take(key);
    }
    const auto compile = [&] { return make(fields); };
    std::shared_ptr<CompiledClip> compiled = cache_.get(key_, context_.faults, compile);
    const auto current = [](const auto& input) { return audio::ClipLibrary::is_current(*input); };
    if (!follows_files_ || std::ranges::all_of(compiled->inputs, current)) return compiled;
    forget();
    return compile();
}

std::shared_ptr<CompiledClip> ClipCompiler::make(const Object& voice) {
    auto compiled = std::make_shared<CompiledClip>();
    const std::uint64_t gaps = context_.faults.gaps();
    const audio::ChannelPick pick = read_pick(voice[Key::use_channels]);
    const auto add = [&](const Entry& name) {
        if (const auto input = files_.open(name, pick)) {
            if (follows_files_) compiled->inputs.push_back(input);
            return add_view(voice, *input, *compiled);
        }
        // The other fields still get what checks they can, against a clip without an end.
        read_effects(context_, voice[Key::effects], EffectHost::voice, context_.clock.rate);
        const CutReader reader(context_, voice, {context_.clock.rate, 1, kNever});
        static_cast<void>(reader.lead(reader.cut({})));
    };
    const Entry names = files_of(voice);
    if (!voice.has(Key::file) && names.node.is(Kind::string) && context_.sounds.find(names.node.text())) {
        add(voice[Key::file]);  // The sound lacks one, which is reported there; its name is no path.
    } else if (!voice.has(Key::file) || !names.node.is(Kind::list)) {
        add(names);
    } else {
        if (names.node.count() == 0) names.refuse("the list of files is empty");
        for (const Node name : names.node) add(names.part(name));
    }
    if (compiled->clips->views.empty()) context_.faults.note_gap();
    if (context_.faults.gaps() != gaps) compiled->clips->views.clear();
    return compiled;
}

std::shared_ptr<const mixer::Clip> ClipCompiler::prepare(const Object& voice,
                                                         const std::shared_ptr<const mixer::Clip>& dry,
                                                         audio::Recipe recipe) {
    std::string hint;
    if (voice.has(Key::effects)) voice[Key::effects].node.fingerprint(hint);
    has_prepared_ = true;
    return files_.library().prepare(dry, std::move(recipe), hint);
}

ClipCompiler::CutClip ClipCompiler::cut_after_effects(const Object& voice, const audio::Input& input,
                                                      effects::EffectList effects) {
    const mixer::ClipFormat& dry = input.clip->format();
    const Node loop = voice[Key::loop].node;
    const bool looped = loop.is(Kind::object) || (loop.is(Kind::boolean) && loop.text() == "true");
    CutClip made{effects.empty() ? input.clip
                                 : prepare(voice, input.clip, whole_file_recipe(dry, std::move(effects), looped))};
    const CutReader reader(context_, voice, made.clip->format());
    made.cut = reader.cut(input.loop);
    made.lead = reader.lead(made.cut);
    made.tail = std::max<Frames>(made.cut.part.end - std::max(made.cut.part.begin, dry.frames), 0);
    return made;
}

ClipCompiler::CutClip ClipCompiler::cut_before_effects(const Object& voice, const audio::Input& input,
                                                       effects::EffectList effects) {
    const std::uint64_t gaps = context_.faults.gaps();
    const mixer::ClipFormat& dry = input.clip->format();
    const CutReader reader(context_, voice, dry);
    CutClip made{input.clip, reader.cut(input.loop)};
    made.lead = reader.lead(made.cut);
    if (effects.empty() || context_.faults.gaps() != gaps) return made;

    Treatment treatment{std::move(effects)};
    const auto in_clip = [&](Key key) {
        return read_length(context_, voice[key]).value_or(0) * Rational(dry.rate.hz, context_.clock.rate.hz);
    };
    // The mixer fades a voice that ends anywhere but at the end of its part.
    made.faded_out = voice.has(Key::fade_out) && !made.cut.loop && !made.cut.reverse &&
                     (!voice.has(Key::lasting) || in_clip(Key::lasting).nearest() >= made.cut.part.size());
    if (made.faded_out && context_.faults.gaps() == gaps) {
        treatment.fade_out = dsp::Ramp::over({0, in_clip(Key::fade_out).nearest()}, 1, 0, read_fade_shape(voice));
    }
    Preparation preparation = prepare_cut(dry, made.cut, std::move(treatment));
    made.cut = preparation.cut;
    made.tail = preparation.recipe.tail;
    if (made.cut.reverse && voice.has(Key::sync)) made.lead += made.tail;
    made.clip = prepare(voice, input.clip, std::move(preparation.recipe));
    return made;
}

void ClipCompiler::add_view(const Object& voice, const audio::Input& input, CompiledClip& compiled) {
    const std::uint64_t gaps = context_.faults.gaps();
    const SampleRate clip_rate = input.clip->format().rate;
    const SampleRate rate = context_.clock.rate;
    ReadEffects effects = read_effects(context_, voice[Key::effects], EffectHost::voice, clip_rate);
    if (context_.faults.gaps() != gaps) effects.list = {};
    CutClip made = context_.behaviours.effects_follow_cut ? cut_before_effects(voice, input, std::move(effects.list))
                                                          : cut_after_effects(voice, input, std::move(effects.list));
    if (context_.faults.gaps() != gaps) return;

    mixer::Cut& cut = made.cut;
    if (const audio::PreparedClip* prepared = audio::as_prepared(*made.clip)) {
        prepared->expect_from(std::min(cut.part.begin, cut.loop.value_or(cut.part).begin));
    }
    Frames frames = compiled.clips->views.emplace_back(made.clip, cut, rate).frames();
    // Played backward, the tail comes first, and so it counts.
    if (made.tail > 0 && !cut.reverse) {
        cut.part.end -= made.tail;
        frames = mixer::ClipView(made.clip, cut, rate).frames();
    }
    const double sync = static_cast<double>(made.lead * rate.hz) / clip_rate.hz;
    compiled.clips->faded_out = made.faded_out;
    const bool first = compiled.clips->views.size() == 1;
    if (!first && sync != compiled.sync)
        voice[Key::sync].refuse(R"("sync" falls at different times in this sound's files)");
    compiled.frames = first || compiled.frames == frames ? std::optional(frames) : std::nullopt;
    compiled.sync = sync;
    compiled.clips->pitch_shift = effects.pitch_shift;
}

}  // namespace mixdown::scene
