#include "scene/compile/clip_compiler.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/limits.h"
#include "scene/compile/cut_reader.h"
#include "scene/compile/effect_list.h"
#include "scene/time/times.h"

namespace mixdown::scene {
namespace {

/// What a voice's clips depend on, besides their files and a fade-out that comes before effects.
constexpr std::array kClipKeys{Key::track,    Key::use_channels, Key::from,        Key::to,      Key::trim,
                               Key::effects,  Key::tempo,        Key::tempo_range, Key::stretch, Key::transpose,
                               Key::loudness, Key::reverse,      Key::loop,        Key::sync};

Entry files_of(const Object& voice) {
    return voice[voice.has(Key::file) ? Key::file : voice.has(Key::play) ? Key::play : Key::music];
}

}  // namespace

std::shared_ptr<CompiledClip> ClipCompiler::of(const Object& voice, const ClipUsage& usage) {
    // The clips are compiled from the very fields that they are cached under, so the two cannot disagree.
    Object fields({}, event_form(), context_.faults);
    // A voice that has a direction is a mono or stereo sound there.
    const bool steered = voice.has(Key::azimuth) || voice.has(Key::position);
    const int layout = steered ? 2 : context_.channels;
    key_.assign({static_cast<char>(layout), static_cast<char>(usage.speech)});
    if (usage.fit) key_ += fmt::format("{} {} {};", usage.fit->frames, usage.fit->after_sync, usage.fit->pitch);
    if (usage.replaces) key_ += fmt::format("{};", usage.tempo.value_or(0));
    const auto take = [&](Key key) {
        if (!voice.has(key)) return;
        voice.fingerprint(key, key_);
        fields.replace(voice[key].node);
    };
    take(files_of(voice) ? files_of(voice).field->key : Key::file);
    for (const Key key : kClipKeys) take(key);
    if (voice.has(Key::effects) && voice.has(Key::fade_out)) {
        key_ += fmt::format("{};", usage.pitch);
        for (const Key key : {Key::fade_out, Key::fade_shape, Key::lasting}) take(key);
    }

    const auto compile = [&] { return make(fields, usage, layout); };
    std::shared_ptr<CompiledClip> compiled = cache_.get(key_, context_.faults, compile);
    const auto current = [](const auto& input) { return audio::ClipLibrary::is_current(*input); };
    if (!follows_files_ || std::ranges::all_of(compiled->inputs, current)) return compiled;
    forget();
    return compile();
}

void ClipCompiler::check(const Object& voice) {
    read_clip_fields(context_, voice);
    read_effects(context_, voice[Key::effects], {files_, context_.clock.rate});
    const CutReader reader(context_, voice, {context_.clock.rate, 1, kNever});
    static_cast<void>(reader.sync(reader.with_loop(reader.part(), {}).part));
}

std::shared_ptr<CompiledClip> ClipCompiler::make(const Object& voice, const ClipUsage& usage, int layout) {
    auto compiled = std::make_shared<CompiledClip>();
    const std::uint64_t errors = context_.faults.error_count();
    Order order{voice, usage, read_clip_fields(context_, voice), *compiled};
    order.fields.selection.layout = layout;

    std::vector<std::shared_ptr<const audio::Input>> inputs;
    const auto open = [&](const Entry& name) {
        auto input = files_.open(name, order.fields.selection);
        if (!input) return check(voice);
        if (!input->surround_pairs.empty()) compiled->clips->pairs = static_cast<std::uint8_t>(layout / 2);
        inputs.push_back(std::move(input));
    };
    const Entry names = files_of(voice);
    if (!voice.has(Key::file) && names.node.is(Kind::string) && context_.sounds.find(names.node.text())) {
        open(voice[Key::file]);  // The sound lacks one, which is reported there; its name is no path.
    } else if (!voice.has(Key::file) || !names.node.is(Kind::list)) {
        open(names);
    } else {
        if (names.node.count() == 0) names.refuse("the list of files is empty");
        for (const Node name : names.node) open(names.part(name));
    }
    for (const auto& input : inputs) {
        try {
            add_file(order, *input);
        } catch (const SceneError&) {
            throw;
        } catch (const InputError& damage) {
            names.refuse(damage.what());  // A trim reads the file.
        }
    }
    if (follows_files_) compiled->inputs = std::move(inputs);
    if (compiled->clips->views.empty()) context_.faults.suppress_error();
    if (context_.faults.error_count() != errors) compiled->clips->views.clear();
    return compiled;
}

void ClipCompiler::add_file(const Order& order, const audio::Input& input) {
    const std::uint64_t errors = context_.faults.error_count();
    const mixer::ClipFormat& format = input.clip->format();
    ReadEffects effects = read_effects(context_, order.voice[Key::effects], {files_, format.rate});
    order.compiled.clips->pitch_shift = effects.pitch_shift;

    Draft draft{{input.clip}};
    draft.pairs.insert(draft.pairs.end(), input.surround_pairs.begin(), input.surround_pairs.end());
    draft.treatment.effects = std::move(effects.plan.list);
    const Frames lead = cut(order, input, draft);
    if (context_.faults.error_count() != errors) return;

    choose_tempo(order, lead, draft);
    move_fade_before_effects(order, draft);
    if (order.fields.loudness) {
        const FrameRange loop = draft.cut.loop.value_or(draft.cut.part);
        const Frame first = std::min(draft.cut.part.begin, loop.begin);
        const bool silent = audio::is_silent(
            draft.pairs, FrameRange{first, std::max(draft.cut.part.end, loop.end)}.within({0, format.frames}));
        order.compiled.silent = order.compiled.silent || silent;
        if (!silent) draft.treatment.loudness = order.fields.loudness;
    }
    if (!draft.treatment.empty()) {
        audio::Preparation preparation =
            audio::prepare_cut(*draft.pairs.front(), draft.cut, std::move(draft.treatment));
        draft.pairs = prepare(order.voice, draft.pairs, std::move(preparation.recipe));
        draft.cut = preparation.cut;
    }
    add_views(order, draft);
}

Frames ClipCompiler::cut(const Order& order, const audio::Input& input, Draft& draft) const {
    const std::uint64_t errors = context_.faults.error_count();
    const mixer::ClipFormat& format = draft.pairs.front()->format();
    const CutReader reader(context_, order.voice, format);
    const FrameRange written = reader.part();
    const bool trims = order.fields.trim && context_.faults.error_count() == errors;
    const FrameRange part = trims ? audio::trimmed_part(draft.pairs, written, *order.fields.trim) : written;
    draft.treatment.soften_begin = part.begin != written.begin;
    draft.treatment.soften_end = part.end != written.end;
    draft.cut = reader.with_loop(part, input.loop);

    const std::optional<Frame> sync = reader.sync(written);
    if (!sync) return 0;
    if (!draft.cut.reverse) return *sync - part.begin;
    const Frames tail =
        draft.cut.loop ? 0
                       : audio::sounding_frames(*draft.pairs.front(), draft.cut, draft.treatment.effects) - part.size();
    return tail + part.end - 1 - std::min(*sync, written.end - 1);
}

void ClipCompiler::choose_tempo(const Order& order, Frames lead, Draft& draft) const {
    const ClipFields& fields = order.fields;
    const SampleRate clip_rate = draft.pairs.front()->format().rate;
    const SampleRate rate = context_.clock.rate;
    audio::Treatment& treatment = draft.treatment;
    treatment.method =
        fields.method.value_or(order.usage.speech ? audio::StretchMethod::speech : audio::StretchMethod::music);
    treatment.transpose = fields.transpose;

    audio::FitAnswer fit{order.usage.tempo.value_or(fields.tempo)};
    audio::FitSlot slot = order.usage.fit.value_or(audio::FitSlot{});
    slot.pitch =
        std::clamp(slot.pitch * order.compiled.clips->pitch_shift, limits::kLowestPitch, limits::kHighestPitch);
    if (order.usage.fit) {
        const Frames part = audio::sounding_frames(*draft.pairs.front(), draft.cut, treatment.effects);
        fit = audio::solve_fit({slot, part, lead, clip_rate, rate, fields.slowest, fields.fastest});
    }
    order.compiled.tempo = treatment.tempo = fit.tempo;
    order.compiled.overrun = std::max(order.compiled.overrun, fit.overrun);
    draft.lead = static_cast<double>(lead * rate.hz) / clip_rate.hz / fit.tempo;
    order.compiled.fitted.reset();
    if (!fit.exact) return;
    order.compiled.fitted = slot.frames + (slot.after_sync ? fit.exact->lead : 0);
    treatment.length = fit.exact->clip_frames;
    draft.view_frames = fit.exact->view_frames;
    draft.lead = static_cast<double>(fit.exact->lead) * slot.pitch;
}

void ClipCompiler::move_fade_before_effects(const Order& order, Draft& draft) const {
    const Object& voice = order.voice;
    // Clips that replace others have it too, since those may have had it.
    const bool wanted = !draft.treatment.effects.empty() || order.usage.replaces;
    if (!wanted || !voice.has(Key::fade_out) || draft.cut.loop || draft.cut.reverse) return;
    const Rational to_clip(draft.pairs.front()->format().rate.hz, context_.clock.rate.hz);
    const auto in_clip = [&](Key key, double pitch = 1) {
        return math::nearest((read_length(context_, voice[key]).value_or(0) * to_clip).to_double() *
                             draft.treatment.tempo * pitch);
    };
    // The mixer fades a voice that ends anywhere but at the end of its part.
    if (voice.has(Key::lasting) &&
        in_clip(Key::lasting, order.usage.pitch * order.compiled.clips->pitch_shift) < draft.cut.part.size())
        return;
    draft.treatment.fade_out =
        dsp::Ramp::over({0, in_clip(Key::fade_out)}, 1, 0, voice[Key::fade_shape].word_or(dsp::Shape::equal_power));
    order.compiled.clips->faded_out = true;
}

audio::ClipPairs ClipCompiler::prepare(const Object& voice, const audio::ClipPairs& dry, audio::Recipe recipe) {
    has_prepared_ = true;
    std::string hint = fmt::format("{} {} {}", recipe.frames(), recipe.stretch.value_or(audio::Stretch{}).transpose,
                                   recipe.loudness.value_or(0));
    if (voice.has(Key::effects)) voice[Key::effects].node.fingerprint(hint);
    recipe.surround.assign(dry.begin() + 1, dry.end());
    audio::ClipPairs prepared;
    for (; recipe.pair < std::ssize(dry); ++recipe.pair)
        prepared.push_back(files_.library().prepare(dry.front(), recipe, hint));
    return prepared;
}

void ClipCompiler::add_views(const Order& order, const Draft& draft) const {
    CompiledClip& compiled = order.compiled;
    std::vector<mixer::ClipView>& views = compiled.clips->views;
    const bool first = views.empty();
    for (const auto& pair : draft.pairs) {
        if (const audio::PreparedClip* prepared = audio::as_prepared(*pair)) {
            prepared->expect_from(std::min(draft.cut.part.begin, draft.cut.loop.value_or(draft.cut.part).begin));
        }
        views.emplace_back(pair, draft.cut, context_.clock.rate);
        if (draft.view_frames) views.back().end_at(*draft.view_frames);
    }
    const Frames frames = draft.view_frames.value_or(views.back().part_frames());
    // Among a sound's surround files, a stereo one has nothing on the other pairs.
    while (views.size() % compiled.clips->pairs != 0)
        views.emplace_back(draft.pairs.front(), mixer::Cut{}, context_.clock.rate);

    if (!first && draft.lead != compiled.sync) {
        order.voice[Key::sync].refuse(R"("sync" falls at different times in this sound's files)");
    }
    compiled.frames = first || compiled.frames == frames ? std::optional(frames) : std::nullopt;
    compiled.sync = draft.lead;
}

}  // namespace mixdown::scene
