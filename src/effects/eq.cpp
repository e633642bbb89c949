// Second-order bands in series. Each is a state-variable filter with trapezoidal integrators (Zavalishin; Simper), and
// has the response of the same band in Bristow-Johnson's Audio EQ Cookbook: a cut undoes the boost of the same size.
#include "effects/eq.h"

#include <cmath>
#include <vector>

#include "dsp/cascade.h"

namespace mixdown::effects {
namespace {

dsp::Svf band_filter(const EqBand& band, SampleRate rate) {
    MIXDOWN_EXPECTS(band.q > 0 && band.frequency.value > 0);
    const double warp = dsp::prewarp(band.frequency, rate);
    const double damping = 1 / band.q;
    const double gain = band.gain.gain();
    const double root = std::sqrt(gain);
    switch (band.shape) {
        case EqBand::Shape::bell: return {warp, damping / root, 1, damping * root, 1};
        case EqBand::Shape::low_shelf: return {warp / std::sqrt(root), damping, 1, damping * root, gain};
        case EqBand::Shape::high_shelf: return {warp * std::sqrt(root), damping, gain, damping * root, 1};
        case EqBand::Shape::lowpass: return {warp, damping, 0, 0, 1};
        case EqBand::Shape::highpass: return {warp, damping, 1, 0, 0};
        case EqBand::Shape::bandpass: return {warp, damping, 0, damping, 0};
        case EqBand::Shape::notch: break;
    }
    return {warp, damping, 1, 0, 1};
}

/// A bell or a shelf of 0 dB is left out.
std::vector<dsp::Svf> band_filters(const EqSettings& settings, SampleRate rate) {
    std::vector<dsp::Svf> filters;
    for (const EqBand& band : settings.bands) {
        const dsp::Svf filter = band_filter(band, rate);
        if (filter.high != 1 || filter.band != filter.damping || filter.low != 1) filters.push_back(filter);
    }
    return filters;
}

std::vector<Parameter> band_parameters(EqBand& band) {
    using enum EqBand::Shape;
    const WordList shapes{{"bell", bell},       {"low_shelf", low_shelf}, {"high_shelf", high_shelf},
                          {"lowpass", lowpass}, {"highpass", highpass},   {"bandpass", bandpass},
                          {"notch", notch}};
    return {
        {"shape", choice_of(band.shape, shapes), "The kind of filter"},
        {"hz", &band.frequency, "The centre or the corner", {10, 192'000}, Mobility::movable},
        {"gain_db", &band.gain, "The boost or cut of a bell or a shelf", kBoostRange, Mobility::movable},
        {"q", &band.q, "Higher is narrower", {0.025, 100}, Mobility::movable},
    };
}

class Eq final : public Effect {
public:
    explicit Eq(const std::vector<dsp::Svf>& filters) : cascade_(filters) {}

    void process(StereoBlock piece, Frame first) noexcept override { cascade_.process(piece, piece, first); }
    void clear() noexcept override { cascade_.clear(); }

private:
    dsp::Cascade cascade_;
};

}  // namespace

Descriptor describe(EqSettings& settings) {
    const auto append = [&settings] { return band_parameters(settings.bands.emplace_back()); };
    return {"eq", {{"bands", ObjectList{"a band", append}, "Filters, one after another"}}};
}

Traits traits(const EqSettings& settings, SampleRate rate) {
    constexpr Frames kOrder = 2;  // Even a filter that does not ring remembers this many frames.
    Frames tail = 0;
    for (const dsp::Svf& filter : band_filters(settings, rate))
        tail += kOrder + math::ceil(passes_in_tail(filter.ringing()));
    // A boost starts its ringing above the input's level, so the state is kept until that too has gone.
    return {.tail = tail, .memory = 2 * tail};
}

std::unique_ptr<Effect> make_effect(const EqSettings& settings, SampleRate rate) {
    const std::vector<dsp::Svf> filters = band_filters(settings, rate);
    return filters.empty() ? nullptr : std::make_unique<Eq>(filters);
}

}  // namespace mixdown::effects
