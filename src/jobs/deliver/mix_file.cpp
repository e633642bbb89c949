#include "jobs/deliver/mix_file.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "audio/output/scratch_bytes.h"
#include "base/text.h"
#include "jobs/deliver/scene_metadata.h"
#include "platform/threads.h"
#include "render/dialog.h"

namespace mixdown::jobs {
namespace {

constexpr int kMostReencodings = 12;
/// Half of the last digit that the report shows.
constexpr Decibels kCeilingTolerance{0.005};
/// An encoder's overshoot differs from one try to the next, so each try aims this much further below the last miss.
constexpr Decibels kCeilingMargin{0.1};
// In LU: what is aimed for, what is promised, and what makes a miss.
constexpr double kCloseLoudness = 0.1;
constexpr double kPromisedLoudness = 0.15;
constexpr double kMissedLoudness = 0.5;

/// The format that a file's sound is in.
const audio::OutputFormat& sound_format_of(const Path& name, const SoundFormat& format) {
    const audio::VideoFormat* video = audio::video_format_for(name);
    const audio::OutputFormat* named =
        audio::format_with_extension(video != nullptr ? std::string(video->sound) : extension_of(name));
    return format.raw ? audio::raw_format() : named != nullptr ? *named : audio::wav_format();
}

/// Without the choices that are meant for another of the outputs.
SoundFormat format_among(const RenderOutputs& wanted, const Path& name) {
    SoundFormat format = wanted.format;
    const auto only_others = [&](bool (*takes)(const audio::OutputFormat&)) {
        const auto taker = [&](const Path& output) { return takes(sound_format_of(output, format)); };
        return !taker(name) && std::ranges::any_of(wanted.mixes, taker);
    };
    if (only_others([](const audio::OutputFormat& one) { return one.bitrates != nullptr; })) format.bitrate.reset();
    if (format.encoding == audio::Encoding::f32 &&
        only_others([](const audio::OutputFormat& one) { return one.takes_floats && !one.lossy; }))
        format.encoding.reset();
    return format;
}

/// ffmpeg takes an MP4 file's track as one or two 16-bit numbers.
bool is_track_number(std::string_view text) {
    const std::size_t slash = std::min(text.find('/'), text.size());
    const auto fits = [](std::string_view number) {
        return std::ranges::all_of(number, is_digit) && to_number(number).value_or(0) >= 1 &&
               to_number(number) < 65'536;
    };
    return fits(text.substr(0, slash)) && (slash == text.size() || fits(text.substr(slash + 1)));
}

}  // namespace

MixFile::MixFile(Job& job, const RenderOutputs& wanted, const Path& name, const render::MixJob& mix)
    : job_(job),
      wanted_(wanted),
      name_(name),
      mix_(mix),
      video_(audio::video_format_for(name)),
      settings_(format_among(wanted, name).settings(job.score(), name, mix.range)) {
    settings_.threads = mix.speed.threads > 0 ? mix.speed.threads : platform::usable_cores();
    if (video_ != nullptr) {
        const std::optional<audio::VideoFacts>& picture = job.video();
        if (!picture) throw InputError(in_quotes(text_of(name)) + " is a video's name: give its picture with --video");
        audio::require_muxer(*picture, *video_);
        video_metadata_ = std::exchange(settings_.metadata, {});
        settings_.cues.clear();
        settings_.time_reference.reset();
        settings_.container = audio::format_with_extension(video_->sound);
        settings_.min_default_bitrate = video_->least_usual_bitrate;
    }
    if (settings_.container->bitrates != nullptr) settings_.format.encoding = audio::Encoding::f32;
    audio::check_settings(settings_);
    if (settings_.container->needs_ffmpeg()) audio::require_encoder(settings_);
    std::string& track = settings_.metadata.tags.track;
    if (settings_.container->needs_ffmpeg() && !track.empty() && !is_track_number(track))
        job.warn({fmt::format(R"({} can hold the tag "track" only as a number, such as 3 or 3/12, so {} is left out)",
                              in_quotes(text_of(name)), in_quotes(std::exchange(track, {})))});
}

render::SoundListener& MixFile::start(audio::OutputFile& output, bool may_be_refused) {
    output_ = &output;
    if (settings_.container->lossy) {
        start_encoding({});
        return *lossy_;
    }
    if (video_ != nullptr || (may_be_refused && !output.seekable())) held_back_.emplace(platform::File::scratch());
    return lossless_.emplace(held_back_ ? *held_back_ : output, settings_, wanted_.format.dither_seed(job_.score()));
}

void MixFile::start_encoding(const Precorrection& correction) {
    lossy_.emplace(settings_, *output_, mix_.range.begin, wanted_.format.dither_seed(job_.score()), correction);
}

render::SoundListener* MixFile::measure_rounded() {
    const std::optional<std::uint64_t> dither = wanted_.format.dither_seed(job_.score());
    const audio::PcmFormat format = settings_.format;
    if (settings_.container->lossy || format.floating()) return nullptr;
    delivered_ = std::make_unique<render::Meters>(settings_.rate, job_.score().mastering.layout);
    return &rounding_.emplace(audio::PcmEncoder(format, dither), *delivered_);
}

audio::Coding MixFile::coding() const {
    const bool mp3 = settings_.container == audio::format_with_extension(".mp3");
    return {!settings_.container->lossy, mp3 ? std::optional(audio::bitrate_of(settings_)) : std::nullopt};
}

void MixFile::finish(bool measure, std::optional<double> aim) {
    if (lossless_) return lossless_->finish();
    lossy_->finish();
    if (!measure && !aim && !job_.score().mastering.limiter) return lossy_->file().check();
    measure_encoding();
    hold_levels(aim);
}

void MixFile::measure_encoding() {
    delivered_ = std::make_unique<render::Meters>(settings_.encoded_rate(), job_.score().mastering.layout);
    const double whole = settings_.rate.seconds(mix_.range.size()).value;
    Frames heard = 0;
    lossy_->file().decode([&](const AudioBlock& block) {
        delivered_->add(block);
        heard += block.frames;
        if (mix_.progress) mix_.progress("checking", std::min(delivered_->rate().seconds(heard).value / whole, 1.0));
    });
}

/// The mix is made again for each try. That is quick beside encoding it, gives the same bits, and needs no copy of it.
void MixFile::encode_again(const Precorrection& correction) {
    start_encoding(correction);
    render::MixJob again{
        .length = mix_.length, .range = mix_.range, .speed = mix_.speed, .mix = {&*lossy_}, .audition = mix_.audition};
    if (mix_.progress) {
        again.progress = [&](std::string_view pass, double share) {
            mix_.progress(pass == "rendering" ? "encoding" : pass, share);
        };
    }
    render::run_mix(job_.score(), again);
    lossy_->finish();
    measure_encoding();
}

/// An encoder overshoots at peaks, and loses loudness with the bands that it leaves out.
void MixFile::hold_levels(std::optional<double> aim) {
    const scene::Score& score = job_.score();
    const std::optional<mastering::LimiterSettings>& limiter = score.mastering.limiter;
    std::optional<render::Dialog> dialog;
    if (aim && score.loudness_is_of_dialog) dialog.emplace(score, mix_.length, mix_.range, mix_.speed.threads);
    const auto excess = [&] {
        return limiter ? delivered_->true_peak.peak().value_or(limiter->ceiling).value - limiter->ceiling.value : 0;
    };
    const auto shortfall = [&] {
        const std::optional<double> lufs =
            dialog ? dialog->loudness(delivered_->loudness, delivered_->rate()) : delivered_->loudness.integrated();
        return aim && lufs ? *aim - *lufs : 0;
    };

    Precorrection correction{.limiter = limiter};
    constexpr double kLeastYield = 0.3;
    double yield = 1;
    int overshoots = 0;
    for (int tries = 0; tries < kMostReencodings; ++tries) {
        const bool overshot = excess() > kCeilingTolerance.value;
        if (!overshot && std::abs(shortfall()) <= kCloseLoudness) break;
        if (overshot && correction.limiter)
            correction.limiter->ceiling.value -= excess() + ++overshoots * kCeilingMargin.value;
        // The secant method: under a limiter, a decibel buys less than a unit of loudness.
        const double lacking = shortfall();
        const double step = lacking / yield;
        correction.gain.value += step;
        encode_again(correction);
        if (std::abs(lacking) > kCloseLoudness) yield = std::clamp((lacking - shortfall()) / step, kLeastYield, 1.0);
    }

    const auto complaint = [&](const std::string& what) {
        return fmt::format("the {} file {}: give it a higher --bitrate, or a lower loudness", settings_.container->name,
                           what);
    };
    if (limiter && excess() > kCeilingTolerance.value)
        job_.warn({complaint(fmt::format("peaks at {:.2f} dBTP, over the ceiling of {}",
                                         limiter->ceiling.value + excess(), limiter->ceiling.value))});
    if (aim && std::abs(shortfall()) > kPromisedLoudness)
        job_.add(fault_at(score.loudness_spot,
                          complaint(fmt::format("comes to {:.2f} LUFS in place of {:.2f}", *aim - shortfall(), *aim)),
                          std::abs(shortfall()) > kMissedLoudness ? Severity::miss : Severity::warning));
}

void MixFile::ship() {
    const platform::File* made = lossy_ ? &lossy_->file().file() : held_back_ ? &held_back_->file() : nullptr;
    if (made == nullptr) return;
    if (video_ != nullptr && wanted_.track == nullptr) {
        const audio::VideoSound sound{
            {{*made, settings_.format, settings_.rate, video_metadata_.language}}, video_metadata_, wanted_.keep_sound};
        return job_.warn(audio::mux_video(*job_.video(), sound, *output_));
    }
    audio::copy_scratch(*made, *output_);
    if (wanted_.track == nullptr) return;
    wanted_.track->settings = settings_;
    wanted_.track->metadata = video_metadata_;
}

}  // namespace mixdown::jobs
