// Loudness by ITU-R BS.1770-4, and its range by EBU Tech 3342. Every platform and block length gives the same bits.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/audio_block.h"
#include "dsp/cascade.h"
#include "mastering/levels.h"
#include "mastering/loudest_window.h"

namespace mixdown::mastering {

/// The gated loudness in LUFS of steps of 100 ms with these K-weighted `powers`, after `gain`.
std::optional<double> integrated_loudness(std::span<const double> powers, Decibels gain = {});

/// The powers of those steps alone, end to end.
std::vector<double> powers_in(std::span<const double> powers, std::span<const FrameRange> steps);

class LoudnessMeter {
public:
    /// Only a full meter has the highest levels and the loss in mono.
    enum class Detail : std::uint8_t { plain, full };

    /// In mono, only the first plane counts.
    LoudnessMeter(SampleRate rate, Layout layout, Detail detail = Detail::plain);

    /// Takes a block of any length, and leaves it as it is.
    void add(const AudioBlock& block);

    /// In LUFS. Nothing for a signal shorter than 400 ms, or one that never rises above -70 LUFS.
    [[nodiscard]] std::optional<double> integrated() const { return integrated_loudness(powers_); }
    /// In LUFS, over every frame and with no gate, for a signal that is too short for one. Nothing for silence.
    [[nodiscard]] std::optional<double> ungated() const;
    /// In LU. Nothing for a signal shorter than 3 s, or one that never rises above -70 LUFS.
    [[nodiscard]] std::optional<double> loudness_range() const;

    /// Each with the start of its window. Nothing for silence, or for a signal that is shorter than the window.
    [[nodiscard]] Reading max_momentary() const { return highest(loudest_moment_); }
    [[nodiscard]] Reading max_short_term() const { return highest(loudest_short_term_); }
    /// For stereo: by how many LU the mean of the sides, played on both, is quieter.
    [[nodiscard]] std::optional<double> mono_loss() const;

    /// Entry i is the loudness in LUFS of the 400 ms, or the 3 s, that end at frame (i + 1) x step().
    /// Silence comes before the signal, and reads as -infinity.
    [[nodiscard]] std::vector<double> momentary() const;
    [[nodiscard]] std::vector<double> short_term() const;

    /// 100 ms, to the nearest frame.
    [[nodiscard]] Frames step() const { return step_; }
    /// The K-weighted power of each whole step so far, summed over the channels by their weights.
    [[nodiscard]] std::span<const double> powers() const { return powers_; }

private:
    /// Two channels of equal weight, or one that is measured on both sides.
    struct ChannelPair {
        int left = 0;
        int right = 0;
        double weight = 1;
        dsp::Cascade weighting;
        kernels::PartialSums energies{};  ///< Of the open step.
    };

    void add_to(ChannelPair& pair, StereoBlock block, Frame first);
    void add_in_detail(ChannelPair& pair, StereoBlock weighted, Frames into_step);
    void close_step();
    [[nodiscard]] double open_energy() const;
    [[nodiscard]] Reading highest(LoudestWindow window) const;
    [[nodiscard]] Frames end_of_tick(std::size_t tick) const {
        return step_ * static_cast<Frames>(tick + 1) / static_cast<Frames>(LoudestWindow::kTicks);
    }

    SampleRate rate_;
    bool detailed_;
    Frames step_;
    std::vector<ChannelPair> pairs_;
    StereoBuffer weighted_{1024};
    Frame frame_ = 0;
    std::vector<double> powers_;
    LoudestWindow::Step ticks_{};
    LoudestWindow loudest_moment_;
    LoudestWindow loudest_short_term_;
    kernels::PartialSums mid_energies_{};
    std::vector<double> mid_powers_;
};

}  // namespace mixdown::mastering
