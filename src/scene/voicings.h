// The part of a start that equal events share: its patch, and what its named sound gives it.
#pragma once

#include "scene/cache.h"
#include "scene/values.h"

namespace mixdown::scene {

struct Voicing {
    mixer::Patch patch;
    // The named sound's, for an event that has none of its own.
    dsp::Value pan{0};
    dsp::Value hz{440};
    const mixer::Location* location = nullptr;
    Store store;
};

class Voicings {
public:
    explicit Voicings(const Context& context) : context_(context) {}

    /// `voice` is an event that has inherited from `sound`, which may be absent.
    std::shared_ptr<const Voicing> of(const Object& voice, Node sound);
    /// The same, shared with nothing.
    [[nodiscard]] std::shared_ptr<const Voicing> make(const Object& voice, Node sound) const;
    void forget() { cache_.clear(); }

private:
    void read_sound(const Object& voice, Node sound, Voicing& voicing) const;

    const Context& context_;
    Cache<const Voicing> cache_;
    std::string key_;
};

Uses kind_of_sound(Node sound);
/// Gives `voice` the fields of `sound` that it lacks, but for the gain and the pitch, which multiply.
void inherit_sound(Object& voice, Node sound);
/// A named sound's own gain or pitch.
Entry sound_entry(const Context& context, Node sound, Key key);

/// Nothing for null, too.
std::optional<mixer::Envelope> read_envelope(const Context& context, const Entry& entry);
/// Null for a voice without a position.
const mixer::Location* read_location(const Object& voice, const KeyReader& keys, Store& store);

}  // namespace mixdown::scene
