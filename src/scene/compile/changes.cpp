#include "scene/compile/changes.h"

#include <fmt/format.h>
#include <algorithm>

#include "scene/compile/effect_list.h"
#include "scene/compile/voice_templates.h"
#include "scene/score/migration.h"
#include "scene/time/times.h"

namespace mixdown::scene {

Changes::Changes(const Context& context, const Object& object, Occasion occasion, Files& files, Store& store,
                 std::vector<mixer::Action>& actions)
    : context_(context),
      object_(object),
      occasion_(occasion),
      files_(files),
      store_(store),
      actions_(actions),
      keys_(context, store,
            occasion == Occasion::set_up ? KeyframeReader::Origin::timeline : KeyframeReader::Origin::command),
      over_(occasion == Occasion::set_up ? 0 : read_frames(context, object[Key::over])),
      curve_(read_curve(object[Key::curve])) {}

mixer::Glide Changes::glide(const Entry& entry, dsp::Shape usual) const {
    const dsp::Shape shape = curve_.value_or(usual);
    return {over_, shape == dsp::Shape::exponential && !has_ratios(*entry.field) ? dsp::Shape::linear : shape};
}

void Changes::move(mixer::CommandTarget target, Key key, mixer::ScalarControl control) {
    if (const std::optional<Motion> motion = keys_.scalar(object_[key])) {
        actions_.emplace_back(mixer::SetValue{target, control, motion->value, glide(object_[key], motion->curve)});
    }
}

void Changes::move(mixer::CommandTarget target, Key key, mixer::VectorControl control) {
    if (const std::optional<mixer::VectorValue> value = keys_.vector(object_[key])) {
        actions_.emplace_back(mixer::SetVector{target, control, *value, glide(object_[key], dsp::Shape::linear)});
    }
}

void Changes::of_voice(mixer::VoiceName voice) {
    const auto target = mixer::CommandTarget::voice(voice);
    move(target, Key::gain, mixer::ScalarControl::gain);
    move(target, Key::pan, mixer::ScalarControl::pan);
    move(target, Key::azimuth, mixer::ScalarControl::azimuth);
    move(target, Key::pitch, mixer::ScalarControl::pitch);
    move(target, Key::hz, mixer::ScalarControl::hz);
    move(target, Key::position, mixer::VectorControl::position);
    if (const std::optional<dsp::Vector> velocity = read_vector(object_[Key::velocity])) {
        actions_.emplace_back(mixer::SetVector{target, mixer::VectorControl::velocity, steady(*velocity)});
    }
    if (const Entry envelope = object_[Key::envelope]) {
        actions_.emplace_back(mixer::SetEnvelope{voice, read_envelope(context_, envelope)});
    }
    if (const Entry resample = object_[Key::resample]) {
        actions_.emplace_back(mixer::SetResampler{voice, resample.word_or(mixer::Resampler::sinc)});
    }
    if (const Entry effects = object_[Key::effects]) {
        read_effects(context_, effects, {files_, context_.clock.rate});
        actions_.emplace_back(mixer::SetClips{voice});
    }
}

void Changes::of_bus(mixer::BusId bus) {
    const auto target = mixer::CommandTarget::bus(bus);
    move(target, Key::gain, mixer::ScalarControl::gain);
    move(target, Key::pitch, mixer::ScalarControl::pitch);
    move(target, Key::lfe, mixer::ScalarControl::lfe);
    move(target, Key::lowpass, mixer::ScalarControl::lowpass);
    move(target, Key::highpass, mixer::ScalarControl::highpass);
    if (const std::optional<bool> mute = object_[Key::mute].flag()) {
        actions_.emplace_back(mixer::SetValue{
            target, mixer::ScalarControl::audible, {*mute ? 0.0 : 1.0}, glide(object_[Key::mute], dsp::Shape::linear)});
    }
    if (const Entry effects = object_[Key::effects]) {
        ReadEffects read = read_effects(context_, effects, {files_, context_.clock.rate, bus, &keys_});
        actions_.emplace_back(mixer::SetEffects{bus, store_.keep(std::move(read.plan))});
    }
    if (const Entry parent = object_[Key::parent]) actions_.emplace_back(mixer::SetParent{bus, read_parent(parent)});
    if (const Entry sends = object_[Key::sends]) change_sends(bus, sends);
    if (const Entry ducks = object_[Key::duck])
        actions_.emplace_back(mixer::SetDucks{bus, store_.keep(read_ducks(ducks))});
}

void Changes::of_effect(mixer::EffectName name) {
    const NamedEffect& effect = context_.names.effects[name];
    for (const Node member : object_.node()) {
        Entry entry = object_[member.key()];
        if (!entry || (entry.field->uses & use::kAny) != use::kSetEffect) continue;
        entry.field = effect_form().find(member.key(), use::variant(effect.type));
        if (entry.field == nullptr ||
            (entry.field->type != Type::keyed_number && entry.field->type != Type::keyed_length)) {
            const std::string_view type = effect_form().find(Key::type, use::kAny)->words[effect.type];
            entry.refuse(fmt::format("{} has no {} that can move", type, in_quotes(member.name())));
        } else if (const std::optional<Motion> motion = keys_.scalar(entry)) {
            actions_.emplace_back(mixer::SetEffectValue{effect.bus, name, spelling(member.key()), motion->value,
                                                        glide(entry, motion->curve)});
        }
    }
}

void Changes::of_listener() {
    move(mixer::CommandTarget::listener(), Key::position, mixer::VectorControl::position);
    move(mixer::CommandTarget::listener(), Key::right, mixer::VectorControl::right);
    move(mixer::CommandTarget::listener(), Key::up, mixer::VectorControl::up);
}

void Changes::check_over() const {
    if (over_.value_or(0) == 0) return;
    const auto switches = [](const mixer::Action& action) {
        return std::holds_alternative<mixer::SetEffects>(action) || std::holds_alternative<mixer::SetClips>(action) ||
               std::holds_alternative<mixer::SetParent>(action) || std::holds_alternative<mixer::SetDucks>(action);
    };
    if (actions_.empty() || !std::ranges::all_of(actions_, switches)) return;
    object_[Key::over].refuse(std::string(kIdleOver));
}

mixer::BusId Changes::read_parent(const Entry& entry) const {
    const std::optional<std::string_view> name = entry.name();
    if (!name) return mixer::kMaster;
    if (occasion_ == Occasion::control || context_.names.buses.find(*name))
        return context_.names.bus(entry).value_or(mixer::kMaster);
    context_.faults.warning(
        entry.node, "the parent is missing, so this bus goes to the master: " + context_.names.no_such_bus(*name));
    return mixer::kMaster;
}

void Changes::change_sends(mixer::BusId bus, const Entry& entry) {
    std::vector<mixer::Send> sends = read_sends(context_, entry, keys_);
    const std::optional<Frames> over = occasion_ != Occasion::set_up ? over_ : std::nullopt;
    // Without a time of their own, they cross over linearly like any other change of routes.
    for (mixer::Send& send : sends) send.shape = over ? curve_.value_or(send.shape) : dsp::Shape::linear;
    actions_.emplace_back(mixer::SetSends{bus, store_.keep(std::move(sends)), over});
}

std::vector<mixer::DuckSettings> Changes::read_ducks(const Entry& entry) const {
    std::vector<mixer::DuckSettings> ducks;
    if (entry.node.is(Kind::list)) {
        for (const Node duck : entry.node) ducks.push_back(read_duck(duck));
    } else if (!entry.node.is(Kind::null)) {
        ducks.push_back(read_duck(entry.node));
    }
    return ducks;
}

mixer::DuckSettings Changes::read_duck(Node node) const {
    Object duck(node, duck_form(), context_.faults);
    const std::optional<std::size_t> mode =
        duck.has(Key::mode) ? duck[Key::mode].word() : static_cast<std::size_t>(DuckMode::activity);
    const bool by_level = mode == static_cast<std::size_t>(DuckMode::peak);
    duck.check(mode ? use::variant(*mode) : use::kAny,
               by_level ? "a duck by level" : R"(a duck by activity; one by level has "mode": "peak")");
    const mixer::BusId by = context_.names.bus(duck[Key::by]).value_or(kDialogBus);

    dsp::LevelDuckSettings level;
    if (by_level) {
        level.amount = duck[Key::amount].number().value_or(level.amount);
        level.attack = read_seconds(context_, duck[Key::attack]).value_or(level.attack);
        level.release = read_seconds(context_, duck[Key::release]).value_or(level.release);
        return {by, level};
    }
    mixer::ActivityDuckSettings activity;
    activity.depth.value = duck[Key::depth_db].number().value_or(activity.depth.value);
    activity.attack = read_frames(context_, duck[Key::attack]).value_or(context_.clock.rate.milliseconds(150));
    activity.release = read_frames(context_, duck[Key::release]).value_or(context_.clock.rate.milliseconds(600));
    if (const auto threshold = duck[Key::threshold_db].number()) activity.threshold = Decibels{*threshold};
    activity.hold = read_frames(context_, duck[Key::hold]).value_or(context_.clock.rate.milliseconds(500));
    activity.lookahead = read_frames(context_, duck[Key::lookahead]).value_or(activity.attack);
    return {by, activity};
}

}  // namespace mixdown::scene
