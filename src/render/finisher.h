// The last steps of one track of the premix, the mix or a stem, on its way to its listeners.
#pragma once

#include <atomic>
#include <vector>

#include "dsp/history.h"
#include "mastering/mastering.h"
#include "render/listener.h"

namespace mixdown::render {

/// Takes a track through Mastering, and hands what lies in a range to its listeners.
class Finisher {
public:
    Finisher(const mastering::MasteringSettings& settings, SampleRate rate, FrameRange range,
             std::vector<SoundListener*> listeners)
        : mastering_(settings, rate), stateful_(settings.reduces()), range_(range), listeners_(std::move(listeners)) {}

    [[nodiscard]] Frames latency() const { return mastering_.latency(); }
    [[nodiscard]] Frames pre_roll() const { return mastering_.pre_roll(); }
    [[nodiscard]] const mastering::Overs& overs() const { return overs_; }
    [[nodiscard]] std::int64_t clipped() const { return clipped_; }
    [[nodiscard]] std::optional<Frame> first_clipped() const {
        return clipped_ > 0 ? std::optional(first_clipped_.load()) : std::nullopt;
    }
    [[nodiscard]] bool silent() const { return !heard_; }
    [[nodiscard]] float lowest_gain() const { return lowest_gain_; }

    /// `block` starts on frame `first`. With `gains`, the limiter writes its gain there for each frame that is heard.
    mastering::MasteredPart take(TileJob& job, Frame first, const AudioBlock& block, float* gains = nullptr);

private:
    void note_clipping(const mastering::MasteredPart& part);

    mastering::Mastering mastering_;
    bool stateful_;
    FrameRange range_;
    std::vector<SoundListener*> listeners_;
    OrderedStage stage_;
    float lowest_gain_ = 1;
    mastering::Overs overs_;
    std::atomic<std::int64_t> clipped_ = 0;
    std::atomic<Frame> first_clipped_ = kNever;
    std::atomic<bool> heard_ = false;
};

/// Holds a stem back by the latency of the mix's limiter, so that it can take the same gains.
class StemDelay {
public:
    StemDelay(int channels, Frames latency);

    /// In place.
    void process(TileJob& job, const AudioBlock& block);

private:
    static constexpr Frames kPiece = 1024;

    Frames latency_;
    std::vector<dsp::History<float>> planes_;
    OrderedStage stage_;
};

}  // namespace mixdown::render
