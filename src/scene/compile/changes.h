// The values of a `set`, and of the objects that set a bus or the listener up.
#pragma once

#include "scene/compile/files.h"
#include "scene/compile/values.h"

namespace mixdown::scene {

/// Turns the members of one checked object into actions.
class Changes {
public:
    /// A `set` moves as its `over` and `curve` say. Set-up takes effect at once.
    enum class Occasion : std::uint8_t { set_up, set, control };

    Changes(const Context& context, const Object& object, Occasion occasion, Files& files, Store& store,
            std::vector<mixer::Action>& actions);

    void set_frame(Frame frame) { keys_.set_frame(frame); }

    /// New effects give a SetClips without clips, since those depend on which start of the id it meets.
    void of_voice(mixer::VoiceName voice);
    void of_bus(mixer::BusId bus);
    void of_effect(mixer::EffectName name);
    void of_listener();

    /// Reports an `over` that has nothing to act on.
    void check_over() const;

private:
    void move(mixer::CommandTarget target, Key key, mixer::ScalarControl control);
    void move(mixer::CommandTarget target, Key key, mixer::VectorControl control);
    [[nodiscard]] mixer::Glide glide(const Entry& entry, dsp::Shape usual) const;
    [[nodiscard]] mixer::BusId read_parent(const Entry& entry) const;
    void change_sends(mixer::BusId bus, const Entry& entry);
    [[nodiscard]] std::vector<mixer::DuckSettings> read_ducks(const Entry& entry) const;
    [[nodiscard]] mixer::DuckSettings read_duck(Node node) const;

    const Context& context_;
    const Object& object_;
    Occasion occasion_;
    Files& files_;
    Store& store_;
    std::vector<mixer::Action>& actions_;
    KeyframeReader keys_;
    std::optional<Frames> over_;
    std::optional<dsp::Shape> curve_;
};

}  // namespace mixdown::scene
