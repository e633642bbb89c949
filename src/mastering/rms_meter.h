// The unweighted level of a signal, and its noise floor. Every platform and block length gives the same bits.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "base/audio_block.h"
#include "kernels/sections.h"
#include "mastering/silence_finder.h"

namespace mixdown::mastering {

/// Levels are the mean over the channels, with a full-scale sine at -3 dB. Digital silence has none.
class RmsMeter {
public:
    explicit RmsMeter(SampleRate rate) : rate_(rate), silences_(rate) {}

    /// Takes a block of any length, always of the same channels, and leaves it as it is.
    void add(const AudioBlock& block);

    [[nodiscard]] std::optional<Decibels> rms() const;
    /// Of the quietest half second that starts on a multiple of 10 ms and has no digital silence in it, or of the
    /// whole of a shorter signal.
    [[nodiscard]] std::optional<Decibels> noise_floor() const;
    /// Where that starts, counted from the first frame that was added.
    [[nodiscard]] Frame noise_floor_at() const { return quietest_at_; }

    /// From the first to the last sound that stands out from the floor. Nothing for silence.
    [[nodiscard]] std::optional<FrameRange> sounding() const;
    [[nodiscard]] Frames frames() const { return frame_; }

private:
    /// The least power of three steps in a row, so that a click counts for nothing.
    struct Held {
        FrameRange frames;
        double power = 0;
    };

    static constexpr std::int64_t kStepsInASecond = 100;
    static constexpr std::int64_t kWindowSteps = kStepsInASecond / 2;

    [[nodiscard]] Frame start_of(std::int64_t step) const { return step * rate_.hz / kStepsInASecond; }
    [[nodiscard]] double open_energy() const;
    void close_step();
    void note_held_level();

    SampleRate rate_;
    SilenceFinder silences_;
    Frame frame_ = 0;
    std::int64_t steps_ = 0;
    /// Of the open step, for each pair of channels.
    std::array<kernels::PartialSums, kMaxMixChannels / 2> squares_{};
    int pairs_ = 1;
    std::array<double, kWindowSteps> recent_{};  ///< The energies of the last steps, as a ring.
    double energy_ = 0;                          ///< Of all whole steps.
    std::optional<double> least_power_;
    Frame quietest_at_ = 0;
    // The floor is known only at the end, so these keep every level that could then prove to be the first or the last.
    std::vector<Held> above_all_before_;
    std::vector<Held> above_all_after_;
};

}  // namespace mixdown::mastering
