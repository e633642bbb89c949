#include "render/meters.h"

namespace mixdown::render {
namespace {

constexpr Frames kFoldedFrames = 4096;
constexpr auto kFullDetail = mastering::LoudnessMeter::Detail::full;

mastering::Reading reading_of(std::optional<Decibels> level, std::optional<Seconds> at = {}) {
    return level ? mastering::Reading{level->value, at} : mastering::Reading{};
}

}  // namespace

Meters::Meters(SampleRate rate, Layout layout)
    : loudness(rate, layout, kFullDetail), true_peak(layout.channels()), rate_(rate), layout_(layout), rms_(rate) {
    if (!layout.surround()) return;
    fold_down_.emplace(rate, Layout::stereo(), kFullDetail);
    folded_ = AudioBuffer(2, kFoldedFrames);
}

void Meters::hear(TileJob& job, Frame /*first*/, const AudioBlock& block) {
    job.in_order(loudness_stage_, [&] { loudness.add(block); });
    job.in_order(peak_stage_, [&] { true_peak.add(block); });
    job.in_order(rms_stage_, [&] {
        rms_.add(block);
        add_fold_down(block);
    });
}

void Meters::add(const AudioBlock& block) {
    loudness.add(block);
    true_peak.add(block);
    rms_.add(block);
    add_fold_down(block);
}

void Meters::add_fold_down(const AudioBlock& block) {
    if (!fold_down_) return;
    for_each_piece({0, block.frames}, kFoldedFrames, [&](FrameRange piece) {
        const AudioBlock sides = folded_.first(piece.size());
        sides.clear();
        for (int channel = 0; channel < block.channels; ++channel) {
            const SpeakerGains gains = Layout::stereo().gains_from(layout_, channel);
            const float* from = block.planes[channel] + piece.begin;
            for (int side = 0; side < sides.channels; ++side) {
                const auto gain = static_cast<float>(gains[side]);
                for (Frame at = 0; gain != 0 && at < sides.frames; ++at) sides.planes[side][at] += gain * from[at];
            }
        }
        fold_down_->add(sides);
    });
}

mastering::Levels Meters::levels() const {
    using enum mastering::Level;
    mastering::Levels found;
    found[lufs] = {loudness.integrated()};
    found[loudness_range] = {loudness.loudness_range()};
    found[true_peak_db] = reading_of(true_peak.peak(), rate_.seconds(true_peak.peak_at()));
    found[rms_db] = reading_of(rms_.rms());
    found[noise_floor_db] = reading_of(rms_.noise_floor(), rate_.seconds(rms_.noise_floor_at()));
    found[max_short_term] = loudness.max_short_term();
    found[max_momentary] = loudness.max_momentary();
    found[mono_loss] = {layout_ == Layout::mono() ? 0 : (fold_down_ ? *fold_down_ : loudness).mono_loss()};
    if (const std::optional<FrameRange> sound = rms_.sounding()) {
        found[head] = {rate_.seconds(sound->begin).value};
        found[tail] = {rate_.seconds(rms_.frames() - sound->end).value};
    }
    return found;
}

}  // namespace mixdown::render
