// Uncompressed WAV. libsndfile refuses some of it that people have, such as SoX's big-endian extensible files.
#include <array>

#include "audio/codecs/downmix.h"
#include "audio/codecs/formats.h"

namespace mixdown::audio {
namespace {

constexpr std::int64_t kIntegerTag = 1;
constexpr std::int64_t kFloatTag = 3;
constexpr std::int64_t kExtensibleTag = 0xfffe;

std::optional<Encoding> wav_encoding(std::int64_t tag, std::int64_t width) {
    constexpr std::array kIntegers{Encoding::u8, Encoding::s16, Encoding::s24, Encoding::s32};
    if (tag == kIntegerTag && width >= 1 && width <= 4) return kIntegers[width - 1];
    if (tag == kFloatTag && width == 4) return Encoding::f32;
    if (tag == kFloatTag && width == 8) return Encoding::f64;
    return std::nullopt;
}

/// The first loop. The chunk gives its last frame, not the one after.
std::optional<FrameRange> sampler_loop(const ChunkedFile& file) {
    const std::string& chunk = file.sampler_chunk();
    if (chunk.size() < 52 || file.field(chunk, 28, 4) == 0) return std::nullopt;
    return FrameRange{file.field(chunk, 44, 4), file.field(chunk, 48, 4) + 1};
}

}  // namespace

std::optional<Sound> open_plain_wav(const ChunkedFile& file) {
    const auto field = [&](std::size_t at, std::size_t width) { return file.field(file.format_chunk(), at, width); };
    const bool extensible = field(0, 2) == kExtensibleTag;
    // The subformat's GUID starts with a tag. Big-endian writers disagree on whether that is two bytes or four.
    const std::int64_t tag = extensible ? field(24, 2) | field(26, 2) : field(0, 2);
    const std::int64_t channels = field(2, 2);
    const std::int64_t hz = field(4, 4);
    const std::int64_t width = (field(14, 2) + 7) / 8;
    const std::optional<Encoding> encoding = wav_encoding(tag, width);
    if (!encoding || field(12, 2) != width * channels) return std::nullopt;

    check_format(file.name(), hz, channels);
    Sound sound =
        file.sound({*encoding, static_cast<int>(channels), file.big_endian()}, {static_cast<std::int32_t>(hz)});
    if (extensible) sound.speakers = speakers_in_mask(static_cast<std::uint32_t>(field(20, 4)), sound.channels);
    sound.loop = sampler_loop(file);
    return sound;
}

}  // namespace mixdown::audio
