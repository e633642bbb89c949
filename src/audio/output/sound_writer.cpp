#include "audio/output/sound_writer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/errors.h"

namespace mixdown::audio {
namespace {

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

Bitrates bitrates_of(const SoundFileSettings& settings) {
    return settings.container->bitrates(settings.encoded_rate(), settings.format.channels);
}

/// An encoder would take the nearest one that it has, without a word.
void check_bitrate(const SoundFileSettings& settings, int asked) {
    const OutputFormat& container = *settings.container;
    if (container.bitrates == nullptr) {
        const std::string others =
            extensions_in_words([](const OutputFormat& other) { return other.bitrates != nullptr; });
        throw InputError(
            fmt::format("--bitrate is for an output that ends in {}, and for an .mp4 or .webm video", others));
    }
    const Bitrates offered = bitrates_of(settings);
    if (!offered.listed.empty() && (asked % 1000 != 0 || !std::ranges::binary_search(offered.listed, asked / 1000))) {
        throw InputError(fmt::format("--bitrate: {} at {} Hz has {}k, and not {:g}k", container.name,
                                     settings.encoded_rate().hz, fmt::join(offered.listed, "k, "), asked / 1000.0));
    }
    if (asked < offered.min || asked > offered.max) {
        throw InputError(fmt::format("--bitrate: {} takes {}k to {}k for this mix, and not {:g}k", container.name,
                                     offered.min / 1000, offered.max / 1000, asked / 1000.0));
    }
}

}  // namespace

void check_settings(const SoundFileSettings& settings) {
    const OutputFormat& container = *settings.container;
    if (settings.format.floating() && !container.takes_floats)
        throw InputError(
            fmt::format("{} cannot hold f32 samples; use s24 or s16, or write a WAV file", container.name));
    if (settings.rate.hz > container.max_rate)
        throw InputError(
            fmt::format("{} cannot have a rate above {} Hz; write WAV or FLAC", container.name, container.max_rate));
    if (settings.format.channels > container.max_channels) {
        throw InputError(fmt::format("{} cannot hold {} channels; set --channels to {}, or write .m4a or .opus",
                                     container.name, settings.format.channels,
                                     Layout::of(container.max_channels).key()));
    }
    if (container.bitrates != nullptr && settings.frames == 0)
        throw InputError(fmt::format("the mix is empty, and {} needs at least one frame", container.name));
    if (settings.bitrate) check_bitrate(settings, *settings.bitrate);
}

int bitrate_of(const SoundFileSettings& settings) {
    const Bitrates offered = bitrates_of(settings);
    return settings.bitrate.value_or(std::min(std::max(offered.usual, settings.min_default_bitrate), offered.max));
}

std::unique_ptr<SoundWriter> open_raw_writer(OutputFile& file, const SoundFileSettings& settings) {
    return std::make_unique<RawWriter>(file, settings);
}

std::unique_ptr<SoundWriter> SoundWriter::open(OutputFile& file, const SoundFileSettings& settings) {
    check_settings(settings);
    if (!settings.container->needs_ffmpeg()) return settings.container->open(file, settings);
    throw InputError(fmt::format("{} cannot be written as it plays; use {}", settings.container->name,
                                 extensions_in_words([](const OutputFormat& other) { return !other.needs_ffmpeg(); })));
}

}  // namespace mixdown::audio
