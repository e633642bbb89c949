// The sound files that a mix is written to. The same samples always give the same file.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "audio/codecs/pcm.h"
#include "audio/output/formats.h"
#include "audio/output/metadata.h"
#include "audio/output/output_file.h"
#include "base/paths.h"

namespace mixdown::audio {

struct CuePoint {
    Frame frame = 0;  ///< From the start of the file.
    std::string label;

    bool operator==(const CuePoint&) const = default;
};

struct SoundFileSettings {
    const OutputFormat* container = &wav_format();
    PcmFormat format;  ///< Of the bytes that write() takes: a PcmEncoder's.
    SampleRate rate;
    /// Empty for a live recording. Its sizes are then filled in at the end; on a pipe they stay marked as unknown.
    std::optional<Frames> frames;
    std::optional<Frame> time_reference;  ///< WAV only: the first frame's place after midnight, for a `bext` chunk.
    std::vector<CuePoint> cues;           ///< WAV only. Those that lie outside the file, or past 2^32, are left out.
    Metadata metadata;
    std::optional<int> bitrate;  ///< In bits a second.
    int min_default_bitrate = 0;
    int threads = 2;  ///< That an encoder may keep busy. No value changes a byte.

    [[nodiscard]] SampleRate encoded_rate() const { return container->encoded_rate(rate); }
};

/// Throws InputError for settings that the container cannot hold.
void check_settings(const SoundFileSettings& settings);
/// The one that was asked for, or else the usual one for the codec and the number of channels.
int bitrate_of(const SoundFileSettings& settings);

class SoundWriter {
public:
    /// Checks the settings and writes the header, of a container that needs no ffmpeg. `file` must outlive the writer.
    static std::unique_ptr<SoundWriter> open(OutputFile& file, const SoundFileSettings& settings);
    virtual ~SoundWriter() = default;

    /// Whole frames, in order.
    virtual void write(std::span<const std::byte> bytes) = 0;
    /// Writes what follows the last frame. Finishing and committing the OutputFile is left to its owner.
    virtual void finish() = 0;
};

std::unique_ptr<SoundWriter> open_raw_writer(OutputFile& file, const SoundFileSettings& settings);
std::unique_ptr<SoundWriter> open_wav_writer(OutputFile& file, const SoundFileSettings& settings);
std::unique_ptr<SoundWriter> open_flac_writer(OutputFile& file, const SoundFileSettings& settings);
std::unique_ptr<SoundWriter> open_ogg_writer(OutputFile& file, const SoundFileSettings& settings);

std::unique_ptr<SoundWriter> open_mp3_writer(OutputFile& file, const SoundFileSettings& settings);
std::unique_ptr<SoundWriter> open_opus_writer(OutputFile& file, const SoundFileSettings& settings);

/// All that comes before the samples of a WAV file of `frames` frames; as RF64 if the file passes 4 GiB.
/// Without settings.frames, its size is the same whatever `frames` is.
std::string wav_header(const SoundFileSettings& settings, std::optional<Frames> frames);

}  // namespace mixdown::audio
