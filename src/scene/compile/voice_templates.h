// The part of a start that equal events share: its patch, and what its named sound gives it.
#pragma once

#include "scene/compile/cache.h"
#include "scene/compile/values.h"

namespace mixdown::scene {

/// A scene may have a million, so what few of them need lies apart.
struct VoiceTemplate {
    struct Extras {
        // The named sound's, for an event that has none of its own.
        dsp::ControlValue pan{0};  ///< Or its azimuth.
        dsp::ControlValue hz{440};
        const mixer::Location* location = nullptr;
        Store store;
    };

    mixer::Patch patch;
    std::unique_ptr<Extras> extras;  ///< Null unless the voice has a named sound or sends.
};

class VoiceTemplates {
public:
    explicit VoiceTemplates(const Context& context) : context_(context) {}

    /// `voice` is an event that has inherited from `sound`, which may be absent.
    std::shared_ptr<const VoiceTemplate> of(const Object& voice, Node sound, mixer::BusId bus);
    /// The same, shared with nothing.
    [[nodiscard]] std::shared_ptr<const VoiceTemplate> make(const Object& voice, Node sound) const;
    void forget() { cache_.clear(); }

private:
    void read_sound(const Object& voice, Node sound, mixer::Patch& patch, VoiceTemplate::Extras& shared) const;

    const Context& context_;
    Cache<const VoiceTemplate> cache_;
    std::string key_;
};

inline bool is_loop(Node loop) { return loop && !(loop.is(Kind::boolean) && loop.text() == "false"); }
Uses kind_of_sound(Node sound);
/// Gives `voice` the fields of `sound` that it lacks, but for the gain and the pitch, which multiply.
void inherit_sound(Object& voice, Node sound);
/// A named sound's own gain or pitch.
Entry sound_entry(const Context& context, Node sound, Key key);

/// Nothing for null, too.
std::optional<mixer::Envelope> read_envelope(const Context& context, const Entry& entry);
/// Null for a voice without a position.
const mixer::Location* read_location(const Object& voice, const KeyframeReader& keys, Store& store);

}  // namespace mixdown::scene
