#include "audio/ffmpeg/lossy.h"

#include <fmt/format.h>

#include <algorithm>

#include "audio/codecs/formats.h"
#include "audio/codecs/ogg_links.h"
#include "audio/codecs/vorbis_order.h"
#include "audio/ffmpeg/container_size.h"
#include "audio/ffmpeg/tagging.h"
#include "audio/ffmpeg/version.h"
#include "audio/output/scratch_bytes.h"
#include "base/errors.h"

namespace mixdown::audio {
namespace {

constexpr Frames kDecodedFrames = 4096;

void add_codec_options(FfmpegCall& call, const SoundFileSettings& settings) {
    const FfmpegEncoding& encoding = settings.container->ffmpeg;
    call.add({"-c:a", encoding.encoder, "-ar", std::to_string(settings.encoded_rate().hz)});
    call.add({"-b:a", std::to_string(bitrate_of(settings)), "-fflags", "+bitexact", "-flags:a", "+bitexact"});
    for (const std::string& option : encoding.options(settings)) call.add({option});
}

class FfmpegWriter final : public SoundWriter {
public:
    FfmpegWriter(const platform::File& file, const SoundFileSettings& settings, const OutputFile& destination)
        : file_(file), destination_(destination) {
        FfmpegCall call("ffmpeg");
        // A WAV header is the one way to give a layout that every version of ffmpeg takes.
        call.add({"-nostdin", "-y", "-f", "wav", "-ignore_length", "1", "-i", "pipe:0"});
        tagging_.emplace(call, 1, 0, settings.metadata, settings.rate, Tagging::Style::mp4);
        call.add({"-map", "0:a"});
        tagging_->add_output_options(call);
        add_codec_options(call, settings);
        call.add({"file:" + call.share(file)});

        process_.emplace(call);
        const std::string header = wav_header({.format = settings.format, .rate = settings.rate}, std::nullopt);
        send(std::as_bytes(std::span(header)));
    }

    void write(std::span<const std::byte> bytes) override { send(bytes); }
    void finish() override { process_->finish_writing(file_, destination_); }

private:
    void send(std::span<const std::byte> bytes) {
        if (process_->write(bytes)) return;
        finish();
        fail_writing(file_, destination_, "ffmpeg stopped before the end of the mix");
    }

    const platform::File& file_;
    const OutputFile& destination_;
    std::optional<Tagging> tagging_;
    std::optional<FfmpegProcess> process_;
};

}  // namespace

void require_encoder(const SoundFileSettings& settings) {
    const OutputFormat& format = *settings.container;
    const Layout layout = Layout::of(settings.format.channels);
    const std::string task =
        fmt::format("writing {}{}", layout.surround() ? std::string(layout.name()) + ' ' : "", format.name);
    require_ffmpeg(
        format.ffmpeg.min_release(layout), task,
        ", or write " + extensions_in_words([](const OutputFormat& other) { return !other.needs_ffmpeg(); }));
    if (ffmpeg_has_encoder(format.ffmpeg.encoder)) return;
    throw InputError(fmt::format(R"({} needs ffmpeg's encoder "{}": install a build of ffmpeg that has it)", task,
                                 format.ffmpeg.encoder));
}

LossyFile::LossyFile(const SoundFileSettings& settings, const OutputFile& destination)
    : settings_(settings),
      destination_(destination),
      writer_(!settings.container->needs_ffmpeg()
                  ? SoundWriter::open(scratch_, settings)
                  : std::make_unique<FfmpegWriter>(scratch_.file(), settings, destination)) {}

LossyFile::~LossyFile() = default;

Frames LossyFile::encoded_frames() const {
    return settings_.frames.value_or(0) * settings_.encoded_rate().hz / settings_.rate.hz;
}

void LossyFile::decode(FunctionRef<void(const AudioBlock&)> hear) const {
    if (settings_.frames == 0) return;
    Frames heard = 0;
    const auto count = [&](const AudioBlock& block) {
        heard += block.frames;
        hear(block);
    };
    settings_.container->needs_ffmpeg() ? decode_with_ffmpeg(count) : decode_here(count);
    // ffmpeg's resampler may keep its last frames back.
    const SampleRate rate = settings_.encoded_rate();
    const Frames slack = rate == settings_.rate || !settings_.container->needs_ffmpeg() ? 0 : rate.milliseconds(5);
    if (heard + slack >= encoded_frames() && !is_cut_short(bytes_of_scratch(file()))) return;
    fail_writing(file(), destination_,
                 fmt::format("the encoder left it unfinished, with {} of {} frames", heard, encoded_frames()));
}

void LossyFile::check() const {
    const Bytes bytes = bytes_of_scratch(file());
    if (bytes.text(0, 4) != "OggS") return decode([](const AudioBlock& /*block*/) {});
    const std::vector<OggLink> links = scan_ogg(bytes);
    if (links.size() != 1 || links.front().truncated || links.front().frames < encoded_frames())
        fail_writing(file(), destination_, "the encoder left it unfinished");
}

void LossyFile::decode_here(FunctionRef<void(const AudioBlock&)> hear) const {
    const std::optional<Sound> sound = open_sound(bytes_of_scratch(file()));
    if (!sound) destination_.fail("what was encoded cannot be decoded");
    const int channels = settings_.format.channels;
    AudioBuffer buffer(channels, kDecodedFrames);
    std::vector<float*> planes(channels);
    for (int channel = 0; channel < channels; ++channel) {
        planes[vorbis_place(Layout::of(channels), channel)] = buffer.block().planes[channel];
    }
    const std::unique_ptr<Decoder> decoder = sound->decoder();
    while (const Frames frames = decoder->read(planes, kDecodedFrames)) hear(buffer.first(frames));
}

void LossyFile::decode_with_ffmpeg(FunctionRef<void(const AudioBlock&)> hear) const {
    FfmpegCall call("ffmpeg");
    call.add({"-nostdin", "-f", settings_.container->ffmpeg.container});
    call.add_local_input(call.share(file()));
    call.add({"-map", "0:a:0", "-f", "f32le", "pipe:1"});

    const PcmFormat format{Encoding::f32, settings_.format.channels};
    AudioBuffer buffer(format.channels, kDecodedFrames);
    // ffmpeg leaves the padding on the end of AAC.
    Frames left = encoded_frames();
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
    if (!result.succeeded)
        fail_writing(file(), destination_, "what was encoded cannot be decoded (ffmpeg: " + result.complaint + ")");
}

}  // namespace mixdown::audio
