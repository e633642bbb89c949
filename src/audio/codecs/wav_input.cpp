// Uncompressed WAV. libsndfile refuses some of it that people have, such as SoX's big-endian extensible files.
#include <array>
#include <cstring>

#include "audio/codecs/downmix.h"
#include "audio/codecs/formats.h"
#include "base/assert.h"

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

/// 32-bit words whose low bits are the sample, as ALSA's S24_LE has them, moved to the top.
class RaisedSamples final : public ByteSource {
public:
    RaisedSamples(Bytes words, std::int64_t spare_bits) : words_(std::move(words)), spare_bits_(spare_bits) {}

    void read_at(std::int64_t offset, std::span<std::byte> to) const override {
        MIXDOWN_EXPECTS(offset % 4 == 0 && to.size() % 4 == 0);
        words_.read(offset, to);
        for (std::size_t at = 0; at < to.size(); at += 4) {
            std::uint32_t word = 0;
            std::memcpy(&word, &to[at], 4);
            word <<= spare_bits_;
            std::memcpy(&to[at], &word, 4);
        }
    }

private:
    Bytes words_;
    std::int64_t spare_bits_;
};

enum class Justified : std::uint8_t { top, bottom, neither };

/// RIFF puts 24 bits at the top of four bytes and ALSA at the bottom, under the same header, which Cool Edit used for
/// floats too. So the samples have to tell: the spare byte is 0, or at the top it may repeat the sign.
Justified justification(const Bytes& words) {
    constexpr std::int64_t kPieceBytes = 64 << 10;
    bool top = true;
    bool bottom = true;
    for (std::int64_t at = 0; at < words.size && top && bottom; at += kPieceBytes) {
        const std::string piece = words.text(at, kPieceBytes);
        for (std::size_t i = 0; i + 4 <= piece.size(); i += 4) {
            top = top && piece[i] == '\0';
            bottom = bottom && (piece[i + 3] == '\0' || (piece[i + 3] == '\xff' && (piece[i + 2] & 0x80) != 0));
        }
    }
    return top ? Justified::top : bottom ? Justified::bottom : Justified::neither;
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
    const std::int64_t bits = field(14, 2);
    std::int64_t width = (bits + 7) / 8;
    Justified justified = Justified::top;
    if (tag == kIntegerTag && width == 3 && field(12, 2) == 4 * channels && !file.big_endian()) {
        width = 4;
        justified = justification(file.samples());
    }
    const std::optional<Encoding> encoding = wav_encoding(tag, width);
    if (!encoding || field(12, 2) != width * channels || justified == Justified::neither) return std::nullopt;

    check_format(file.name(), hz, channels);
    Sound sound =
        file.sound({*encoding, static_cast<int>(channels), file.big_endian()}, {static_cast<std::int32_t>(hz)});
    if (justified == Justified::bottom && sound.pcm) {
        const auto [words, format] = *sound.pcm;
        const Bytes raised{std::make_shared<RaisedSamples>(words, 32 - bits), 0, words.size, words.name};
        const Sound plain = Sound::of_pcm({raised, format}, sound.rate);
        sound.pcm = plain.pcm;
        sound.decoder = plain.decoder;
    }
    if (extensible) sound.speakers = speakers_in_mask(static_cast<std::uint32_t>(field(20, 4)), sound.channels);
    sound.loop = sampler_loop(file);
    return sound;
}

}  // namespace mixdown::audio
