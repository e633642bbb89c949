// Opus in Ogg, as RFC 7845 lays it out.
#include <fmt/core.h>
#include <opus_multistream.h>

#include <algorithm>

#include "audio/codecs/ogg_links.h"
#include "base/owned.h"

namespace mixdown::audio {
namespace {

class OggOpusDecoder final : public BlockDecoder {
public:
    explicit OggOpusDecoder(const OggLink& link)
        : BlockDecoder({Encoding::f32, link.channels}),
          name_(link.bytes.name),
          pages_(link.bytes),
          samples_(std::size_t{kLongestPacket} * link.channels) {
        ogg_stream_init(&stream_.value, link.serial);
        ogg_packet packet;
        if (next_packet(packet)) start(packet_text(packet));
        if (!decoder_ || !next_packet(packet)) throw_damaged(name_, "in its header");
    }

private:
    static constexpr int kLongestPacket = 5760;  ///< 120 ms.

    void start(std::string_view head) {
        const int channels = format().channels;
        // Mono and stereo imply their table: one stream, coupled or not, with its channels in order.
        std::string table{1, static_cast<char>(channels - 1), 0, 1};
        if (head.size() < 19) return;
        if (head[18] != 0) table = head.substr(19);
        if (std::ssize(table) < 2 + channels) return;
        const auto* numbers = reinterpret_cast<const unsigned char*>(table.data());
        decoder_.reset(opus_multistream_decoder_create(48'000, channels, numbers[0], numbers[1], numbers + 2, nullptr));
        if (!decoder_) return;
        pre_skip_ = static_cast<Frames>(little_endian(head.substr(10, 2)));
        const opus_int32 gain = static_cast<std::int16_t>(little_endian(head.substr(16, 2)));
        opus_multistream_decoder_ctl(decoder_.get(), OPUS_SET_GAIN_REQUEST, gain);
    }

    bool next_packet(ogg_packet& packet) {
        for (int result = 0; (result = ogg_stream_packetout(&stream_.value, &packet)) <= 0;) {
            if (result < 0) continue;
            ogg_page page;
            if (!pages_.next(page)) return false;
            if (ogg_stream_pagein(&stream_.value, &page) != 0 || ogg_page_granulepos(&page) < 0) continue;
            // The last page's position says how much of it is sound.
            const Frame position = std::min<Frame>(ogg_page_granulepos(&page), kNever);
            if (ogg_page_eos(&page) != 0) end_ = decoded_ + position - page_position_;
            page_position_ = position;
        }
        return true;
    }

    std::span<const std::byte> next_block(Frames /*wanted*/) override {
        for (ogg_packet packet; next_packet(packet);) {
            const int frames = packet.bytes == 0 ? 0
                                                 : opus_multistream_decode_float(decoder_.get(), packet.packet,
                                                                                 static_cast<opus_int32>(packet.bytes),
                                                                                 samples_.data(), kLongestPacket, 0);
            if (frames < 0) throw_damaged(name_, fmt::format("near frame {}", decoded_));
            const FrameRange all{decoded_, decoded_ + frames};
            const FrameRange kept = all.within({pre_skip_, end_});
            decoded_ = all.end;
            if (kept.empty()) continue;
            return std::as_bytes(std::span(samples_))
                .subspan(format().bytes(kept.begin - all.begin), format().bytes(kept.size()));
        }
        return {};
    }

    std::string name_;
    OggPages pages_;
    OggStream stream_;
    Owned<OpusMSDecoder, opus_multistream_decoder_destroy> decoder_;
    std::vector<float> samples_;
    Frames pre_skip_ = 0;
    Frames decoded_ = 0;
    Frame page_position_ = 0;
    Frame end_ = kNever;
};

}  // namespace

std::unique_ptr<Decoder> opus_decoder(const OggLink& link) { return std::make_unique<OggOpusDecoder>(link); }

}  // namespace mixdown::audio
