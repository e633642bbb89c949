#include "audio/output/sound_writer.h"

#include <fmt/format.h>

#include "base/errors.h"
#include "base/text.h"

namespace mixdown::audio {
namespace {

/// The highest rate that libvorbis has encoder settings for.
constexpr std::int32_t kHighestVorbisRate = 200'000;

class RawWriter final : public SoundWriter {
public:
    RawWriter(OutputFile& file, const SoundFileSettings& settings) : file_(file) {
        if (settings.frames) file.reserve(*settings.frames * settings.format.frame_bytes());
    }

    void write(std::span<const std::byte> bytes) override { file_.write(bytes); }
    void finish() override {}

private:
    OutputFile& file_;
};

}  // namespace

const char* codec_name(Container container) {
    switch (container) {
        case Container::wav: return "WAV";
        case Container::flac: return "FLAC";
        case Container::ogg: return "Ogg Vorbis";
        case Container::mp3: return "MP3";
        case Container::m4a:
        case Container::m4b: return "AAC";
        case Container::opus: return "Opus";
        case Container::raw: break;
    }
    return "bare PCM";
}

Container container_for(const Path& path) {
    using enum Container;
    constexpr std::pair<std::string_view, Container> kExtensions[] = {
        {".flac", flac}, {".ogg", ogg}, {".oga", ogg}, {".mp3", mp3}, {".m4a", m4a}, {".m4b", m4b}, {".opus", opus}};
    const std::string extension = lower_case(text_of(path.extension()));
    for (const auto& [known, container] : kExtensions) {
        if (extension == known) return container;
    }
    return wav;
}

void check_settings(const SoundFileSettings& settings) {
    if (settings.container == Container::flac && settings.format.floating()) {
        throw InputError("a FLAC file cannot hold f32 samples; use s24 or s16, or write a WAV file");
    }
    if (settings.container == Container::ogg && settings.rate.hz > kHighestVorbisRate) {
        throw InputError("an Ogg Vorbis file cannot have a rate above 200000 Hz; write WAV or FLAC");
    }
    if (settings.container == Container::mp3 && settings.format.channels > 2) {
        throw InputError("an MP3 file cannot hold surround sound; give --channels 2, or write .m4a or .opus");
    }
    if (needs_ffmpeg(settings.container) && settings.frames == 0) {
        throw InputError(
            fmt::format("the mix is empty, and {} needs at least one frame", codec_name(settings.container)));
    }
    check_bitrate(settings);
}

std::unique_ptr<SoundWriter> SoundWriter::open(OutputFile& file, const SoundFileSettings& settings) {
    check_settings(settings);
    switch (settings.container) {
        case Container::wav: return open_wav_writer(file, settings);
        case Container::flac: return open_flac_writer(file, settings);
        case Container::ogg: return open_ogg_writer(file, settings);
        case Container::raw: return std::make_unique<RawWriter>(file, settings);
        default:
            throw InputError(fmt::format("{} cannot be written as it plays; use .wav, .flac or .ogg",
                                         codec_name(settings.container)));
    }
}

}  // namespace mixdown::audio
