// Second-order bands in series. Each is a state-variable filter with trapezoidal integrators (Zavalishin; Simper), and
// has the response of the same band in Bristow-Johnson's Audio EQ Cookbook: a cut undoes the boost of the same size.
#include "effects/eq.h"
#include "effects/band.h"

#include <vector>

namespace mixdown::effects {
namespace {

std::vector<Parameter> band_parameters(EqBand& band) {
    using enum EqBand::Shape;
    const WordList shapes{{"bell", bell},       {"low_shelf", low_shelf}, {"high_shelf", high_shelf},
                          {"lowpass", lowpass}, {"highpass", highpass},   {"bandpass", bandpass},
                          {"notch", notch}};
    return {
        {"shape", choice_of(band.shape, shapes), "The kind of filter"},
        {"hz", &band.frequency, "The centre or the corner", EqBand::kFrequencies, Mobility::movable},
        {"gain_db", &band.gain, "The boost or cut of a bell or a shelf", kBoostRange, Mobility::movable},
        {"q", &band.q, "Higher is narrower", EqBand::kQualities, Mobility::movable},
    };
}

/// The fixed bands run first, in one cascade, and then those that can move.
class Eq final : public Effect {
public:
    Eq(const EqSettings& settings, const Placement& placement) {
        std::vector<dsp::Svf> filters;
        for (std::size_t element = 0; element < settings.bands.size(); ++element) {
            const EqBand& band = settings.bands[element];
            if (MovingBand::is_wanted(element, placement)) {
                moving_.emplace_back(band, element, placement);
            } else if (const dsp::Svf filter = band_filter(band, placement.rate); !is_flat(filter)) {
                filters.push_back(filter);
                fixed_tail_ += band_tail(band, placement.rate);
            }
        }
        if (!filters.empty()) fixed_.emplace(filters);
    }

    [[nodiscard]] bool does_nothing() const noexcept { return !fixed_ && moving_.empty(); }

    void process(const Piece& piece) noexcept override {
        if (fixed_) fixed_->process(piece.sound.pair(0), piece.sound.pair(0), piece.first);
        for (MovingBand& band : moving_) band.process(piece);
    }

    void clear() noexcept override {
        if (fixed_) fixed_->clear();
        for (MovingBand& band : moving_) band.clear();
    }

    [[nodiscard]] Traits ringing_at(ParameterPeaks peaks) const noexcept override {
        Traits sum{.tail = fixed_tail_, .memory = 2 * fixed_tail_};
        for (const MovingBand& band : moving_) {
            const Traits ringing = band.ringing_at(peaks);
            sum.tail += ringing.tail;
            sum.memory += ringing.memory;
        }
        return sum;
    }

private:
    std::optional<dsp::Cascade> fixed_;
    Frames fixed_tail_ = 0;
    std::vector<MovingBand> moving_;
};

}  // namespace

Descriptor describe(EqSettings& settings) {
    const auto append = [&settings] { return band_parameters(settings.bands.emplace_back()); };
    return {"eq", {{"bands", ObjectList{"a band", append}, "Filters, one after another"}}};
}

Traits traits(const EqSettings& settings, SampleRate rate) {
    Frames tail = 0;
    for (const EqBand& band : settings.bands) tail += band_tail(band, rate);
    // A boost starts its ringing above the input's level, so the state is kept until that too has gone.
    return {.tail = tail, .memory = 2 * tail};
}

std::unique_ptr<Effect> make_effect(const EqSettings& settings, const Placement& placement) {
    auto eq = std::make_unique<Eq>(settings, placement);
    return eq->does_nothing() ? nullptr : std::move(eq);
}

}  // namespace mixdown::effects
