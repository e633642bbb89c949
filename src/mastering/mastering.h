// The last steps of the master: loudness gain, limiter or over guard, soft limit and the one clamp.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "base/audio_block.h"
#include "kernels/shapers.h"
#include "mastering/limiter_envelope.h"
#include "mastering/over_guard.h"

namespace mixdown::mastering {

struct MasteringSettings {
    /// Mono has two planes: both sides become (left + right) / 2 before anything else, so that what is
    /// limited is what is written.
    Layout layout;
    Decibels gain{0};
    std::optional<LimiterSettings> limiter;
    std::optional<double> soft_limit;
    bool clamps = true;         ///< Only a track with no soft limit can do without.
    bool guards_overs = false;  ///< In place of a limiter and a soft limit. Blocks then need kLeadRoom.

    /// Whether something turns peaks down, with a gain that depends on the frames before and after.
    [[nodiscard]] bool reduces() const { return limiter || guards_overs; }
};

/// The part of a block that is to be heard, with the limiter's latency taken out.
struct MasteredPart {
    Frame first = 0;
    AudioBlock sound;
    std::int64_t clamped = 0;  ///< As Mastering::process() counts.
    float lowest_gain = 1;     ///< The limiter's or the guard's.
    Overs overs;               ///< That the guard has turned down.
};

class Limiter;

/// The limiter works on a grid that starts with the first block, so a part of a render must still be fed from frame 0.
class Mastering {
public:
    Mastering(const MasteringSettings& settings, SampleRate rate);
    ~Mastering();

    /// By how many frames process() delays the signal; 0 unless it reduces. The driver runs that far ahead.
    [[nodiscard]] Frames latency() const noexcept;
    /// How far before a range the guard has to be fed.
    [[nodiscard]] Frames pre_roll() const noexcept { return guard_ ? guard_->memory() : 0; }

    /// For settings with no guard. Works in place on a block of any length, and never allocates. Clamps to -1..1, and
    /// leaves zeros positive. Returns the number of samples that the clamp changed; in mono, each frame counts once.
    std::int64_t process(const AudioBlock& block) noexcept;

    /// Takes the unmastered frames from `first` on, and returns those of the output that lie in `wanted`. The input
    /// has to run latency() frames past `wanted`. Unless it reduces, threads may call it at once and in any order.
    /// If it does, `gains` gets its gain for each frame that is returned, unless it is null.
    MasteredPart process_range(const AudioBlock& block, Frame first, FrameRange wanted,
                               float* gains = nullptr) noexcept;

private:
    /// `heard` is a part of the delayed block.
    void guard(OverGuard& guard, const AudioBlock& block, FrameRange heard, MasteredPart& part, float* gains) noexcept;
    /// All that follows the limiter or the guard.
    [[nodiscard]] std::int64_t finish(const AudioBlock& block) const noexcept;

    kernels::GainTrim trim_;
    std::optional<float> soft_limit_;
    bool clamps_;
    std::unique_ptr<Limiter> limiter_;
    std::optional<OverGuard> guard_;
};

}  // namespace mixdown::mastering
