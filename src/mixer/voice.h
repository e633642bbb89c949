// One playing sound, as the planner sees it: controls and a cursor, but no samples.
#pragma once

#include <array>
#include <optional>

#include "mixer/emitter.h"
#include "mixer/envelope.h"
#include "mixer/fades.h"
#include "mixer/steady_voice.h"
#include "mixer/tile.h"

namespace mixdown::mixer {

class Buses;

/// What a voice depends on beyond itself.
struct VoiceContext {
    const Setup& setup;
    const MoveTimes& timing;
    Buses& buses;
    Listener& listener;
};

/// Between two calls of settle() every control is steady or on one ramp. Each change needs a settle() after it.
class VoiceState {
public:
    VoiceState(const Start& start, const RandomDraw& draw, const MoveTimes& timing, Frame now);
    VoiceState(const SteadyVoice& voice, BusId bus, const MoveTimes& timing);

    /// Works out the piece that starts at `now`. False once the voice is over.
    bool settle(Frame now, const VoiceContext& context);
    /// The frame on which the piece ends, or kNever.
    [[nodiscard]] Frame next_change() const { return change_; }
    /// The rest of the piece from `now`. Its moving ramps go into `tile`.
    void describe(VoiceSpan& span, Tile& tile, Frame now, const Setup& setup) const;
    /// The gain of one of its patch's sends.
    [[nodiscard]] dsp::Automation send_gain(const Send& send, Frame now) const;

    // Each of these swaps `keep` for what the voice no longer needs.
    void set(const SetValue& set, KeepAlive& keep, const MoveTimes& timing, Frame now);
    void set(const SetVector& set, KeepAlive& keep, const VoiceContext& context, Frame now);
    void set(const SetEnvelope& set, KeepAlive& keep, const MoveTimes& timing, Frame now);
    void set(const SetResampler& set, KeepAlive& keep, const MoveTimes& timing, Frame now);
    void set(const SetClips& set, KeepAlive& keep, Frame now);

    /// Whether that would change how the voice is panned, which it cannot do smoothly by itself.
    [[nodiscard]] bool changes_panning(const SetValue& set) const {
        return (set.control == ScalarControl::azimuth && !by_azimuth_ && !emitter_) ||
               (set.control == ScalarControl::pan && centred());
    }
    [[nodiscard]] bool changes_panning(const SetVector& set, const Setup& setup) const {
        return set.control == VectorControl::position && !emitter_ && (by_azimuth_ || setup.layout.surround());
    }

    // For a crossfade between a copy of the voice and the voice after a change.
    [[nodiscard]] bool can_cross_over(Frame now) const;
    void cross_out(Frames crossfade, Frame now);
    void cross_in(Frames crossfade, Frame now);

    /// Releases its envelope, or else fades away.
    void stop(Frames fade, const MoveTimes& timing, Frame now);
    void fade_away(Frames fade, Frame now);
    void pause(const MoveTimes& timing, Frame now);
    void resume(const MoveTimes& timing, Frame now);
    /// False if the voice is not in space, and so does not care.
    bool listener_moved(bool jump);

    /// Whether it is paused, and its fade into the pause is over.
    [[nodiscard]] bool held() const { return held_; }
    /// Whether a stop's fade or a release is under way.
    [[nodiscard]] bool leaving() const { return end_ != kNever; }
    /// Gain x fade x the share of its view that is left: what is lost if it is stolen.
    [[nodiscard]] double worth(Frame now) const;
    /// No more than its worth on any of those frames that lie in its present piece.
    [[nodiscard]] double least_worth(Frame now, Frame last) const;
    /// Whether its clip's level is above `power` now or within `lookahead`, at its present pitch.
    [[nodiscard]] Activity activity(float power, Frames lookahead, Frame now) const;
    /// Where its `for` or its clip's part, without a tail, has ended, or would end at its present pitch. It may be
    /// kNever.
    [[nodiscard]] Frame natural_end(Frame now) const;
    [[nodiscard]] double envelope_level(Frame now) const { return envelope_.level().at(now); }
    [[nodiscard]] const Patch& patch() const { return *patch_; }
    [[nodiscard]] const ClipView* view() const { return view_; }
    [[nodiscard]] Cursor cursor(Frame now) const { return cursor_.after(now - origin_); }
    [[nodiscard]] BusId bus() const { return bus_; }

    /// What it holds of later commands: one for each control that can point to something.
    enum KeepSlot : std::uint8_t {

        for_gain,
        for_pan,
        for_pitch,
        for_hz,
        for_position,
        for_clips,
        keep_slots
    };
    std::array<KeepAlive, keep_slots> keeps;

private:
    template <typename Visit>
    void for_each_gain(const Visit& visit) const;
    [[nodiscard]] bool centred() const { return centred_ && pairs_ == 1 && (view_ == nullptr || !view_->stereo()); }
    /// The scene's last frames, if they cut the voice off.
    [[nodiscard]] FrameRange closing(Frame runs_out, const Setup& setup) const;
    bool reach_length(Frame now, const MoveTimes& timing);
    /// Returns the mean speed.
    double settle_cursor(SpanEnd& span_end, const VoiceContext& context);
    [[nodiscard]] double pitch_at(Frame frame, const VoiceContext& context) const;
    [[nodiscard]] Frame part_end(Frame now) const;
    [[nodiscard]] Frame view_end(Frame now, Frame cell_end) const;
    void describe_panning(VoiceSpan& span, Tile& tile) const;
    void describe_round(VoiceSpan& span, Tile& tile) const;
    /// `value` gives each ramp's factor.
    template <typename ValueOf>
    [[nodiscard]] double worth_by(const ValueOf& value, Frame frame) const;

    const Patch* patch_;
    const ClipView* view_;
    RandomDraw draw_;
    double pitch_shift_;
    BusId bus_;
    Resampler resampler_;
    std::uint8_t pairs_;
    bool by_azimuth_;  ///< Then pan_ is in degrees.
    bool centred_;
    bool carried_on_;
    bool interpolated_ = false;
    bool length_reached_ = false;
    bool held_ = false;
    bool above_nyquist_ = false;

    Frame started_;
    Frame length_end_;    ///< Where `for` runs out.
    Frame end_ = kNever;  ///< Where a stop's fade or a release is over.
    Frame origin_;        ///< Where the piece began.
    Frame change_ = kNever;
    Cursor cursor_;  ///< At origin_.
    const dsp::PitchBand* band_ = nullptr;
    float edge_ = 0;

    dsp::Automation sound_gain_;
    dsp::Automation gain_;
    dsp::Automation sound_pitch_;
    dsp::Automation pitch_;
    dsp::Automation hz_;
    dsp::Automation pan_;
    dsp::SideGains sides_;  ///< For a pan of sides_pan_.
    double sides_pan_ = 0;

    EnvelopeState envelope_;
    Fades fades_;
    dsp::Ramp entry_;  ///< A music crossfade's way in.
    dsp::Ramp exit_ = dsp::Ramp::steady(1);
    dsp::Ramp gate_ = dsp::Ramp::steady(1);  ///< Closed by a pause, and moved by a crossfade.
    std::optional<Emitter> emitter_;
};

}  // namespace mixdown::mixer
