#include "jobs/deliver/mix_file.h"

#include <fmt/format.h>

#include "audio/output/scratch_bytes.h"

namespace mixdown::jobs {
namespace {

constexpr int kVideoBitrate = 320'000;
constexpr int kMostReencodings = 6;
/// Half of the last digit that the report shows.
constexpr Decibels kCeilingTolerance{0.005};
/// An encoder's overshoot differs from one try to the next, so each try aims this much further below the last miss.
constexpr Decibels kCeilingMargin{0.1};

}  // namespace

MixFile::MixFile(Job& job, const RenderOutputs& wanted, const render::MixJob& mix)
    : job_(job),
      wanted_(wanted),
      mix_(mix),
      video_(job.video() ? audio::video_format_for(wanted.mix) : nullptr),
      settings_(wanted.format.settings(job.score(), wanted.mix, mix.range)) {
    if (video_ != nullptr) {
        video_metadata_ = std::exchange(settings_.metadata, {});
        settings_.cues.clear();
        settings_.time_reference.reset();
        settings_.container = audio::format_with_extension(video_->sound);
        settings_.min_default_bitrate = kVideoBitrate;
    }
    if (settings_.container->needs_ffmpeg()) settings_.format.encoding = audio::Encoding::f32;
    audio::check_settings(settings_);
    if (settings_.container->needs_ffmpeg()) audio::require_encoder(settings_);
    if (video_ != nullptr) audio::require_muxer();
}

render::SoundListener& MixFile::start(audio::OutputFile& output, bool may_be_refused) {
    output_ = &output;
    if (settings_.container->lossy) {
        start_encoding(std::nullopt);
        return *lossy_;
    }
    if (video_ != nullptr || (may_be_refused && !output.seekable())) held_back_.emplace(platform::File::scratch());
    return lossless_.emplace(held_back_ ? *held_back_ : output, settings_, wanted_.format.dither_seed(job_.score()));
}

void MixFile::start_encoding(const std::optional<mastering::LimiterSettings>& limiter) {
    lossy_.emplace(settings_, *output_, mix_.range.begin, wanted_.format.dither_seed(job_.score()), limiter);
}

render::SoundListener* MixFile::measure_rounded() {
    const std::optional<std::uint64_t> dither = wanted_.format.dither_seed(job_.score());
    const audio::PcmFormat format = settings_.format;
    if (settings_.container->lossy || format.floating()) return nullptr;
    delivered_ = std::make_unique<render::Meters>(settings_.rate, job_.score().mastering.layout);
    return &rounding_.emplace(audio::PcmEncoder(format, dither), *delivered_);
}

void MixFile::finish(bool measure) {
    if (lossless_) return lossless_->finish();
    lossy_->finish();
    const std::optional<mastering::LimiterSettings>& limiter = job_.score().mastering.limiter;
    if (!measure && !limiter) return lossy_->file().decode([](const AudioBlock& /*block*/) {});
    measure_encoding();
    if (limiter) hold_ceiling(*limiter);
}

void MixFile::measure_encoding() {
    delivered_ = std::make_unique<render::Meters>(delivered_rate(), job_.score().mastering.layout);
    const double whole = settings_.rate.seconds(mix_.range.size()).value;
    Frames heard = 0;
    lossy_->file().decode([&](const AudioBlock& block) {
        delivered_->add(block);
        heard += block.frames;
        if (mix_.progress) mix_.progress("checking", std::min(delivered_rate().seconds(heard).value / whole, 1.0));
    });
}

/// The mix is made again for each try. That is quick beside encoding it, gives the same bits, and needs no copy of it.
void MixFile::hold_ceiling(const mastering::LimiterSettings& limiter) {
    const auto excess = [&] {
        return delivered_->true_peak.peak().value_or(limiter.ceiling).value - limiter.ceiling.value;
    };
    mastering::LimiterSettings lowered = limiter;
    for (int tries = 1; tries <= kMostReencodings && excess() > kCeilingTolerance.value; ++tries) {
        lowered.ceiling.value -= excess() + tries * kCeilingMargin.value;
        start_encoding(lowered);
        render::MixJob again{.length = mix_.length,
                             .range = mix_.range,
                             .speed = mix_.speed,
                             .mix = {&*lossy_},
                             .audition = mix_.audition};
        if (mix_.progress) {
            again.progress = [&](std::string_view pass, double share) {
                mix_.progress(pass == "rendering" ? "encoding" : pass, share);
            };
        }
        render::run_mix(job_.score(), again);
        lossy_->finish();
        measure_encoding();
    }
    if (excess() <= kCeilingTolerance.value) return;
    job_.warn({fmt::format(
        "the {} file peaks at {:.2f} dBTP, over the ceiling of {}: give it a higher --bitrate, or a lower loudness",
        settings_.container->name, limiter.ceiling.value + excess(), limiter.ceiling.value)});
}

void MixFile::ship() {
    if (video_ != nullptr) {
        const audio::VideoSound sound{lossy_ ? lossy_->file().file() : held_back_->file(), settings_.format,
                                      settings_.rate, video_metadata_, wanted_.keep_sound};
        job_.warn(audio::mux_video(*job_.video(), sound, *output_));
    } else if (lossy_) {
        lossy_->file().copy_to(*output_);
    } else if (held_back_) {
        audio::copy_scratch(held_back_->file(), *output_);
    }
}

}  // namespace mixdown::jobs
