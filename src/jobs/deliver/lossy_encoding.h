#pragma once

#include <optional>

#include "audio/ffmpeg/lossy.h"
#include "mastering/mastering.h"
#include "render/listener.h"

namespace mixdown::jobs {

/// What is done to a mix on its way to an encoder, to make up for what that does to it.
struct Precorrection {
    Decibels gain;
    std::optional<mastering::LimiterSettings> limiter;
};

/// Hears a mix and encodes it.
class LossyEncoding final : public render::SoundListener {
public:
    /// The file holds the frames from `first` on. Failures name `destination`.
    LossyEncoding(const audio::SoundFileSettings& settings, const audio::OutputFile& destination, Frame first,
                  std::optional<std::uint64_t> dither_seed, const Precorrection& correction);

    void hear(render::TileJob& job, Frame first, const AudioBlock& block) override;
    /// Waits for the encoder.
    void finish();

    [[nodiscard]] const audio::LossyFile& file() const { return file_; }

private:
    static constexpr Frames kPiece = 4096;

    /// `piece` lies in buffer_.
    void encode(const AudioBlock& piece);

    audio::LossyFile file_;
    audio::PcmEncoder encoder_;
    mastering::Mastering mastering_;
    FrameRange range_;
    Frame next_;  ///< Of the input.
    AudioBuffer buffer_;
    Buffer<std::byte> bytes_;
    render::OrderedStage stage_;
};

}  // namespace mixdown::jobs
