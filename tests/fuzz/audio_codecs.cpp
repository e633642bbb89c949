// Any bytes either are refused, or are a sound that reads to its end, and to the length that it announces.
#include <ogg/ogg.h>
#include <cstdlib>
#include <cstring>
#include <numeric>
#include <vector>

#include "audio/codecs/formats.h"
#include "base/errors.h"

namespace {

using namespace mixdown;

/// Or no change to an Ogg page would get past its checksum.
void mend_ogg_checksums(std::span<unsigned char> rest) {
    constexpr std::size_t kFixedBytes = 27;
    while (rest.size() >= kFixedBytes && std::memcmp(rest.data(), "OggS", 4) == 0) {
        const std::size_t head = kFixedBytes + rest[kFixedBytes - 1];
        if (head > rest.size()) return;
        const std::size_t body = std::accumulate(rest.data() + kFixedBytes, rest.data() + head, std::size_t{0});
        if (head + body > rest.size()) return;
        ogg_page page{rest.data(), static_cast<long>(head), rest.data() + head, static_cast<long>(body)};
        ogg_page_checksum_set(&page);
        rest = rest.subspan(head + body);
    }
}

void read_through(const audio::Sound& sound) {
    constexpr Frames kPieceFrames = 256;
    constexpr Frames kMostSamples = 1 << 17;  // A gap of hours takes only a few bytes.
    Buffer<float> samples(kPieceFrames * sound.channels);
    std::vector<float*> planes(sound.channels);
    for (int channel = 0; channel < sound.channels; ++channel) planes[channel] = &samples[channel * kPieceFrames];
    if (!sound.speakers.empty() && std::ssize(sound.speakers) != sound.channels) std::abort();
    const std::unique_ptr<audio::Decoder> decoder = sound.decoder();
    Frames total = 0;
    for (Frames count = 1; count > 0; total += count) {
        if (total * sound.channels > kMostSamples) return;
        count = decoder->read(planes, kPieceFrames);
        if (count < 0 || count > kPieceFrames) std::abort();
    }
    if (sound.pcm && total != sound.frames) std::abort();
    if (sound.frames.value_or(0) == 0) return;
    decoder->seek(total / 2);
    decoder->read(planes, kPieceFrames);
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    std::vector<unsigned char> file(data, data + size);
    mend_ogg_checksums(file);
    try {
        const auto sound = audio::open_sound(audio::Bytes::copy_of(std::as_bytes(std::span(file)), "fuzz"));
        if (sound) read_through(*sound);
    } catch (const InputError&) {
        return 0;
    }
    return 0;
}
