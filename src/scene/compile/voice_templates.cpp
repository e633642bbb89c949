#include "scene/compile/voice_templates.h"

#include <fmt/core.h>

#include "scene/time/times.h"

namespace mixdown::scene {
namespace {

/// Whether an event's member goes into its Start or its clips, or into none of its commands, rather than into its
/// patch.
bool is_per_start(Key key) {
    switch (key) {
        case Key::at:
        case Key::every:
        case Key::count:
        case Key::until:
        case Key::live:
        case Key::note:
        case Key::id:
        case Key::bus:
        case Key::seed:
        case Key::crossfade:
        case Key::lasting:
        case Key::fade_in:
        case Key::fade_out:
        case Key::from:
        case Key::to:
        case Key::reverse:
        case Key::loop:
        case Key::sync:
        case Key::use_channels:
        case Key::effects:
        case Key::track:
        case Key::trim:
        case Key::cut:
        case Key::max_pause:
        case Key::transcript:
        case Key::align:
        case Key::text:
        case Key::chapter:
        case Key::tempo:
        case Key::fit:
        case Key::tempo_range:
        case Key::stretch:
        case Key::transpose:
        case Key::loudness:
        case Key::azimuth:
        case Key::gain:
        case Key::pan:
        case Key::pitch:
        case Key::hz:
        case Key::position:
        case Key::velocity: return true;
        default: return false;
    }
}

mixer::DistanceModel read_distance_model(const Context& context, const Object& voice) {
    const std::uint64_t errors = context.faults.error_count();
    mixer::DistanceModel distance{.doppler = voice[Key::doppler].flag().value_or(true)};
    dsp::Falloff& falloff = distance.falloff;
    falloff.law = voice[Key::rolloff].word_or(falloff.law);
    falloff.min_distance = voice[Key::min_distance].number().value_or(context.integer ? 0 : falloff.min_distance);
    falloff.max_distance = voice[Key::max_distance].number().value_or(falloff.max_distance);
    falloff.scale = voice[Key::rolloff_scale].number().value_or(falloff.scale);
    if (context.integer) falloff.law = dsp::Falloff::Law::linear;
    if (context.faults.error_count() != errors) return distance;

    if (falloff.max_distance <= falloff.min_distance) {
        voice[voice.has(Key::max_distance) ? Key::max_distance : Key::min_distance].refuse(fmt::format(
            R"("max_distance", {:g}, must be above "min_distance", {:g})", falloff.max_distance, falloff.min_distance));
    } else if (falloff.law == dsp::Falloff::Law::inverse && falloff.min_distance == 0) {
        voice[Key::min_distance].refuse(R"(the inverse rolloff needs a "min_distance" above 0)");
    }
    return distance;
}

}  // namespace

Uses kind_of_sound(Node sound) { return sound.find(Key::tone) ? use::kToneSound : use::kClipSound; }

void inherit_sound(Object& voice, Node sound) {
    if (!sound) return;
    voice.inherit(sound, kind_of_sound(sound));
    for (const Key key : {Key::gain, Key::pitch}) {
        if (!voice.inherits(key)) continue;
        voice.drop(key);
        voice.withhold(key);
    }
}

Entry sound_entry(const Context& context, Node sound, Key key) {
    return {sound.find(key), event_form().find(key, use::kSound), &context.faults};
}

std::optional<mixer::Envelope> read_envelope(const Context& context, const Entry& entry) {
    if (!entry || entry.node.is(Kind::null)) return std::nullopt;
    const Object stages(entry, "an envelope");
    return mixer::Envelope{.attack = read_frames(context, stages[Key::attack]).value_or(0),
                           .decay = read_frames(context, stages[Key::decay]).value_or(0),
                           .sustain = read_quantity(context, stages[Key::sustain]).value_or(Quantity{1}).value,
                           .release = read_frames(context, stages[Key::release]).value_or(0),
                           .shape = stages[Key::shape].word_or(dsp::Shape::linear)};
}

const mixer::Location* read_location(const Object& voice, const KeyframeReader& keys, Store& store) {
    const std::optional<dsp::Vector> velocity = read_vector(voice[Key::velocity]);
    const std::optional<mixer::VectorValue> position = keys.vector(voice[Key::position]);
    return position ? store.keep(mixer::Location{*position, velocity}) : nullptr;
}

std::shared_ptr<const VoiceTemplate> VoiceTemplates::of(const Object& voice, Node sound, mixer::BusId bus) {
    key_.clear();
    if (!context_.names.bus_facts[bus].defaults.empty()) key_ = std::to_string(bus) + ' ';
    for (const Node member : voice.node()) {
        // A file's name is in the clips, too.
        if (!is_per_start(member.key()) && (sound || member.key() != Key::play)) member.fingerprint(key_);
    }
    return cache_.get(key_, context_.faults, [&] { return make(voice, sound); });
}

std::shared_ptr<const VoiceTemplate> VoiceTemplates::make(const Object& voice, Node sound) const {
    auto shared = std::make_shared<VoiceTemplate>();
    mixer::Patch& patch = shared->patch;
    if (voice.has(Key::tone)) {
        patch.source = voice[Key::tone].word_or(mixer::Source::sine);
    } else if (voice.has(Key::stream)) {
        patch.fixed_pitch = true;
    } else {
        const bool quick = sound && !voice.has(Key::music);
        patch.resampler = voice[Key::resample].word_or(quick ? mixer::Resampler::cubic : mixer::Resampler::sinc);
    }
    patch.fade_shape = voice[Key::fade_shape].word_or(patch.fade_shape);
    patch.envelope = read_envelope(context_, voice[Key::envelope]);
    patch.distance = read_distance_model(context_, voice);
    patch.spread = static_cast<float>(voice[Key::spread].number().value_or(patch.spread));
    if (sound || voice[Key::sends]) shared->extras = std::make_unique<VoiceTemplate::Extras>();
    if (const Entry sends = voice[Key::sends]) {
        Store& store = shared->extras->store;
        patch.sends = *store.keep(read_sends(context_, sends, KeyframeReader(context_, store)));
        if (patch.sends.size() > mixer::Patch::kMostSends)
            sends.refuse(fmt::format("a voice has at most {} sends", mixer::Patch::kMostSends));
    }
    if (sound) read_sound(voice, sound, patch, *shared->extras);
    return shared;
}

void VoiceTemplates::read_sound(const Object& voice, Node sound, mixer::Patch& patch,
                                VoiceTemplate::Extras& shared) const {
    // The events that share this template differ in what they replace, so these come from the sound alone.
    Object alone({}, event_form(), context_.faults);
    alone.inherit(sound, kind_of_sound(sound));
    const KeyframeReader keys(context_, shared.store);
    shared.pan = keys.scalar_or(alone[alone.has(Key::azimuth) ? Key::azimuth : Key::pan], shared.pan);
    shared.hz = keys.scalar_or(alone[Key::hz], shared.hz);
    shared.location = read_location(alone, keys, shared.store);

    patch.gain = keys.scalar_or(alone[Key::gain], patch.gain);
    patch.pitch = keys.scalar_or(alone[Key::pitch], patch.pitch);
    patch.pitch_jitter.value = voice[Key::pitch_jitter].number().value_or(0);
    patch.gain_jitter = voice[Key::gain_jitter].number().value_or(0);

    const auto steal = voice[Key::steal].word_or(mixer::VoiceCap::Steal::oldest);
    const Frames usual_fade = context_.integer ? 0 : context_.clock.rate.milliseconds(3);
    const Frames fade = read_frames(context_, voice[Key::steal_fade]).value_or(usual_fade);
    if (const auto voices = voice[Key::max_voices].whole())
        patch.cap = {static_cast<std::int32_t>(*voices), steal, fade};
}

}  // namespace mixdown::scene
