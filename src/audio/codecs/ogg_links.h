// The structure of an Ogg file: a chain of links, each a stream of packets on numbered, checksummed pages.
#pragma once

#include <ogg/ogg.h>

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "audio/codecs/sound.h"
#include "audio/codecs/tags.h"
#include "audio/codecs/timing.h"
#include "base/owned.h"

namespace mixdown::audio {

struct OggLink {
    enum class Codec : std::uint8_t { other, vorbis, opus };

    Bytes bytes;
    Codec codec = Codec::other;
    int serial = 0;
    std::int64_t hz = 0;
    int channels = 0;
    bool standard_layout = true;
    Tags tags;
    int sound_tracks = 0;
    bool truncated = false;  ///< It ends in the middle of a page.
    Frames frames = 0;
    /// For Vorbis whose every page stands at the position that its packets add up to. Then `frames` and seeks are
    /// exact.
    bool exact = false;
    Timing timing;
};

/// Reads every page. Throws InputError if one is damaged or missing, other than at the end of a link.
std::vector<OggLink> scan_ogg(const Bytes& bytes);

std::unique_ptr<Decoder> vorbis_decoder(const OggLink& link);
std::unique_ptr<Decoder> opus_decoder(const OggLink& link);

/// The pages whose checksums hold.
class OggPages {
public:
    explicit OggPages(Bytes bytes) : bytes_(std::move(bytes)) {}

    /// False at the end. The page is valid until the next call.
    bool next(ogg_page& page);
    /// Where the last page ends.
    [[nodiscard]] std::int64_t position() const { return position_; }

private:
    Bytes bytes_;
    Cleared<ogg_sync_state, ogg_sync_clear> sync_;
    std::int64_t loaded_ = 0;
    std::int64_t position_ = 0;
};

using OggStream = Cleared<ogg_stream_state, ogg_stream_clear>;

inline std::string_view packet_text(const ogg_packet& packet) {
    return {reinterpret_cast<const char*>(packet.packet), static_cast<std::size_t>(packet.bytes)};
}

}  // namespace mixdown::audio
