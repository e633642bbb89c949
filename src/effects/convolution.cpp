// Which channel goes through which part of a response. convolver.h has the method.
#include "effects/convolution.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <tuple>
#include <utility>

#include "dsp/comb.h"
#include "effects/convolver.h"
#include "effects/curves.h"

namespace mixdown::effects {
namespace {

/// A response's channels, ready for use. For the centre there is one: what a sound on both inputs gives to the mean of
/// the two outputs.
class ResponsePaths {
public:
    ResponsePaths(const ConvolutionSettings& settings, bool centre) : response_(settings.response) {
        const auto& channels = response_->channels;
        double energy = 0;
        for (const std::vector<float>& channel : channels) {
            for (const double tap : channel) energy += tap * tap;
        }
        const double sides = channels.size() > 1 ? 2 : 1;
        const double size = std::sqrt(energy / sides);
        MIXDOWN_EXPECTS(size > 0);
        const double gain = (settings.normalize ? 1 / size : 1) / (centre ? sides : 1);
        const std::size_t summed = centre ? channels.size() : 1;
        std::vector<float> taps(channels.front().size());
        for (std::size_t first = 0; first < channels.size(); first += summed) {
            for (std::size_t i = 0; i < taps.size(); ++i) {
                double tap = 0;
                for (std::size_t channel = first; channel < first + summed; ++channel) tap += channels[channel][i];
                taps[i] = std::abs(tap) > kFaintest * size ? static_cast<float>(tap * gain) : 0;
            }
            paths_.emplace_back(taps);
        }
    }

    /// All effects that use a response in one way share one of these.
    static std::shared_ptr<const ResponsePaths> shared(const ConvolutionSettings& settings, bool centre) {
        static std::mutex mutex;
        static std::map<std::tuple<const ImpulseResponse*, bool, bool>, std::weak_ptr<const ResponsePaths>> in_use;
        const std::scoped_lock lock(mutex);
        auto& known = in_use[{settings.response.get(), settings.normalize, centre}];
        if (auto paths = known.lock()) return paths;
        auto paths = std::make_shared<const ResponsePaths>(settings, centre);
        known = paths;
        std::erase_if(in_use, [](const auto& entry) { return entry.second.expired(); });
        return paths;
    }

    /// Whether each side also sounds on the other.
    [[nodiscard]] bool cross() const noexcept { return paths_.size() == 4; }

    [[nodiscard]] std::vector<const PartitionedResponse*> from(std::size_t side) const {
        if (cross()) return {&paths_[2 * side], &paths_[2 * side + 1]};
        return {&paths_[side % paths_.size()]};
    }

private:
    /// Taps this far under the whole are dropped, or their products would be denormal.
    static constexpr double kFaintest = 1e-12;

    std::shared_ptr<const ImpulseResponse> response_;  ///< So that no other response can take its address.
    std::vector<PartitionedResponse> paths_;
};

Frames convolution_tail(const ConvolutionSettings& settings, SampleRate rate) {
    return rate.frames(settings.predelay) + std::ssize(settings.response->channels.front()) - 1;
}

/// A transform spreads its rounding over its whole block. This forces zeros where all that the response reaches is
/// silent.
class SilenceGate {
public:
    explicit SilenceGate(Frames taps) : taps_(taps) {}
    void clear() noexcept { quiet_ = 0; }

    void apply(StereoBlock input, StereoBlock wet) noexcept {
        const auto silent = [&](Frame at) { return input.left[at] == 0 && input.right[at] == 0; };
        const Frames before = std::exchange(quiet_, 0);
        // A silence that matters holds one of these frames, since it is as long as the response or touches an end.
        for (Frame probe = 0; probe < input.frames;
             probe = std::max(std::min(probe + taps_, input.frames - 1), probe + 1)) {
            if (!silent(probe)) continue;
            Frame begin = probe;
            while (begin > 0 && silent(begin - 1)) --begin;
            while (probe < input.frames && silent(probe)) ++probe;
            if (begin == 0) begin = -before;
            const Frame unreached = std::max<Frame>(begin + taps_ - 1, 0);
            if (unreached < probe) wet.part(unreached, probe - unreached).clear();
            if (probe == input.frames) quiet_ = probe - begin;
        }
    }

private:
    Frames taps_;
    Frames quiet_ = 0;  ///< At the end of the input so far.
};

/// In the pair of C and the LFE it works on C alone.
class Convolution final : public Effect {
public:
    Convolution(const ConvolutionSettings& settings, const Placement& placement)
        : sides_(placement.pair == Layout::kCentrePair ? 1 : 2),
          tail_(convolution_tail(settings, placement.rate)),
          paths_(ResponsePaths::shared(settings, sides_ == 1 && settings.response->channels.size() > 1)),
          lookahead_(settings.realtime ? 0 : placement.lookahead),
          mix_(placement, settings.mix, sides_),
          wet_(sides_, std::max(kPieceFrames, lookahead_)),
          gates_(sides_, SilenceGate(std::ssize(settings.response->channels.front()))) {
        const Frames predelay = placement.rate.frames(settings.predelay);
        for (int side = 0; side < sides_; ++side) {
            convolvers_.emplace_back(paths_->from(side), lookahead_);
            if (predelay > 0) predelays_.emplace_back(predelay, kernels::CombGains{});
        }
    }

