// The last steps of the master: loudness gain, limiter, soft limit and the one clamp.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "base/audio_block.h"
#include "kernels/shapers.h"
#include "mastering/limiter_envelope.h"

namespace mixdown::mastering {

struct MasteringSettings {
    /// Mono has two planes: both sides become (left + right) / 2 before anything else, so that what is
    /// limited is what is written.
    Layout layout;
    Decibels gain{0};
    std::optional<LimiterSettings> limiter;
    std::optional<double> soft_limit;
    bool clamps = true;  ///< Only a track with no soft limit can do without.
};

/// The part of a block that is to be heard, with the limiter's latency taken out.
struct MasteredPart {
    Frame first = 0;
    AudioBlock sound;
    std::int64_t clamped = 0;  ///< As Mastering::process() counts.
    float lowest_gain = 1;     ///< The limiter's.
};

class Limiter;

/// The limiter works on a grid that starts with the first block, so a part of a render must still be fed from frame 0.
class Mastering {
public:
    Mastering(const MasteringSettings& settings, SampleRate rate);
    ~Mastering();

    /// By how many frames process() delays the signal; 0 without a limiter. The driver runs that far ahead.
    [[nodiscard]] Frames latency() const noexcept;

    /// Works in place on a block of any length, and never allocates. Clamps to -1..1, and leaves zeros positive.
    /// Returns the number of samples that the clamp changed; in mono, each frame counts once.
    std::int64_t process(const AudioBlock& block) noexcept;

    /// Takes the unmastered frames from `first` on, and returns those of the output that lie in `wanted`. The input
    /// has to run latency() frames past `wanted`. Without a limiter, threads may call it at once and in any order.
    /// With one, `gains` gets its gain for each frame that is returned, unless it is null.
    MasteredPart process_range(const AudioBlock& block, Frame first, FrameRange wanted,
                               float* gains = nullptr) noexcept;

private:
    /// All that follows the limiter.
    [[nodiscard]] std::int64_t finish(const AudioBlock& block) const noexcept;

    kernels::GainTrim trim_;
    std::optional<float> soft_limit_;
    bool clamps_;
    std::unique_ptr<Limiter> limiter_;
};

}  // namespace mixdown::mastering
