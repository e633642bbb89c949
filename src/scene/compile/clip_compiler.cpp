#include "scene/compile/clip_compiler.h"

#include <fmt/format.h>

#include <algorithm>

#include "audio/prepare/prepared_sound.h"
#include "base/limits.h"
#include "scene/compile/cut_reader.h"
#include "scene/compile/effect_list.h"
#include "scene/compile/timed_rows.h"
#include "scene/time/times.h"

namespace mixdown::scene {
namespace {

/// What a voice's clips depend on, besides their files and a fade-out that comes before effects.
constexpr std::array kClipKeys{Key::track,     Key::use_channels, Key::from,        Key::to,      Key::trim,
                               Key::effects,   Key::tempo,        Key::tempo_range, Key::stretch, Key::transpose,
                               Key::loudness,  Key::reverse,      Key::loop,        Key::sync,    Key::cut,
                               Key::max_pause, Key::transcript,   Key::align};

Entry files_of(const Object& voice) {
    return voice[voice.has(Key::file) ? Key::file : voice.has(Key::play) ? Key::play : Key::music];
}

std::size_t identity_of(const Object& voice, const audio::Input& input) {
    std::string text =
        input.path.empty() ? std::string(files_of(voice).node.text()) : text_of(input.path.lexically_normal());
    for (const Key key : {Key::track, Key::use_channels}) {
        if (voice.has(key)) voice.fingerprint(key, text);
    }
    return std::hash<std::string>()(text);
}

bool needs_speech(const ClipFields& fields, const audio::Preparation& asked) {
    const auto learns = [](const effects::EffectSettings& effect) {
        return std::visit(
            []<typename Settings>(const Settings& /*settings*/) { return effects::WholeClipEffect<Settings>; }, effect);
    };
    return (fields.trim && !fields.trim->threshold) || fields.max_pause ||
           (asked.loudness && asked.loudness->of_speech) || std::ranges::any_of(asked.effects, learns);
}

}  // namespace

ClipCompiler::Hearing ClipCompiler::hearing_of(const Object& voice) const {
    // A voice that has a direction is a mono or stereo sound there.
    const bool steered = voice.has(Key::azimuth) || voice.has(Key::position);
    const bool round = voice.has(Key::azimuth) || (steered && context_.layout.surround());
    return {steered ? Layout::stereo() : context_.layout, {.panned_round = round, .mono_mix = context_.mono}};
}

std::shared_ptr<const audio::Input> ClipCompiler::open(const Entry& name, audio::Selection selection, bool speech) try {
    using enum audio::Sides;
    std::shared_ptr<const audio::Input> input = files_.open(name, selection);
    const bool mends = speech && selection.channels.empty() && !context_.integer && input && input->file_channels == 2;
    const bool folds = context_.mono && input && input->clip()->format().channels == 2;
    if (!mends && !folds) return input;

    const audio::Sides sides = files_.sides_of(input);
    const std::string file = in_quotes(name.node.text());
    if (!mends && sides == cancelling)
        context_.faults.warning(name.node,
                                file + R"( has sides that cancel in this mono mix; "use_channels" picks one)");
    if (!mends || sides == fine) return input;
    if (sides == cancelling) {
        selection.flips_right = true;
        context_.faults.note(
            name.node,
            file + R"( has sides that cancel, so its right one is flipped; "use_channels": [0, 1] leaves it)");
    } else {
        selection.channels = {sides == left_dead ? 1 : 0};
        context_.faults.note(
            name.node,
            fmt::format(R"({} has a dead {} side, so the other plays as mono; "use_channels": [0, 1] leaves it)", file,
                        sides == left_dead ? "left" : "right"));
    }
    return files_.open(name, selection);
} catch (const SceneError&) {
    throw;
} catch (const InputError& damage) {
    name.refuse(damage.what());
    return nullptr;
}

std::shared_ptr<CompiledClip> ClipCompiler::of(const Object& voice, const ClipUsage& usage) {
    // The clips are compiled from the very fields that they are cached under, so the two cannot disagree.
    Object fields({}, event_form(), context_.faults);
    const Hearing hearing = hearing_of(voice);
    key_.assign({static_cast<char>(hearing.layout.channels()), static_cast<char>(hearing.target.panned_round),
                 static_cast<char>(usage.speech), static_cast<char>(usage.bare.in), static_cast<char>(usage.bare.out),
                 static_cast<char>(usage.carried_on), static_cast<char>(usage.leads_speech)});
    if (usage.fit)
        key_ +=
            fmt::format("{} {} {} {};", usage.fit->frames, usage.fit->spare, usage.fit->after_sync, usage.fit->pitch);
    if (usage.replaces) key_ += fmt::format("{};", usage.tempo.value_or(0));
    for (const auto& follower : usage.followers) key_ += fmt::format("{};", fmt::ptr(follower.get()));
    for (const auto& microphone : usage.microphones) key_ += fmt::format("{},", fmt::ptr(microphone.input.get()));
    if (usage.reference) key_ += fmt::format("@{};", fmt::ptr(usage.reference.get()));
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

    const auto compile = [&] { return make(fields, usage, hearing); };
    std::shared_ptr<CompiledClip> compiled = cache_.get(key_, context_.faults, compile);
    const auto current = [](const auto& input) { return audio::ClipLibrary::is_current(*input); };
    if (!follows_files_ || std::ranges::all_of(compiled->inputs, current)) return compiled;
    forget();
    return compile();
}

std::shared_ptr<const audio::Input> ClipCompiler::input_of(const Object& voice, bool speech) {
    if (!files_of(voice).node.is(Kind::string)) return nullptr;
    audio::Selection selection = read_clip_fields(context_, voice).selection;
    selection.layout = hearing_of(voice).layout;
    return open(files_of(voice), selection, speech);
}

std::shared_ptr<const std::vector<TimedRow>> ClipCompiler::transcript_of(const Entry& name, const audio::Input& input) {
    if (!name.name()) return nullptr;
    return transcripts_.get(fmt::format("{} {}", fmt::ptr(&input), name.node.text()), context_.faults,
                            [&] { return read_transcript(context_, files_, name, input.clip()->format()); });
}

void ClipCompiler::note_levelled(const Object& voice, const audio::Input& input) {
    if (follows_files_ || !known_levelled_.insert(input.analysis.get()).second) return;
    Fault warning = context_.faults.place_of(files_of(voice).node);
    warning.severity = Severity::warning;
    warning.message +=
        in_quotes(input.path.empty() ? files_of(voice).node.text() : text_of(input.path)) +
        R"( holds nothing but faint, steady noise, so it gets no gain for its "loudness": is its microphone dead?)";
    levelled_.emplace_back(input.analysis, std::move(warning));
}

void ClipCompiler::check(const Object& voice) {
    if (voice[Key::cut].node.is(Kind::list))
        read_cuts(context_, files_, voice[Key::cut],
                  {context_.clock.rate, 1, limits::kSeconds * context_.clock.rate.hz});
    if (!voice[Key::cut].node.is(Kind::list)) static_cast<void>(voice[Key::cut].name());
    static_cast<void>(voice[Key::transcript].name());
    read_clip_fields(context_, voice);
    read_effects(context_, voice[Key::effects], {files_, context_.clock.rate});
    const CutReader reader(context_, voice, {context_.clock.rate, 1, limits::kSeconds * context_.clock.rate.hz});
    static_cast<void>(reader.sync(reader.with_loop(reader.part(), {}).part));
}

std::shared_ptr<CompiledClip> ClipCompiler::make(const Object& voice, const ClipUsage& usage, const Hearing& hearing) {
    auto compiled = std::make_shared<CompiledClip>();
    const std::uint64_t errors = context_.faults.error_count();
    ClipFields fields = read_clip_fields(context_, voice);
    fields.selection.layout = hearing.layout;
    compiled->clips->carried_on = usage.carried_on;

    Inputs inputs;
    const auto add = [&](const Entry& name) {
        auto input = open(name, fields.selection, usage.speech);
        if (!input) return check(voice);
        if (input->pairs.size() > 1) compiled->clips->pairs = static_cast<std::uint8_t>(hearing.layout.pairs());
        inputs.push_back(std::move(input));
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
    for (const auto& input : inputs) {
        try {
            const std::uint64_t before = context_.faults.error_count();
            audio::Preparation asked = read_preparation(voice, fields, usage, *input, *compiled);
            if (fields.loudness)
                asked.loudness = {*fields.loudness, hearing.target.panned_round, hearing.target.mono_mix, usage.speech};
            if (fields.loudness && usage.speech) note_levelled(voice, *input);
            if (inputs.size() == 1) {
                compiled->notes.transcript = transcript_of(voice[Key::transcript], *input);
                compiled->notes.by_speech = needs_speech(fields, asked) || usage.reference;
                if (needs_speech(fields, asked)) asked.neighbours = neighbours_of(*input, usage);
                // A sound in memory is not among the score's inputs.
                if (compiled->notes.by_speech || (usage.speech && input->path.empty()))
                    compiled->notes.analysis = input->analysis;
            } else if (voice.has(Key::transcript)) {
                voice[Key::transcript].refuse("a transcript is of one file, and this sound has several");
            }
            if (context_.faults.error_count() == before) add_file(voice, *input, std::move(asked), *compiled);
        } catch (const SceneError&) {
            throw;
        } catch (const InputError& damage) {
            names.refuse(damage.what());  // A trim reads the file.
        }
    }
    compiled->inputs = std::move(inputs);
    compiled->microphones = usage.microphones;
    compiled->speaks_to_end = usage.speech && !voice.has(Key::to);
    compiled->reference = usage.reference;
    if (compiled->clips->views.empty()) context_.faults.suppress_error();
    if (context_.faults.error_count() != errors) compiled->clips->views.clear();
    return compiled;
}

audio::Preparation ClipCompiler::read_preparation(const Object& voice, const ClipFields& fields, const ClipUsage& usage,
                                                  const audio::Input& input, CompiledClip& compiled) const {
    const mixer::ClipFormat& format = input.clip()->format();
    ReadEffects effects = read_effects(context_, voice[Key::effects], {files_, format.rate});
    compiled.clips->pitch_shift = effects.pitch_shift;
    const bool spoken = fields.stretcher ? fields.stretcher == Stretcher::speech : usage.speech || usage.leads_speech;
    audio::Preparation asked{.analysis = input.analysis,
                             .effects = std::move(effects.plan.list),
                             .method = spoken ? audio::StretchMethod::speech : audio::StretchMethod::music,
                             .tempo = usage.tempo.value_or(fields.tempo),
                             .fit = usage.fit,
                             .transpose = fields.transpose};
    if (asked.fit) {
        asked.fit->pitch =
            std::clamp(asked.fit->pitch * effects.pitch_shift, limits::kLowestPitch, limits::kHighestPitch);
        asked.fit->slowest = fields.slowest;
        asked.fit->fastest = fields.fastest;
    }

    const CutReader reader(context_, voice, format);
    if (usage.reference) {
        follow(voice, *usage.reference, input, asked, compiled);
    } else {
        choose_part(voice, fields, usage, input, asked);
        if (fields.stretcher == Stretcher::edit) edit_music(voice, input, asked);
    }
    asked.declick = {usage.bare, context_.clock.rate.seconds(context_.declick), usage.replaces};
    if (input.truncation && reader.reaches_end(asked.cut)) {
        compiled.truncation = input.truncation;
        compiled.needs_end =
            compiled.needs_end || asked.cut.reverse || asked.cut.loop || asked.fit || asked.sync >= format.frames;
    } else if (input.truncation) {
        context_.faults.note(files_of(voice).node, *input.truncation + ", but the part that plays is whole");
    }

    // Clips that replace others have the fade-out too, since those may have had it.
    if (voice.has(Key::fade_out) && (!asked.effects.empty() || usage.replaces)) {
        const auto at_file_rate = [&](Key key) {
            return (read_length(context_, voice[key]).value_or(0) * Rational(format.rate.hz, context_.clock.rate.hz))
                .to_double();
        };
        asked.fade_out = {at_file_rate(Key::fade_out), voice[Key::fade_shape].word_or(dsp::Shape::equal_power),
                          voice.has(Key::lasting) ? std::optional(at_file_rate(Key::lasting)) : std::nullopt,
                          usage.pitch * effects.pitch_shift};
    }
    return asked;
}

void ClipCompiler::add_file(const Object& voice, const audio::Input& input, audio::Preparation asked,
                            CompiledClip& compiled) {
    const mixer::Cut& cut = asked.cut;
    const bool inside = cut.reverse ? cut.part.end < input.clip()->format().frames : cut.part.begin > 0;
    has_later_pieces_ = has_later_pieces_ || (inside && asked.declick.bare.in);
    compiled.source.reset();
    if (compiled.clips->views.empty() && !cut.loop && !asked.splices && asked.drift.excess == 0)
        compiled.source = {identity_of(voice, input), input.clip()->format().rate, cut};
    std::string hint = fmt::format("{}", asked.transpose);
    audio::PreparationPlan plan = audio::plan_preparation(input.pairs, std::move(asked), context_.clock.rate);
    audio::ClipPairs pairs = input.pairs;
    if (plan.recipe) {
        if (voice.has(Key::effects)) voice[Key::effects].node.fingerprint(hint);
        pairs = files_.library().prepared().prepare(input.pairs, std::move(*plan.recipe), hint)->pairs();
        has_prepared_ = true;
    }

    const std::optional<audio::FitAnswer::Exact>& exact = plan.pace.exact;
    std::vector<mixer::ClipView>& views = compiled.clips->views;
    const bool first = views.empty();
    for (const auto& pair : pairs) {
        views.emplace_back(pair, plan.cut, context_.clock.rate);
        views.back().raw_edges = plan.raw_edges;
        if (exact) views.back().end_at(exact->view_frames);
    }
    const Frames frames = exact ? exact->view_frames : views.back().part_frames();
    // Among a sound's surround files, a stereo one has nothing on the other pairs.
    while (views.size() % compiled.clips->pairs != 0)
        views.emplace_back(pairs.front(), mixer::Cut{}, context_.clock.rate);

    if (!first && plan.sync != compiled.sync)
        voice[Key::sync].refuse(R"("sync" falls at different times in this sound's files)");
    compiled.frames = first || compiled.frames == frames ? std::optional(frames) : std::nullopt;
    compiled.sync = plan.sync;
    compiled.tempo = plan.pace.tempo;
    compiled.fitted = exact ? std::optional(exact->frames) : std::nullopt;
    compiled.overrun = std::max(compiled.overrun, plan.pace.overrun);
    compiled.silent = compiled.silent || plan.silent;
    compiled.clips->faded_out = compiled.clips->faded_out || plan.faded_out;
}

}  // namespace mixdown::scene
