// Lossy files: encoding them as the mix comes, and hearing what came of it. AAC goes through ffmpeg.
#pragma once

#include <memory>

#include "audio/output/sound_writer.h"
#include "base/audio_block.h"
#include "base/function_ref.h"

namespace mixdown::audio {

/// Throws InputError, which says what to install, unless ffmpeg can encode such a file rightly.
void require_encoder(const SoundFileSettings& settings);

/// One encoding of a mix, in a scratch file. The encoder works beside the caller, on what write() has given it.
class LossyFile {
public:
    /// `settings.frames` is set. Failures name `destination`, which must outlive it.
    LossyFile(const SoundFileSettings& settings, const OutputFile& destination);
    ~LossyFile();

    /// Whole frames of the settings' format, in order.
    void write(std::span<const std::byte> bytes) { writer_->write(bytes); }
    void finish() { writer_->finish(); }

    /// After finish(). Gives the sound as a player would, at encoded_rate(), in a WAV file's order and unclamped.
    /// Throws OutputError unless all of it is there.
    void decode(FunctionRef<void(const AudioBlock&)> hear) const;
    /// The same check, for one who does not need the sound. The pages of Ogg have checksums, so it is not decoded.
    void check() const;

    /// After finish().
    [[nodiscard]] const platform::File& file() const { return scratch_.file(); }

private:
    [[nodiscard]] Frames encoded_frames() const;
    void decode_here(FunctionRef<void(const AudioBlock&)> hear) const;
    void decode_with_ffmpeg(FunctionRef<void(const AudioBlock&)> hear) const;

    SoundFileSettings settings_;
    const OutputFile& destination_;
    OutputFile scratch_{platform::File::scratch()};
    std::unique_ptr<SoundWriter> writer_;
};

}  // namespace mixdown::audio
