// The part of a start that equal events share: its patch, and what its named sound gives it.
#pragma once

#include "scene/reels.h"
#include "scene/values.h"

namespace mixdown::scene {

struct Voicing {
    mixer::Patch patch;
    // The named sound's, for an event that has none of its own.
    dsp::Value pan{0};
    dsp::Value hz{440};
    const mixer::Location* location = nullptr;

    std::shared_ptr<Reel> reel;  ///< Null for a tone or a stream.
    Store store;
};

class Voicings {
public:
    Voicings(const Context& context, Reels& reels) : context_(context), reels_(reels) {}

    /// `voice` is an event that has inherited from `sound`, which may be absent. A stream's patch gets no tape.
    std::shared_ptr<const Voicing> of(const Object& voice, Node sound);
    /// Reports the faults of a named sound, whether or not anything plays it.
    std::shared_ptr<const Voicing> check_sound(Node sound);
    void forget() { cache_.clear(); }

private:
    std::shared_ptr<const Voicing> make(const Object& voice, Node sound);
    void read_sound(const Object& voice, Node sound, Voicing& voicing) const;

    const Context& context_;
    Reels& reels_;
    Cache<const Voicing> cache_;
    std::string key_;
};

/// Gives `voice` the fields of `sound` that it lacks, but for the gain and the pitch, which multiply.
void inherit_sound(Object& voice, Node sound);
/// A named sound's own gain or pitch.
Entry sound_entry(const Context& context, Node sound, Key key);

/// Nothing for null, too.
std::optional<mixer::Envelope> read_envelope(const Context& context, const Entry& entry);
/// Null for a voice without a position.
const mixer::Location* read_location(const Object& voice, const KeyReader& keys, Store& store);

}  // namespace mixdown::scene
