#include "audio/output/formats.h"

#include <algorithm>

#include "audio/codecs/mpeg_frames.h"
#include "audio/output/sound_writer.h"
#include "base/text.h"

namespace mixdown::audio {
namespace {

constexpr int kMp3Rates[] = {8'000, 11'025, 12'000, 16'000, 22'050, 24'000, 32'000, 44'100, 48'000};
constexpr int kAacRates[] = {8'000,  11'025, 12'000, 16'000, 22'050, 24'000,
                             32'000, 44'100, 48'000, 64'000, 88'200, 96'000};
constexpr int kOpusRates[] = {48'000};

/// Those of MPEG-1, of MPEG-2, and those that LAME has for MPEG-2.5.
Bitrates mp3_bitrates(SampleRate rate, int /*channels*/) {
    const std::span<const int> all = mpeg_bitrates(rate.hz >= 32'000, 3);
    const std::span<const int> listed = rate.hz >= 16'000 ? all : all.first(8);
    return {192'000, 1000 * listed.front(), 1000 * listed.back(), listed};
}

/// A frame of 1024 samples has at most 6144 bits a channel.
Bitrates aac_bitrates(SampleRate rate, int channels) {
    return {96'000 * channels, 6'000 * channels, 6 * rate.hz * channels};
}

Bitrates opus_bitrates(SampleRate /*rate*/, int channels) {
    return {64'000 * channels, 6'000 * channels, 256'000 * channels};
}

/// Noise substitution adds peaks at random. In the default time scale, the length is rounded to milliseconds.
std::vector<std::string> aac_options(const SoundFileSettings& settings, const char* brand) {
    return {"-aac_pns",
            "0",
            "-movie_timescale",
            std::to_string(settings.encoded_rate().hz),
            "-movflags",
            movie_flags(settings.metadata.chapters.size()),
            "-brand",
            brand,
            "-f",
            "ipod"};
}
/// Release 4 has no -movie_timescale. Before 9, 7.1 is written as a layout with two more front speakers and no sides.
int aac_release(Layout layout) { return layout.channel_of(Speaker::side_left) ? 9 : 5; }

std::vector<std::string> m4a_options(const SoundFileSettings& settings) { return aac_options(settings, "M4A "); }
std::vector<std::string> m4b_options(const SoundFileSettings& settings) { return aac_options(settings, "M4B "); }

// clang-format off
constexpr OutputFormat kRawFormat{.name = "bare PCM", .open = open_raw_writer};
constexpr OutputFormat kOutputFormats[] = {
    {.name = "WAV",        .extensions = ".wav .wave .bwf .rf64", .open = open_wav_writer},
    {.name = "FLAC",       .extensions = ".flac", .open = open_flac_writer, .takes_floats = false},
    {.name = "Ogg Vorbis", .extensions = ".ogg .oga", .open = open_ogg_writer, .lossy = true, .max_rate = 200'000},
    {.name = "MP3",        .extensions = ".mp3", .open = open_mp3_writer,
     .lossy = true, .max_channels = 2, .rates = kMp3Rates, .bitrates = mp3_bitrates},
    {.name = "AAC",        .extensions = ".m4a", .ffmpeg = {"aac", "mov", m4a_options, aac_release},
     .lossy = true, .rates = kAacRates, .bitrates = aac_bitrates},
    {.name = "AAC",        .extensions = ".m4b", .ffmpeg = {"aac", "mov", m4b_options, aac_release},
     .lossy = true, .rates = kAacRates, .bitrates = aac_bitrates},
    {.name = "Opus",       .extensions = ".opus", .open = open_opus_writer,
     .lossy = true, .rates = kOpusRates, .bitrates = opus_bitrates},
};
// clang-format on

}  // namespace

SampleRate OutputFormat::encoded_rate(SampleRate rate) const {
    return rates.empty() ? rate : SampleRate{*std::ranges::lower_bound(rates, std::min(rate.hz, rates.back()))};
}

const OutputFormat* format_with_extension(std::string_view extension) {
    for (const OutputFormat& format : kOutputFormats) {
        if (has_word(format.extensions, extension)) return &format;
    }
    return nullptr;
}

// Nero's list of chapters counts in one byte, and some players prefer it to the chapter track. A chapter may be added
// in front, to fill a gap.
std::string movie_flags(std::size_t chapters) { return chapters < 255 ? "+faststart" : "+faststart+disable_chpl"; }

const OutputFormat& wav_format() { return kOutputFormats[0]; }
const OutputFormat& raw_format() { return kRawFormat; }

std::string extensions_in_words(bool (*test)(const OutputFormat&)) {
    std::vector<std::string_view> extensions;
    for (const OutputFormat& format : kOutputFormats) {
        if (test(format)) extensions.push_back(words_of(format.extensions).front());
    }
    return alternatives(extensions);
}

}  // namespace mixdown::audio
