#include "audio/analysis/music_features.h"

#include <cmath>
#include <numeric>

#include "audio/analysis/excerpt.h"
#include "dsp/stft.h"
#include "kernels/spectral.h"

namespace mixdown::audio {
namespace {

constexpr Seconds kMusicHop{0.02322};
constexpr std::size_t kPitchClasses = 12;
/// The spectrum is gathered into semitones from A1, which then make up the three features.
constexpr double kLowestNoteHz = 55;
constexpr std::size_t kSemitones = 90;
constexpr std::size_t kFirstChromaNote = 12;
constexpr std::size_t kLastChromaNote = 64;
constexpr std::size_t kSemitonesPerBand = 3;
constexpr std::size_t kTimbreBands = kSemitones / kSemitonesPerBand;
constexpr std::size_t kSemitonesPerOnset = 15;
constexpr std::size_t kOnsetBands = kSemitones / kSemitonesPerOnset;

using Notes = std::array<float, kSemitones>;

void for_each_hop(const ClipPairs& sound, FrameRange part, Frames hop, FunctionRef<void(const Notes&)> visit) {
    const Frames window = 4 * hop;
    dsp::WindowedFft analysis(window);
    const double bins_per_hz = static_cast<double>(analysis.size()) / sound.front()->format().rate.hz;
    std::array<Frame, kSemitones + 1> edges{};
    for (std::size_t note = 0; note < edges.size(); ++note) {
        const double hz = kLowestNoteHz * Semitones{static_cast<double>(note) - 0.5}.ratio();
        edges[note] = std::min(math::ceil(hz * bins_per_hz), analysis.bins());
    }
    dsp::Spectrum spectrum(analysis.bins());
    Buffer<float> powers(edges.back());
    for_each_piece({0, part.size() / hop}, 64, [&](FrameRange hops) {
        const Frame first = part.begin + hops.begin * hop - window / 2;
        Buffer<float> samples = mono_excerpt(sound, {first, first + hops.size() * hop + window});
        kernels::confine_samples(samples.data(), samples.size());
        for (std::int64_t index = 0; index < hops.size(); ++index) {
            analysis.analyse(&samples[index * hop], spectrum.bins());
            std::ranges::fill(powers.span(), 0.0F);
            kernels::add_powers(spectrum.bins(), powers.data(), powers.size());
            Notes notes{};
            for (std::size_t note = 0; note < kSemitones; ++note)
                notes[note] = std::accumulate(&powers[edges[note]], &powers[edges[note + 1]], 0.0F);
            visit(notes);
        }
    });
}

}  // namespace

MusicFeature::MusicFeature(std::vector<float> values, std::size_t size, std::int64_t stacked) : rows_(size * stacked) {
    const auto hops = static_cast<std::int64_t>(values.size() / size);
    for (std::size_t element = 0; element < size; ++element) {
        double sum = 0;
        for (std::size_t at = element; at < values.size(); at += size) sum += values[at];
        for (std::size_t at = element; at < values.size(); at += size)
            values[at] -= static_cast<float>(sum / static_cast<double>(hops));
    }
    cells_ = std::max<std::int64_t>(hops / kHopsPerCell - 1, 0);
    for (std::int64_t offset = 0; offset < kHopsPerCell; ++offset) {
        planes_[offset].resize(rows_ * cells_);
        energies_[offset] = {0};
        for (std::int64_t cell = 0; cell < cells_; ++cell) {
            const float* vector = &values[(cell * kHopsPerCell + offset) * size];
            for (std::size_t row = 0; row < rows_; ++row) planes_[offset][row * cells_ + cell] = vector[row];
            energies_[offset].push_back(energies_[offset].back() +
                                        dot_product(vector, vector, static_cast<Frames>(rows_)));
        }
    }
}

void MusicFeature::sum_products(std::int64_t lag, std::vector<double>& sums) const {
    const std::int64_t count = std::max<std::int64_t>(cells_ - lag / kHopsPerCell, 0);
    std::vector<float> products(count);
    for (std::size_t row = 0; count > 0 && row < rows_; row += 2) {
        const float* early = &planes_[0][row * cells_];
        const float* late = &planes_[lag % kHopsPerCell][row * cells_ + lag / kHopsPerCell];
        for (std::int64_t cell = 0; cell < count; ++cell)
            products[cell] += early[cell] * late[cell] + early[cells_ + cell] * late[cells_ + cell];
    }
    sums.assign(count + 1, 0);
    for (std::int64_t cell = 0; cell < count; ++cell) sums[cell + 1] = sums[cell] + products[cell];
}

float MusicFeature::correlation(const std::vector<double>& sums, std::int64_t lag, FrameRange cells) const {
    cells = cells.within({0, std::ssize(sums) - 1});
    if (cells.empty()) return 0;
    const double* late = &energies_[lag % kHopsPerCell][lag / kHopsPerCell];
    const double energies =
        (energies_[0][cells.end] - energies_[0][cells.begin]) * (late[cells.end] - late[cells.begin]);
    return static_cast<float>((sums[cells.end] - sums[cells.begin]) / std::sqrt(energies + 1e-30));
}

MusicFeatures::MusicFeatures(const ClipPairs& sound, FrameRange part)
    : hop(sound.front()->format().rate.frames(kMusicHop)), hops(part.size() / hop) {
    static_assert(kPitchClasses % 2 == 0 && kTimbreBands % 2 == 0 && kOnsetBands % 2 == 0, "rows are taken in pairs");
    std::vector<float> classes;
    std::vector<float> timbre;
    std::vector<float> rises;
    std::array<Notes, 2> earlier{};
    for_each_hop(sound, part, hop, [&](const Notes& powers) {
        // The fourth root of a power is about as the ear has it, and needs no floor as a logarithm would.
        Notes levels{};
        std::ranges::transform(powers, levels.begin(), [](float power) { return std::sqrt(std::sqrt(power)); });
        std::array<float, kPitchClasses> folded{};
        for (std::size_t note = kFirstChromaNote; note <= kLastChromaNote; ++note)
            folded[note % kPitchClasses] += std::sqrt(powers[note]);
        const float size = std::sqrt(dot_product(folded.data(), folded.data(), kPitchClasses)) + 1e-9F;
        for (const float level : folded) classes.push_back(level / size);
        for (std::size_t note = 0; note < kSemitones; ++note) {
            if (note % kSemitonesPerBand == 0) timbre.push_back(0);
            if (note % kSemitonesPerOnset == 0) rises.push_back(0);
            timbre.back() += levels[note];
            rises.back() += std::max(levels[note] - earlier[1][note], 0.0F);
        }
        earlier = {levels, earlier[0]};
    });
    chroma = {std::move(classes), kPitchClasses, 1};
    bands = {std::move(timbre), kTimbreBands, 1};
    onsets = {std::move(rises), kOnsetBands, kHopsPerCell};
}

}  // namespace mixdown::audio