    void process(const Piece& piece) noexcept override {
        const AudioBlock sound{piece.sound.planes, sides_, piece.sound.frames};
        const AudioBlock wet = wet_.first(sound.frames);
        const auto convolve = [&](int side) {
            const auto outputs = paths_->cross() ? wet.used() : wet.used().subspan(side, 1);
            convolvers_[side].process(sound.planes[side], piece.frames(), outputs, paths_->cross() && side > 0);
        };
        if (piece.partner != nullptr && sides_ == 2 && !paths_->cross()) {
            piece.partner->run_both([&] { convolve(0); }, [&] { convolve(1); });
        } else {
            for (int side = 0; side < sides_; ++side) convolve(side);
        }
        for (int side = 0; side < sides_; ++side) {
            const StereoBlock input =
                paths_->cross() ? sound.pair(0) : StereoBlock{sound.planes[side], sound.planes[side], sound.frames};
            gates_[side].apply(input, {wet.planes[side], wet.planes[side], wet.frames});
        }
        for (std::size_t side = 0; side < predelays_.size(); ++side)
            predelays_[side].process(wet.planes[side], wet.frames);
        for_each_piece({0, sound.frames}, kPieceFrames, [&](FrameRange part) {
            const AudioBlock dry = sound.part(part.begin, part.size());
            mix_.apply({dry, dry, piece.first + part.begin, piece.ramps}, dry, [&](double mix) {
                for (int side = 0; side < sides_; ++side) {
                    kernels::add_wet(dry.planes[side], static_cast<float>(1 - mix), wet.planes[side] + part.begin,
                                     static_cast<float>(mix), dry.frames);
                }
            });
        });
    }

    [[nodiscard]] bool looks_ahead() const noexcept override { return lookahead_ > 0; }

    void clear() noexcept override {
        for (SilenceGate& gate : gates_) gate.clear();
        for (Convolver& convolver : convolvers_) convolver.clear();
        for (dsp::Comb& predelay : predelays_) predelay.clear();
    }

    [[nodiscard]] Traits ringing_at(ParameterPeaks peaks) const noexcept override { return mix_.ringing(tail_, peaks); }

private:
    int sides_;
    Frames tail_;
    std::shared_ptr<const ResponsePaths> paths_;
    Frames lookahead_;
    WetShare mix_;
    AudioBuffer wet_;
    std::vector<SilenceGate> gates_;
    std::vector<Convolver> convolvers_;
    std::vector<dsp::Comb> predelays_;
};

}  // namespace

Descriptor describe(ConvolutionSettings& settings) {
    return {"convolution",
            {
                {"file", ResponseFile{&settings.response}, "The impulse response: mono, stereo, or LL, LR, RL and RR"},
                mix_parameter(settings.mix),
                {"predelay", &settings.predelay, "The gap before the response", {0, 1}},
                {"normalize", &settings.normalize, "Whether the response is scaled to an energy of 1 a side"},
                {"realtime", &settings.realtime,
                 "On a bus: do without looking ahead, which costs more and differs only in rounding"},
            }};
}

Traits traits(const ConvolutionSettings& settings, SampleRate rate) {
    if (!settings.response || settings.mix == 0) return {};
    // Each side keeps the spectra of as much input as the response is long, at two values a sample.
    const Frames tail = convolution_tail(settings, rate);
    // It rests only after a whole block of silence more, so that waiting for that cuts no block short.
    return {.tail = tail,
            .memory = tail + kLongestLookahead,
            .widens = settings.response->channels.size() > 1,
            .stored = 5 * tail + (tail > kLongestLookahead / 2 ? 32 * kLongestLookahead : 0)};
}

std::unique_ptr<Effect> make_effect(const ConvolutionSettings& settings, const Placement& placement) {
    MIXDOWN_EXPECTS(settings.response != nullptr);
    if (settings.mix == 0 && !placement.control("mix", settings.mix).can_move()) return nullptr;
    return std::make_unique<Convolution>(settings, placement);
}

}  // namespace mixdown::effects
