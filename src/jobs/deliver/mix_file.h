// The way of a mix into the file that ships: straight in, or through an encoder, or under a picture.
#pragma once

#include <memory>
#include <optional>

#include "audio/ffmpeg/video.h"
#include "audio/library/coding.h"
#include "jobs/deliver/lossy_encoding.h"
#include "jobs/deliver/render.h"
#include "jobs/load/job.h"
#include "render/meters.h"
#include "render/rounding.h"
#include "render/sound_file.h"

namespace mixdown::jobs {

/// A mix that waits to become one of a video's tracks.
struct TrackFile {
    audio::OutputFile sound{platform::File::scratch()};
    audio::SoundFileSettings settings;
    audio::Metadata metadata;
};

class MixFile {
public:
    /// Refuses what can be known to fail, with InputError. The arguments must
    /// outlive it.
    MixFile(Job& job, const RenderOutputs& wanted, const Path& name, const render::MixJob& mix);

    /// Returns what has to hear the mix. With `may_be_refused`, not even a pipe gets anything before ship().
    render::SoundListener& start(audio::OutputFile& output, bool may_be_refused);

    /// Before the mix. Returns what has to hear it too, if rounding and dither could move the file's levels; else null.
    render::SoundListener* measure_rounded();
    /// After the mix. A lossy file is read back, and measured if that is asked for or if it has a ceiling or
    /// a loudness to keep to. `aim` is the loudness of the whole mix, if the file is to have that.
    void finish(bool measure, std::optional<double> aim);
    /// The levels of the file's own samples. Null unless they have been measured.
    [[nodiscard]] const render::Meters* delivered() const { return delivered_.get(); }
    [[nodiscard]] audio::Coding coding() const;
    [[nodiscard]] const Path& name() const { return name_; }

    /// Completes the output, which is left to its owner to commit.
    void ship();

private:
    void start_encoding(const Precorrection& correction);
    void encode_again(const Precorrection& correction);
    void measure_encoding();
    void hold_levels(std::optional<double> aim);

    Job& job_;
    const RenderOutputs& wanted_;
    const Path& name_;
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
