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
#include "effects/curves.h"
#include "effects/delay_ring.h"
#include "effects/presets.h"
#include "effects/reverb_design.h"
#include "kernels/mix.h"

namespace mixdown::effects {
namespace {

using kernels::kNetworkFrames;

constexpr std::array<Hertz, kernels::kNetworkRotors> kRotorSpeeds{{{0.37}, {-0.59}, {0.73}, {-0.97}}};

Frames reverb_tail(Seconds predelay, Seconds decay, SampleRate rate) {
    return rate.frames({predelay.value + decay.value * kTailFall.value / 60});
}

/// A reverb neither hears the LFE nor changes it.
AudioBlock without_lfe(AudioBlock block) {
    if (block.channels > Layout::kLfeChannel) block.planes[Layout::kLfeChannel] = block.planes[--block.channels];
    return block;
}

void fold_to_stereo(const AudioBlock& sound, StereoBlock to) {
    to.copy_from(sound.pair(0));
    for (int channel = 2; channel < sound.channels; ++channel) {
        if (channel == Layout::kLfeChannel) continue;
        const SpeakerGains gains = Layout::stereo().gains_from(Layout::of(sound.channels), channel);
        const kernels::MixInput input{{kernels::SampleLayout::f32_mono, sound.planes[channel]},
                                      static_cast<float>(gains[0]),
                                      static_cast<float>(gains[1])};
        kernels::mix({&input, 1}, to);
    }
}

class Reverb final : public Effect {
public:
    Reverb(const ReverbSettings& settings, const Placement& placement)
        : rate_(placement.rate),
          predelay_(settings.predelay),
          design_(settings, rate_, placement.channels),
          decay_(placement.control("decay", settings.decay.value)),
          mix_(placement, settings.mix, placement.channels == 2 ? 2 : placement.channels - 1),
          glide_ends_{design_.losses, design_.losses} {
        const Frames predelay = rate_.frames(settings.predelay);
        for (std::size_t side = 0; side < inlets_.size(); ++side) {
            if (predelay > 0) inlets_[side].emplace_back(predelay, kernels::CombGains{});
            for (const Frames length : design_.diffusers[side]) {
                inlets_[side].push_back(dsp::Comb::all_pass(length, ReverbDesign::kDiffusion));
            }
        }
        network_.loss_spacing = design_.loss_spacing;
        const Frames spread = 2 * design_.loss_spacing;
        for (int i = 0; i < kernels::kNetworkLines; ++i) {
            Frames reach = design_.lengths[i];
            for (const ReverbOutlet& outlet : design_.outlets) reach = std::max(reach, outlet.taps[i]);
            lines_.emplace_back(reach, spread, kNetworkFrames);
            longest_run_ = std::min(longest_run_, design_.lengths[i] - spread);
        }
    }

    void process(const Piece& piece) noexcept override {
        const StereoBlock input = input_.first(piece.sound.frames);
        fold_to_stereo(piece.sound, input);
        for (dsp::Comb& comb : inlets_[0]) comb.process(input.left, input.frames);
        for (dsp::Comb& comb : inlets_[1]) comb.process(input.right, input.frames);
        const dsp::Ramp decay = decay_.over(piece);
        mix_.apply(piece, without_lfe(piece.sound), [&](double mix) {
            if (piece.sound.channels > 2) {
                kernels::scale(std::span(piece.sound.pair(Layout::kCentrePair).left, input.frames),
                               static_cast<float>(1 - mix));
            }
            for (Frames done = 0; done < input.frames;) {
                const Frame frame = piece.first + done;
                const FrameRange glide = glide_around(frame, kNetworkFrames, {decay});
                const StereoBlock run =
                    input.part(done, std::min({input.frames - done, glide.end - frame, longest_run_}));
                turn_rotors(frame - frame % kNetworkFrames);
                follow_decay(decay, glide, run, frame);
                circulate(run, frame);
                listen(piece.sound.part(done, run.frames), mix);
                done += run.frames;
            }
        });
    }

