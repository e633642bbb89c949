// A dynamic high shelf. A second-order Butterworth filter splits the sound into highs, a band and lows that add up to
// it exactly. Weighting them by g, sqrt(g) and 1 gives the power response (1 + g^2 w^4) / (1 + w^4): a shelf with no
// bump, whose poles never move, and which at g = 1 is no filter at all.
#include "effects/deesser.h"

#include <algorithm>
#include <array>
#include <numbers>
#include <vector>

#include "dsp/cascade.h"
#include "effects/dynamics.h"
#include "kernels/samples.h"

namespace mixdown::effects {
namespace {

constexpr Seconds kDeesserAttack{0.001};
constexpr Seconds kDeesserRelease{0.03};

/// The filters of one pair of channels.
struct SibilanceFilters {
    explicit SibilanceFilters(double warp)
        : detector(std::array{highpass(warp, 1.0 / 12), highpass(warp, 3.0 / 12), highpass(warp, 5.0 / 12)}),
          highs(std::array{highpass(warp, 0.25)}),
          band(std::array{dsp::Svf{warp, std::numbers::sqrt2, 0, std::numbers::sqrt2, 0}}) {}

    /// A Butterworth section whose poles lie `half_turns` from the real axis.
    static dsp::Svf highpass(double warp, double half_turns) {
        return {warp, 2 * math::cos_turns(half_turns / 2), 1, 0, 0};
    }

    [[nodiscard]] bool ring() const noexcept { return detector.rings() || highs.rings() || band.rings(); }

    dsp::Cascade detector;  ///< Of the sixth order, so that a loud vowel does not leak into it.
    dsp::Cascade highs;
    dsp::Cascade band;
    bool in_use = false;  ///< In this piece.
};

class Deesser final : public Effect {
public:
    Deesser(const DeesserSettings& settings, const Placement& placement)
        : threshold_(placement.control("threshold_db", settings.threshold.value)),
          half_range_(in_octaves(settings.range) / 2),
          ballistics_(kDeesserAttack, kDeesserRelease, placement.rate, 1),
          pairs_(placement.channels / 2, SibilanceFilters(dsp::prewarp(settings.frequency, placement.rate))),
          detected_(placement.channels, kPieceFrames) {}

    void process(const Piece& piece) noexcept override {
        find_roots(piece);
        for (int pair = 0; pair < piece.sound.pairs(); ++pair) {
            if (pairs_[pair].in_use) shelve(pairs_[pair], piece.sound.pair(pair), piece.first);
        }
    }

    void clear() noexcept override {
        ballistics_.clear();
        for (SibilanceFilters& filters : pairs_) {
            for (dsp::Cascade* cascade : {&filters.detector, &filters.highs, &filters.band}) cascade->clear();
        }
    }

private:
    /// The square root of each frame's gain. The gain holds the band's peaks at the threshold, as far as the range
    /// goes.
    void find_roots(const Piece& piece) noexcept {
        const Frames frames = piece.sound.frames;
        AudioBlock detected = detected_.first(frames);
        int used = 0;
        for (int pair = 0; pair < piece.sound.pairs(); ++pair) {
            SibilanceFilters& filters = pairs_[pair];
            filters.in_use = filters.ring() || !kernels::silent(piece.sound.pair(pair));
            if (filters.in_use) filters.detector.process(piece.sound.pair(pair), detected.pair(used++), piece.first);
        }
        detected.channels = 2 * used;
        float* values = roots_.data();
        detector_.frame_peaks(detected, values);
        detector_.relate(values, threshold_.over(piece), piece.frames());
        kernels::peaks_to_reductions({.slope = 0.5F}, values, frames);
        for (Frame i = 0; i < frames; ++i) values[i] = std::min(values[i], half_range_);
        ballistics_.smooth(values, frames);
        kernels::reductions_to_gains(values, 1, frames);
    }

    void shelve(SibilanceFilters& filters, StereoBlock sound, Frame first) noexcept {
        const StereoBlock highs = highs_.first(sound.frames);
        const StereoBlock band = band_.first(sound.frames);
        filters.highs.process(sound, highs, first);
        filters.band.process(sound, band, first);
        kernels::lower_highs(sound, highs, band, roots_.data());
    }

    Control threshold_;
    float half_range_;  ///< In octaves.
    Ballistics ballistics_;
    std::vector<SibilanceFilters> pairs_;
    AudioBuffer detected_;
    PeakDetector detector_;
    Buffer<float> roots_{kPieceFrames};
    StereoBuffer highs_{kPieceFrames};
    StereoBuffer band_{kPieceFrames};
};

}  // namespace

Descriptor describe(DeesserSettings& settings) {
    return {"deesser",
            {
                {"hz", &settings.frequency, "Where the band that it lowers begins", {1000, 20'000}},
                threshold_parameter(settings.threshold, "The peak level at which it holds that band"),
                {"range_db", &settings.range, "The most that it lowers the band", {0, 48}},
            }};
}

Traits traits(const DeesserSettings& /*settings*/, SampleRate rate) {
    return {.memory = Ballistics::memory(kDeesserAttack, kDeesserRelease, rate), .linked = true};
}

std::unique_ptr<Effect> make_effect(const DeesserSettings& settings, const Placement& placement) {
    return std::make_unique<Deesser>(settings, placement);
}

}  // namespace mixdown::effects
