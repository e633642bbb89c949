// Opus in Ogg, as RFC 7845 lays it out.
#include <opus.h>
#include <opus_multistream.h>

#include <array>

#include "audio/codecs/vorbis_order.h"
#include "audio/output/chunk_encoder.h"
#include "audio/output/ogg_pages.h"
#include "base/errors.h"

namespace mixdown::audio {
namespace {

constexpr int kOpusHz = 48'000;
/// 20 ms.
constexpr Frames kOpusPacketFrames = 960;
/// With less than 2 s of pre-roll, two encoders may choose different modes at their seam.
constexpr ChunkEncoder::Grid kOpusGrid{.length = 1500 * kOpusPacketFrames, .pre_roll = 100 * kOpusPacketFrames};

class OpusPacketEncoder {
public:
    OpusPacketEncoder(int channels, int bitrate) : channels_(channels) {
        encoder_.reset(opus_multistream_surround_encoder_create(kOpusHz, channels, family(), &streams_, &coupled_,
                                                                mapping_.data(), OPUS_APPLICATION_AUDIO, nullptr));
        if (!encoder_) throw std::bad_alloc();
        opus_multistream_encoder_ctl(encoder_.get(), OPUS_SET_BITRATE_REQUEST, opus_int32{bitrate});
        opus_multistream_encoder_ctl(encoder_.get(), OPUS_SET_COMPLEXITY_REQUEST, opus_int32{10});
        opus_multistream_encoder_ctl(encoder_.get(), OPUS_SET_VBR_CONSTRAINT_REQUEST, opus_int32{0});
        opus_multistream_encoder_ctl(encoder_.get(), OPUS_GET_LOOKAHEAD_REQUEST, &pre_skip_);
    }

    [[nodiscard]] Frames pre_skip() const { return pre_skip_; }

    [[nodiscard]] std::string identification(SampleRate original) const {
        std::string head = std::string("OpusHead\x01") + static_cast<char>(channels_) +
                           little_endian_bytes(pre_skip_, 2) + little_endian_bytes(original.hz, 4) +
                           little_endian_bytes(0, 2) + static_cast<char>(family());
        if (family() == 0) return head;
        return head + static_cast<char>(streams_) + static_cast<char>(coupled_) +
               std::string(mapping_.begin(), mapping_.begin() + channels_);
    }

    ChunkEncoder::Packets encode(const SoundChunk& chunk) {
        const Frames needed = chunk.frames.end + (chunk.last ? pre_skip_ : 0);
        const Frame end = (needed + kOpusPacketFrames - 1) / kOpusPacketFrames * kOpusPacketFrames;
        std::vector<float> samples(kOpusPacketFrames * channels_);
        std::vector<unsigned char> packet(std::size_t{1500} * channels_);
        ChunkEncoder::Packets packets;
        chunk.for_each_piece(end, kOpusPacketFrames, [&](const AudioBlock& block) {
            for (int channel = 0; channel < channels_; ++channel) {
                const int place = vorbis_place(Layout::of(channels_), channel);
                for (Frame at = 0; at < block.frames; ++at) samples[at * channels_ + place] = block.planes[channel][at];
            }
            const int bytes = opus_multistream_encode_float(encoder_.get(), samples.data(), kOpusPacketFrames,
                                                            packet.data(), static_cast<opus_int32>(packet.size()));
            if (bytes < 0) throw OutputError(std::string("the Opus encoder has failed: ") + opus_strerror(bytes));
            packets.emplace_back(packet.begin(), packet.begin() + bytes);
        });
        packets.erase(packets.begin(), packets.begin() + (chunk.own_start - chunk.frames.begin) / kOpusPacketFrames);
        return packets;
    }

private:
    [[nodiscard]] int family() const { return channels_ > 2 ? 1 : 0; }

    int channels_;
    int streams_ = 0;
    int coupled_ = 0;
    std::array<unsigned char, kMaxMixChannels> mapping_{};
    opus_int32 pre_skip_ = 0;
    Owned<OpusMSEncoder, opus_multistream_encoder_destroy> encoder_;
};

std::string opus_tags(const SoundFileSettings& settings) {
    const auto sized = [](const std::string& text) { return little_endian_bytes(std::ssize(text), 4) + text; };
    std::vector<std::string> comments = vorbis_comments(settings.metadata, settings.rate);
    if (settings.metadata.cover) comments.push_back(picture_comment(*settings.metadata.cover));
    std::string packet = "OpusTags" + sized(opus_get_version_string()) + little_endian_bytes(std::ssize(comments), 4);
    for (const std::string& comment : comments) packet += sized(comment);
    return packet;
}

class OpusWriter final : public SoundWriter {
public:
    OpusWriter(OutputFile& file, const SoundFileSettings& settings)
        : pages_(file),
          chunks_(
              settings, kOpusGrid,
              [channels = settings.format.channels, bitrate = bitrate_of(settings)](const SoundChunk& chunk) {
                  return OpusPacketEncoder(channels, bitrate).encode(chunk);
              },
              [this](const SoundChunk& chunk, ChunkEncoder::Packets packets) { take(chunk, packets); }) {
        const OpusPacketEncoder encoder(settings.format.channels, bitrate_of(settings));
        pre_skip_ = encoder.pre_skip();
        for (std::string header : {encoder.identification(settings.rate), opus_tags(settings)}) {
            add(header, false);
            pages_.flush();
        }
    }

    void write(std::span<const std::byte> bytes) override { chunks_.write(bytes); }

    void finish() override {
        chunks_.finish();
        pages_.flush();
    }

private:
    void take(const SoundChunk& chunk, ChunkEncoder::Packets& packets) {
        for (std::string& packet : packets) {
            // The last position says how much of the last packet is padding.
            const bool last = chunk.last && &packet == &packets.back();
            position_ = last ? chunk.frames.end + pre_skip_ : position_ + kOpusPacketFrames;
            add(packet, last);
            pages_.write_full_pages();
        }
    }

    void add(std::string& bytes, bool last) {
        ogg_packet packet{.packet = reinterpret_cast<unsigned char*>(bytes.data()),
                          .bytes = static_cast<long>(bytes.size()),
                          .e_o_s = last ? 1 : 0,
                          .granulepos = position_};
        pages_.add(packet);
    }

    OggPageWriter pages_;
    Frames pre_skip_ = 0;
    Frame position_ = 0;
    ChunkEncoder chunks_;
};

}  // namespace

std::unique_ptr<SoundWriter> open_opus_writer(OutputFile& file, const SoundFileSettings& settings) {
    return std::make_unique<OpusWriter>(file, settings);
}

}  // namespace mixdown::audio
