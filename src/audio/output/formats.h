// The formats of sound file that a mix is written in, one row each.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/layout.h"
#include "base/paths.h"
#include "base/units.h"

namespace mixdown::audio {

class OutputFile;
class SoundWriter;
struct SoundFileSettings;

/// What a lossy codec offers for one rate and number of channels, in bits a second.
struct Bitrates {
    int usual = 0;
    int min = 0;
    int max = 0;
    std::span<const int> listed;  ///< In kbit/s, if it has only some of those between.
};

/// How ffmpeg writes a format.
struct FfmpegEncoding {
    const char* encoder = nullptr;
    const char* container = nullptr;  ///< Its name for the file's format, to write and to read back.

    std::vector<std::string> (*options)(const SoundFileSettings&) = nullptr;
    int (*min_release)(Layout) = [](Layout) { return 4; };
};

struct OutputFormat {
    std::string_view name;        ///< Such as "Ogg Vorbis" or "AAC".
    std::string_view extensions;  ///< With spaces between them. Messages show the first.
    /// Null if it takes `ffmpeg`, and so cannot be written as it plays.
    std::unique_ptr<SoundWriter> (*open)(OutputFile&, const SoundFileSettings&) = nullptr;
    FfmpegEncoding ffmpeg;
    bool lossy = false;
    bool takes_floats = true;
    int max_channels = kMaxMixChannels;
    int max_rate = INT32_MAX;
    std::span<const int> rates;  ///< If it has only these, a mix is converted to one of them.
    Bitrates (*bitrates)(SampleRate, int channels) = nullptr;  ///< Null if there is no choice.

    [[nodiscard]] bool needs_ffmpeg() const { return open == nullptr; }
    /// The lowest of its rates from `rate` up, or else its highest.
    [[nodiscard]] SampleRate encoded_rate(SampleRate rate) const;
};

/// By an extension in lower case, such as ".flac". Null if there is none.
const OutputFormat* format_with_extension(std::string_view extension);
const OutputFormat& wav_format();
/// Bare PCM, which no extension stands for.
const OutputFormat& raw_format();

/// ffmpeg's -movflags for an MP4 or QuickTime file.
std::string movie_flags(std::size_t chapters);

/// Such as ".wav, .flac or .ogg", for the formats that pass `test`.
std::string extensions_in_words(bool (*test)(const OutputFormat&));

}  // namespace mixdown::audio