    [[nodiscard]] Traits ringing_at(ParameterPeaks peaks) const noexcept override {
        return mix_.ringing(reverb_tail(predelay_, {decay_.peak(peaks)}, rate_), peaks);
    }

    void clear() noexcept override {
        for (auto& inlet : inlets_) {
            for (dsp::Comb& comb : inlet) comb.clear();
        }
        for (DelayRing& line : lines_) line.clear();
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

    /// Sets the lines' losses. What keeps the wet level even under another decay is a gain on `input`, so the sound
    /// that is already in the room goes on from where it is.
    void follow_decay(const dsp::Ramp& decay, FrameRange glide, StereoBlock input, Frame first) noexcept {
        const auto tune = [&](ReverbLosses& losses, const ReverbLosses& at_hand, Seconds wanted) {
            if (losses.decay != wanted) losses = at_hand.decay == wanted ? at_hand : design_.losses_for(wanted);
        };
        auto& [from, to] = glide_ends_;
        tune(from, to, {decay.at(glide.begin)});
        tune(to, from, {decay.at(glide.end)});
        network_.losses = from.filters;
        network_.gliding = from.decay != to.decay;
        if (!network_.gliding && from.decay == design_.losses.decay) return;

        const auto frames = static_cast<float>(glide.size());
        network_.glided = first - glide.begin;
        for (int line = 0; line < kernels::kNetworkLines; ++line) {
            for (std::size_t tap = 0; tap < from.filters[line].size(); ++tap)
                network_.loss_steps[line][tap] = (to.filters[line][tap] - from.filters[line][tap]) / frames;
        }
        const auto gain_for = [&](const ReverbLosses& losses) {
            return static_cast<float>(std::sqrt(design_.losses.stored_energy / losses.stored_energy));
        };
        const float start = gain_for(from);
        if (!network_.gliding) return kernels::scale(input, start);
        const float step = (gain_for(to) - start) / frames;
        for (Frame i = 0; i < input.frames; ++i) {
            const float gain = start + static_cast<float>(network_.glided + i) * step;
            input.left[i] *= gain;
            input.right[i] *= gain;
        }
    }

    void circulate(StereoBlock input, Frame first) noexcept {
        for (std::size_t i = 0; i < lines_.size(); ++i) {
            network_.lines[i].head = lines_[i].open(first);
            network_.lines[i].end = lines_[i].past(design_.lengths[i]);
        }
        network_.elapsed = first % kNetworkFrames;
        kernels::run_network(network_, input);
    }

    void listen(const AudioBlock& output, double mix) const noexcept {
        for (const ReverbOutlet& outlet : design_.outlets) {
            const double wet = mix / outlet.excess;
            kernels::NetworkTaps taps{.gains = outlet.gains,
                                      .dry = static_cast<float>(1 - mix),
                                      .own_side = static_cast<float>(wet * design_.own_side),
                                      .other_side = static_cast<float>(wet * design_.other_side)};
            for (std::size_t i = 0; i < lines_.size(); ++i) taps.places[i] = lines_[i].past(outlet.taps[i]);
            kernels::listen_to_network(taps, output.pair(outlet.pair));
        }
    }

    struct Point {
        float cosine;
        float sine;
    };

    SampleRate rate_;
    Seconds predelay_;
    ReverbDesign design_;
    Control decay_;
    WetShare mix_;
    std::array<ReverbLosses, 2> glide_ends_;
    std::array<std::vector<dsp::Comb>, 2> inlets_;
    StereoBuffer input_{kPieceFrames};
    kernels::Network network_;
    std::vector<DelayRing> lines_;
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
    const Frames stored = rate.frames({1.5 + 2 * settings.predelay.value});
    if (settings.mix == 0) return {.linked = true, .stored = stored};
    return {.tail = reverb_tail(settings.predelay, settings.decay, rate),
            .widens = settings.width > 0,
            .linked = true,
            .stored = stored};
}

std::unique_ptr<Effect> make_effect(const ReverbSettings& settings, const Placement& placement) {
    return std::make_unique<Reverb>(settings, placement);
}

}  // namespace mixdown::effects
