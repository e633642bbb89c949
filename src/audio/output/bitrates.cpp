// The rates and bitrates that the lossy codecs have. Their encoders would take the nearest one without a word.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

#include "audio/output/sound_writer.h"
#include "base/errors.h"

namespace mixdown::audio {
namespace {

constexpr int kMp3Rates[] = {8'000, 11'025, 12'000, 16'000, 22'050, 24'000, 32'000, 44'100, 48'000};
constexpr int kAacRates[] = {8'000,  11'025, 12'000, 16'000, 22'050, 24'000,
                             32'000, 44'100, 48'000, 64'000, 88'200, 96'000};

/// In kbit/s: those of MPEG-1, of MPEG-2, and those that LAME has for MPEG-2.5.
std::span<const int> mp3_bitrates(SampleRate rate) {
    static constexpr int kFull[] = {32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320};
    static constexpr int kHalf[] = {8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160};
    if (rate.hz >= 32'000) return kFull;
    return std::span(kHalf).first(rate.hz >= 16'000 ? std::size(kHalf) : 8);
}

int highest_bitrate(const SoundFileSettings& settings) {
    const SampleRate rate = encoded_rate(settings.container, settings.rate);
    if (settings.container == Container::mp3) return 1000 * mp3_bitrates(rate).back();
    // An AAC frame of 1024 samples has at most 6144 bits a channel.
    return settings.format.channels * (settings.container == Container::opus ? 256'000 : 6 * rate.hz);
}

}  // namespace

SampleRate encoded_rate(Container container, SampleRate rate) {
    if (!needs_ffmpeg(container)) return rate;
    if (container == Container::opus) return {48'000};
    const std::span<const int> rates = container == Container::mp3 ? std::span<const int>(kMp3Rates) : kAacRates;
    return {*std::ranges::lower_bound(rates, std::min(rate.hz, rates.back()))};
}

int bitrate_of(const SoundFileSettings& settings) {
    if (settings.bitrate) return *settings.bitrate;
    const int each = settings.container == Container::opus ? 64'000 : 96'000;
    const int usual = settings.container == Container::mp3 ? 192'000 : each * settings.format.channels;
    return std::min(std::max(usual, settings.least_default_bitrate), highest_bitrate(settings));
}

void check_bitrate(const SoundFileSettings& settings) {
    if (!settings.bitrate) return;
    if (!needs_ffmpeg(settings.container)) {
        throw InputError("--bitrate is for an output that ends in .mp3, .m4a, .m4b, .opus or .mp4");
    }
    const int asked = *settings.bitrate;
    const SampleRate rate = encoded_rate(settings.container, settings.rate);
    if (settings.container == Container::mp3) {
        const std::span<const int> all = mp3_bitrates(rate);
        if (asked % 1000 == 0 && std::ranges::binary_search(all, asked / 1000)) return;
        throw InputError(fmt::format("--bitrate: MP3 at {} Hz has {}k, and not {:g}k", rate.hz, fmt::join(all, "k, "),
                                     asked / 1000.0));
    }
    const int lowest = 6'000 * settings.format.channels;
    if (asked < lowest || asked > highest_bitrate(settings)) {
        throw InputError(fmt::format("--bitrate: {} takes {}k to {}k for this mix, and not {:g}k",
                                     codec_name(settings.container), lowest / 1000, highest_bitrate(settings) / 1000,
                                     asked / 1000.0));
    }
}

}  // namespace mixdown::audio
