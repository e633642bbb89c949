// A voice's place in space, and what the listener hears of it.
#pragma once

#include <array>
#include <optional>

#include "mixer/move_times.h"

namespace mixdown::mixer {

/// Cut toward zero, as integer arithmetic does. A decimal such as 0.9 counts as that, not as the double just below it.
inline std::int64_t whole_percent(double percent) { return math::floor(percent + 1e-9); }

class MovingVector {
public:
    MovingVector(const VectorValue& value, Frame now) : axes_{{{value[0], now}, {value[1], now}, {value[2], now}}} {}

    void steer(const VectorValue& value, Glide glide, Frames usual, Frame now);
    bool watch(SpanEnd& span_end);
    [[nodiscard]] dsp::Vector at(Frame frame) const;
    /// In units a frame. A jump between two keys is no motion.
    [[nodiscard]] dsp::Vector velocity(Frame frame) const;

private:
    std::array<dsp::Automation, 3> axes_;
};

struct Listener {
    MovingVector position{{}, 0};
    MovingVector right{{{{1}, {0}, {0}}}, 0};
    MovingVector up{{{{0}, {1}, {0}}}, 0};
    KeepAlive up_keys;
    KeepAlive position_keys;
    KeepAlive right_keys;
};

/// Works out the gains and the Doppler ratio once a cell, and joins them by straight lines. So nothing that moves can
/// click, not even as it crosses the listener or the edge of its range.
class Emitter {
public:
    /// It takes up its place at once, unless it has `sides` to leave from.
    Emitter(const Location& location, const DistanceModel& distance, std::optional<dsp::SideGains> sides, Frame now);

    void move(const VectorValue& position, Glide glide, Frames usual, Frame now);
    void set_velocity(const dsp::Vector& velocity);
    /// Ends the present cell, because something that it was worked out from has changed.
    void disturb(bool jump);

    void settle(SpanEnd& span_end, Listener& listener, const Setup& setup, Frames cell);

    /// The two sides' gains include the distance's.
    [[nodiscard]] const dsp::Ramp& left() const { return left_; }
    [[nodiscard]] const dsp::Ramp& right() const { return right_; }
    /// In surround, these two take their place. The azimuth is in degrees, and takes the shorter way round.
    [[nodiscard]] const dsp::Ramp& gain() const { return left_; }
    [[nodiscard]] const dsp::Ramp& azimuth() const { return right_; }
    [[nodiscard]] const dsp::Ramp& doppler() const { return doppler_; }
    [[nodiscard]] double distance_gain() const { return distance_gain_; }
    /// For integer arithmetic.
    [[nodiscard]] std::int64_t distance_percent() const;

private:
    [[nodiscard]] double doppler_at(Frame frame, const dsp::Bearing& bearing, const Setup& setup) const;

    MovingVector position_;
    std::optional<dsp::Vector> velocity_;
    DistanceModel distance_model_;
    bool travelling_;  ///< Whether a change of position is a motion, which gives Doppler.
    bool jump_;
    Frame due_ = -kNever;
    dsp::Ramp left_;
    dsp::Ramp right_;
    dsp::Ramp doppler_ = dsp::Ramp::steady(1);
    double distance_ = 0;
    double distance_gain_ = 1;
};

}  // namespace mixdown::mixer
