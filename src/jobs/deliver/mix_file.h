// The way of a mix into the file that ships: straight in, or through an encoder, or under a picture.
#pragma once

#include <memory>
#include <optional>

#include "audio/ffmpeg/video.h"
#include "jobs/deliver/lossy_encoding.h"
#include "jobs/deliver/render.h"
#include "jobs/load/job.h"
#include "render/meters.h"
#include "render/rounding.h"
#include "render/sound_file.h"

namespace mixdown::jobs {

class MixFile {
public:
    /// Refuses what can be known to fail, with InputError. The arguments must
    /// outlive it.
    MixFile(Job& job, const RenderOutputs& wanted, const render::MixJob& mix);

    /// Returns what has to hear the mix. With `may_be_refused`, not even a pipe gets anything before ship().
    render::SoundListener& start(audio::OutputFile& output, bool may_be_refused);

    /// Before the mix. Returns what has to hear it too, if rounding and dither could move the file's levels; else null.
    render::SoundListener* measure_rounded();
    /// After the mix. A lossy file is read back, and measured if that is asked for or if it has a ceiling to keep to.
    void finish(bool measure);
    /// The levels of the file's own samples. Null unless they have been measured.
    [[nodiscard]] const render::Meters* delivered() const { return delivered_.get(); }
    [[nodiscard]] SampleRate delivered_rate() const { return settings_.encoded_rate(); }

    /// Completes the output, which is left to its owner to commit.
    void ship();

private:
    void start_encoding(const std::optional<mastering::LimiterSettings>& limiter);
    void measure_encoding();
    void hold_ceiling(const mastering::LimiterSettings& limiter);

    Job& job_;
    const RenderOutputs& wanted_;
    const render::MixJob& mix_;
    const audio::VideoFormat* video_;
    audio::SoundFileSettings settings_;
    audio::Metadata video_metadata_;

    audio::OutputFile* output_ = nullptr;
    std::optional<audio::OutputFile> held_back_;
    std::optional<render::SoundFile> lossless_;
    std::optional<LossyEncoding> lossy_;
    std::unique_ptr<render::Meters> delivered_;
    std::optional<render::Rounding> rounding_;
};

}  // namespace mixdown::jobs
