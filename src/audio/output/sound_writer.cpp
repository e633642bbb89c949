#include "audio/output/sound_writer.h"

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

Container container_for(const Path& path) {
    const std::string extension = lower_case(text_of(path.extension()));
    if (extension == ".flac") return Container::flac;
    return extension == ".ogg" || extension == ".oga" ? Container::ogg : Container::wav;
}

void check_settings(const SoundFileSettings& settings) {
    if (settings.container == Container::flac && settings.format.floating()) {
        throw InputError("a FLAC file cannot hold f32 samples; use s24 or s16, or write a WAV file");
    }
    if (settings.container == Container::ogg && settings.rate.hz > kHighestVorbisRate) {
        throw InputError("an Ogg Vorbis file cannot have a rate above 200000 Hz; write WAV or FLAC");
    }
}

std::unique_ptr<SoundWriter> SoundWriter::open(OutputFile& file, const SoundFileSettings& settings) {
    check_settings(settings);
    switch (settings.container) {
        case Container::wav: return open_wav_writer(file, settings);
        case Container::flac: return open_flac_writer(file, settings);
        case Container::ogg: return open_ogg_writer(file, settings);
        case Container::raw: break;
    }
    return std::make_unique<RawWriter>(file, settings);
}

}  // namespace mixdown::audio
