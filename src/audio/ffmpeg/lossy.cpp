#include "audio/ffmpeg/lossy.h"

#include <fmt/format.h>

#include <algorithm>

#include "audio/codecs/formats.h"
#include "audio/ffmpeg/tagging.h"
#include "audio/output/channel_order.h"
#include "audio/output/scratch_bytes.h"
#include "base/errors.h"

namespace mixdown::audio {
namespace {

constexpr Frames kDecodedFrames = 4096;

const char* encoder_name(Container container) {
    return container == Container::mp3 ? "libmp3lame" : container == Container::opus ? "libopus" : "aac";
}

void add_codec_options(FfmpegCall& call, const SoundFileSettings& settings) {
    const std::string rate = std::to_string(encoded_rate(settings.container, settings.rate).hz);
    call.add({"-c:a", encoder_name(settings.container), "-ar", rate, "-b:a", std::to_string(bitrate_of(settings))});
    call.add({"-fflags", "+bitexact", "-flags:a", "+bitexact"});
    if (settings.container == Container::mp3) {
        call.add({"-id3v2_version", "0", "-f", "mp3"});
    } else if (settings.container == Container::opus) {
        if (settings.format.channels > 2) call.add({"-mapping_family", "1"});
        call.add({"-f", "opus"});
    } else {
        // Noise substitution adds peaks at random. In the default time scale, the length is rounded to milliseconds.
        call.add({"-aac_pns", "0", "-movie_timescale", rate, "-movflags", "+faststart"});
        call.add({"-brand", settings.container == Container::m4b ? "M4B " : "M4A ", "-f", "ipod"});
    }
}

class FfmpegWriter final : public SoundWriter {
public:
    FfmpegWriter(const platform::File& file, const SoundFileSettings& settings, const OutputFile& destination)
        : destination_(destination) {
        FfmpegCall call("ffmpeg");
        // A WAV header is the one way to give a layout that every version of ffmpeg takes.
        call.add({"-nostdin", "-y", "-f", "wav", "-ignore_length", "1", "-i", "pipe:0"});
        if (settings.container != Container::mp3) {
            const auto style = settings.container == Container::opus ? Tagging::Style::ogg : Tagging::Style::mp4;
            tagging_.emplace(call, 1, 0, settings.metadata, settings.rate, style);
        }
        call.add({"-map", "0:a"});
        if (tagging_) tagging_->add_output_options(call);
        add_codec_options(call, settings);
        call.add({"file:" + call.share(file)});

        process_.emplace(call);
        const std::string header = wav_header({.format = settings.format, .rate = settings.rate}, std::nullopt);
        send(std::as_bytes(std::span(header)));
    }

    void write(std::span<const std::byte> bytes) override { send(bytes); }
    void finish() override { process_->finish_writing(destination_); }

private:
    void send(std::span<const std::byte> bytes) {
        if (process_->write(bytes)) return;
        process_->finish_writing(destination_);
        destination_.fail("ffmpeg stopped before the end of the mix");
    }

    const OutputFile& destination_;
    std::optional<Tagging> tagging_;
    std::optional<FfmpegProcess> process_;
};

}  // namespace

void require_encoder(Container container) {
    FfmpegCall call("ffmpeg");
    call.add({"-encoders"});
    std::string list;
    if (!FfmpegProcess(call).finish(list).found) {
        throw InputError(
            fmt::format("writing {} needs ffmpeg on the PATH: install the package \"ffmpeg\", or write "
                        ".wav, .flac or .ogg",
                        codec_name(container)));
    }
    if (list.find(fmt::format(" {} ", encoder_name(container))) == std::string::npos) {
        throw InputError(fmt::format("writing {} needs ffmpeg's encoder \"{}\": install a build of ffmpeg that has it",
                                     codec_name(container), encoder_name(container)));
    }
}

LossyFile::LossyFile(const SoundFileSettings& settings, const OutputFile& destination)
    : settings_(settings),
      destination_(destination),
      writer_(settings.container == Container::ogg
                  ? SoundWriter::open(scratch_, settings)
                  : std::make_unique<FfmpegWriter>(scratch_.file(), settings, destination)) {}

LossyFile::~LossyFile() = default;

void LossyFile::decode(FunctionRef<void(const AudioBlock&)> hear) const {
    if (settings_.frames == 0) return;
    settings_.container == Container::ogg ? decode_vorbis(hear) : decode_with_ffmpeg(hear);
}

void LossyFile::decode_vorbis(FunctionRef<void(const AudioBlock&)> hear) const {
    const std::optional<Sound> sound = open_sound(bytes_of_scratch(file()));
    if (!sound) destination_.fail("what was encoded cannot be decoded");
    const int channels = settings_.format.channels;
    AudioBuffer buffer(channels, kDecodedFrames);
    std::vector<float*> planes(channels);
    for (int channel = 0; channel < channels; ++channel) {
        planes[vorbis_place(channel, channels)] = buffer.block().planes[channel];
    }
    const std::unique_ptr<Decoder> decoder = sound->decoder();
    while (const Frames frames = decoder->read(planes, kDecodedFrames)) hear(buffer.first(frames));
}

void LossyFile::decode_with_ffmpeg(FunctionRef<void(const AudioBlock&)> hear) const {
    FfmpegCall call("ffmpeg");
    call.add({"-nostdin"});
    if (settings_.container == Container::mp3) call.add({"-f", "mp3"});
    call.add_local_input(call.share(file()));
    call.add({"-map", "0:a:0", "-f", "f32le", "pipe:1"});

    const PcmFormat format{Encoding::f32, settings_.format.channels};
    AudioBuffer buffer(format.channels, kDecodedFrames);
    // ffmpeg leaves the padding on the end of AAC.
    Frames left = *settings_.frames * encoded_rate(settings_.container, settings_.rate).hz / settings_.rate.hz;
    std::vector<std::byte> pending;
    const FfmpegResult result = FfmpegProcess(call).finish([&](std::span<const std::byte> bytes) {
        pending.insert(pending.end(), bytes.begin(), bytes.end());
        const Frames whole = std::ssize(pending) / format.frame_bytes();
        for_each_piece({0, std::min(whole, left)}, kDecodedFrames, [&](FrameRange piece) {
            const AudioBlock block = buffer.first(piece.size());
            decode_pcm({&pending[format.bytes(piece.begin)], format.bytes(piece.size())}, format, block.used());
            hear(block);
        });
        left -= std::min(whole, left);
        pending.erase(pending.begin(), pending.begin() + whole * format.frame_bytes());
    });
    if (!result.succeeded) destination_.fail("what was encoded cannot be decoded (ffmpeg: " + result.complaint + ")");
}

void LossyFile::copy_to(OutputFile& output) const {
    if (settings_.container == Container::mp3) output.write(id3_tag(settings_.metadata, settings_.rate));
    copy_scratch(file(), output);
}

}  // namespace mixdown::audio
