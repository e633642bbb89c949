// A predelay, Schroeder all-passes that diffuse each side's input, and a feedback delay network (Jot and Chaigne,
// 1991).
//
// The network's matrix is modulated, and its lengths are not (Schlecht and Habets, 2015). That keeps its resonances
// moving, so that none rings out, yet it loses no highs to interpolation and bends no pitch.
#include "effects/reverb.h"

#include <algorithm>
#include <array>
#include <numbers>
#include <vector>

#include "dsp/comb.h"
#include "dsp/grid.h"
#include "effects/delay_ring.h"
#include "effects/presets.h"
#include "effects/reverb_design.h"

namespace mixdown::effects {
namespace {

using kernels::kNetworkFrames;

constexpr std::array<Hertz, kernels::kNetworkRotors> kRotorSpeeds{{{0.37}, {-0.59}, {0.73}, {-0.97}}};

class Reverb final : public Effect {
public:
    Reverb(const ReverbSettings& settings, SampleRate rate) : rate_(rate) {
        const ReverbDesign design(settings, rate);
        network_ = design.network;
        const Frames predelay = rate.frames(settings.predelay);
        for (std::size_t side = 0; side < inlets_.size(); ++side) {
            if (predelay > 0) inlets_[side].emplace_back(predelay, kernels::CombGains{});
            for (const Frames length : design.diffusers[side]) {
                inlets_[side].push_back(dsp::Comb::all_pass(length, ReverbDesign::kDiffusion));
            }
        }
        const Frames spread = 2 * network_.loss_spacing;
        for (int i = 0; i < kernels::kNetworkLines; ++i) {
            const Frames length = design.lengths[i];
            lines_.push_back({{std::max(length, design.taps[i]), spread, kNetworkFrames}, length, design.taps[i]});
            longest_run_ = std::min(longest_run_, length - spread);
        }
    }

    void process(StereoBlock piece, Frame first) noexcept override {
        const StereoBlock input = input_.first(piece.frames);
        input.copy_from(piece);
        for (dsp::Comb& comb : inlets_[0]) comb.process(input.left, input.frames);
        for (dsp::Comb& comb : inlets_[1]) comb.process(input.right, input.frames);
        dsp::for_each_piece(piece, first, kNetworkFrames, [&](StereoBlock cell, Frame start) {
            turn_rotors(start - start % kNetworkFrames);
            dsp::for_each_piece(cell, 0, longest_run_, [&](StereoBlock run, Frames offset) {
                circulate(input.part(start - first + offset, run.frames), run, start + offset);
            });
        });
    }

    void clear() noexcept override {
        for (auto& inlet : inlets_) {
            for (dsp::Comb& comb : inlet) comb.clear();
        }
        for (Line& line : lines_) line.ring.clear();
    }

private:
    /// Each rotor is a Givens rotation in the matrix. Over the cell that starts at `cell`, its sine and cosine are
    /// interpolated linearly, along a chord of the unit circle.
    void turn_rotors(Frame cell) noexcept {
        if (cell == rotor_cell_) return;
        const auto point = [&](std::size_t rotor, Frame frame) {
            const double turns =
                kRotorSpeeds[rotor].value * rate_.seconds(frame).value + 0.11 * static_cast<double>(rotor + 1);
            // A chord lies inside its circle, which would shorten the decay. This radius makes its mean gain 1.
            const double arc = 2 * std::numbers::pi * kRotorSpeeds[rotor].value * rate_.seconds(kNetworkFrames).value;
            const double radius = 1 + arc * arc / 12;
            return Point{static_cast<float>(radius * math::cos_turns(turns)),
                         static_cast<float>(radius * math::sin_turns(turns))};
        };
        for (std::size_t i = 0; i < chord_ends_.size(); ++i) {
            const Point from = cell == rotor_cell_ + kNetworkFrames ? chord_ends_[i] : point(i, cell);
            const Point to = chord_ends_[i] = point(i, cell + kNetworkFrames);
            network_.rotors[i] = {from.cosine, from.sine, (to.cosine - from.cosine) / kNetworkFrames,
                                  (to.sine - from.sine) / kNetworkFrames};
        }
        rotor_cell_ = cell;
    }

    void circulate(StereoBlock input, StereoBlock output, Frame first) noexcept {
        for (std::size_t i = 0; i < lines_.size(); ++i) {
            Line& line = lines_[i];
            network_.lines[i].head = line.ring.open(first);
            network_.lines[i].end = line.ring.past(line.length);
            network_.lines[i].tap = line.ring.past(line.tap);
        }
        network_.elapsed = first % kNetworkFrames;
        kernels::run_network(network_, input, output);
    }

    struct Line {
        DelayRing ring;
        Frames length;
        Frames tap;
    };

    struct Point {
        float cosine;
        float sine;
    };

    SampleRate rate_;
    std::array<std::vector<dsp::Comb>, 2> inlets_;
    StereoBuffer input_{kPieceFrames};
    kernels::Network network_;
    std::vector<Line> lines_;
    Frames longest_run_ = kNetworkFrames;  ///< At most the shortest delay, so a run never reads its own output.
    Frame rotor_cell_ = kNever;
    std::array<Point, kernels::kNetworkRotors> chord_ends_{};
};

/// A preset replaces all of the settings.
Choice preset_choice(ReverbSettings& settings) {
    const std::span<const ReverbPreset> presets = reverb_presets();
    Choice choice{.choose = [&settings, presets](std::size_t index) { settings = presets[index].settings; }};
    for (std::size_t index = 0; index < presets.size(); ++index) {
        choice.words.add({presets[index].name, index});
        if (presets[index].settings == settings) choice.chosen = index;
    }
    return choice;
}

}  // namespace

Descriptor describe(ReverbSettings& settings) {
    return {"reverb",
            {
                {"preset", preset_choice(settings),
                 "The kind of space, which gives decay, damping and predelay their defaults"},
                mix_parameter(settings.mix),
                {"decay", &settings.decay, "The time to fall 60 dB at 500 Hz", {0.05, 60}, Mobility::movable},
                {"damping", &settings.damping, "How much sooner the highs die away", kFraction},
                {"predelay", &settings.predelay, "The gap before the reverberation", {0, 1}},
                {"width", &settings.width, "From 0, mono, to 1", kFraction},
            }};
}

Traits traits(const ReverbSettings& settings, SampleRate rate) {
    if (settings.mix == 0) return {};
    return {.tail = rate.frames({settings.predelay.value + settings.decay.value * kTailFall.value / 60}),
            .widens = settings.width > 0};
}

std::unique_ptr<Effect> make_effect(const ReverbSettings& settings, SampleRate rate) {
    return std::make_unique<Reverb>(settings, rate);
}

}  // namespace mixdown::effects
