#include "audio/codecs/ogg_links.h"

#include <fmt/core.h>
#include <vorbis/codec.h>

#include <opus.h>
#include <algorithm>
#include <set>

#include "audio/codecs/ogg_picture.h"

namespace mixdown::audio {
namespace {

constexpr std::string_view kVorbisSignature = "\x01vorbis";
constexpr std::string_view kOpusSignature = "OpusHead";
/// Muxers that count Vorbis blocks in their own way, or that convert from milliseconds, are off by less.
constexpr Frames kPositionTolerance = 512;

/// In seconds. A stream whose first page is later than this has been cut out of a longer one.
constexpr std::int64_t kLongestFirstGap = 5;

bool starts_sound_track(std::string_view header) {
    return header.starts_with(kVorbisSignature) || header.starts_with(kOpusSignature) ||
           header.starts_with("\177FLAC") || header.starts_with("Speex   ");
}

/// Follows the first Vorbis or Opus stream of one link through its pages.
class LinkScan {
public:
    LinkScan(const Bytes& file, std::int64_t start) : file_(file), start_(start) { vorbis_info_init(&info_.value); }

    /// The first pages of all a link's streams come before any other.
    [[nodiscard]] bool takes_new_streams() const { return !past_first_pages_; }

    /// `end` is where the page ends in the file.
    void add(ogg_page& page, std::int64_t end) {
        const int serial = ogg_page_serialno(&page);
        const bool first = ogg_page_bos(&page) != 0;
        if (first) begin_stream(page);
        past_first_pages_ = !first;
        if (!serials_.contains(serial)) damaged();
        picture_.add(page);
        pages_end_ = end;
        if (link_.codec == OggLink::Codec::other || serial != link_.serial) return;

        if (!first && ogg_page_pageno(&page) != next_page_) {
            // A recording of a broadcast joins the stream somewhere after its headers.
            if (packets_ != headers() || end - page.header_len - page.body_len != end_) damaged();
            exact_ = false;
            joined_late_ = true;
        }
        next_page_ = ogg_page_pageno(&page) + 1;
        ogg_stream_pagein(&stream_.value, &page);
        ogg_packet packet;
        for (int result = 0; (result = ogg_stream_packetout(&stream_.value, &packet)) != 0;) {
            if (result > 0) add(packet);
        }
        check_position(page);
        end_ = end;
    }

    /// `end` is where the next link starts, or where the file ends.
    OggLink finish(std::int64_t end) {
        if (link_.codec != OggLink::Codec::other && packets_ < headers()) {
            throw_damaged(file_.name, "or truncated in its header");
        }
        link_.bytes = file_.part(start_, end_ - start_);
        link_.truncated = !ended_ && pages_end_ < end && !is_foreign_tag(file_, pages_end_);
        link_.exact = link_.codec == OggLink::Codec::vorbis && exact_ && serials_.size() == 1;
        link_.timing.gaps = gaps_.finish();
        // A Vorbis decoder drops what lies before position 0, and an Opus decoder its pre-skip.
        const Frame start = gaps_.first_offset();
        const Frames dropped = link_.codec == OggLink::Codec::opus ? pre_skip_ : std::max<Frames>(-start, 0);
        for (Gap& gap : link_.timing.gaps) gap.at = std::max<Frame>(gap.at - dropped, 0);
        link_.frames = link_.exact ? position_ : std::max<Frames>(counted_ - dropped, 0);
        if (const std::optional<double> picture = picture_.start()) {
            link_.timing.lead = std::max<Frame>(start, 0) - frames_in_seconds(*picture, link_.hz);
        } else if (start_ == 0 && !joined_late_ && start > kPositionTolerance && start <= kLongestFirstGap * link_.hz) {
            // Nothing says where in the first page the gap lies. In front, it breaks no word, and all later pages are
            // on time.
            link_.timing.lead = start;
        }
        return std::move(link_);
    }

private:
    [[noreturn]] void damaged() const {
        throw_damaged(file_.name, fmt::format("near byte {}", std::max(start_, end_)));
    }
    [[nodiscard]] int headers() const { return link_.codec == OggLink::Codec::vorbis ? 3 : 2; }

    void begin_stream(const ogg_page& page) {
        if (!serials_.insert(ogg_page_serialno(&page)).second) damaged();
        const std::string_view body(reinterpret_cast<const char*>(page.body), page.body_len);
        if (!starts_sound_track(body) || link_.sound_tracks++ > 0) return;
        if (body.starts_with(kVorbisSignature)) link_.codec = OggLink::Codec::vorbis;
        if (body.starts_with(kOpusSignature)) link_.codec = OggLink::Codec::opus;
        if (link_.codec == OggLink::Codec::other) return;
        link_.serial = ogg_page_serialno(&page);
        ogg_stream_init(&stream_.value, link_.serial);
    }

    void add(ogg_packet& packet) {
        const bool vorbis = link_.codec == OggLink::Codec::vorbis;
        const std::string_view text = packet_text(packet);
        const std::size_t signature = (vorbis ? kVorbisSignature : kOpusSignature).size();
        if (packets_ == 1 && text.size() > signature) link_.tags.add_all(text.substr(signature));
        if (vorbis) add_vorbis(packet);
        if (!vorbis && packets_ == 0) add_opus_head(text);
        if (!vorbis && packets_ >= headers() && packet.bytes > 0) {
            const int frames = opus_packet_get_nb_samples(packet.packet, static_cast<opus_int32>(packet.bytes), 48'000);
            counted_ += last_packet_frames_ = std::max(frames, 0);
        }
        ++packets_;
    }

    void add_opus_head(std::string_view head) {
        if (head.size() < 19) damaged();
        link_.hz = 48'000;
        pre_skip_ = static_cast<Frames>(little_endian(head.substr(10, 2)));
        link_.channels = static_cast<unsigned char>(head[9]);
        link_.standard_layout = static_cast<unsigned char>(head[18]) <= 1;
    }

    void add_vorbis(ogg_packet& packet) {
        if (packets_ < headers()) {
            if (vorbis_synthesis_headerin(&info_.value, &comments_.value, &packet) != 0)
                throw_damaged(file_.name, "in its header");
            link_.hz = info_.value.rate;
            link_.channels = info_.value.channels;
            return;
        }
        // A packet completes the sound between the middle of the previous block and the middle of its own.
        const long block = vorbis_packet_blocksize(&info_.value, &packet);
        if (block <= 0) {
            exact_ = false;
            return;
        }
        last_packet_frames_ = last_block_ > 0 ? (last_block_ + block) / 4 : 0;
        counted_ += last_packet_frames_;
        last_block_ = block;
    }

    /// Only the last page may stand short of the count, by which it trims its last packet.
    void check_position(const ogg_page& page) {
        if (ended_) exact_ = false;
        ended_ = ogg_page_eos(&page) != 0;
        if (ogg_page_packets(&page) == 0) return;
        position_ = ogg_page_granulepos(&page);
        if (position_ > counted_ || position_ < counted_ - (ended_ ? last_packet_frames_ : 0)) exact_ = false;
        if (packets_ <= headers() || position_ < 0 || (ended_ && position_ - counted_ < last_offset_)) return;
        // A page's position is the time of its last packet alone, so that is where a gap is put.
        last_offset_ = position_ - counted_;
        gaps_.add(counted_ - last_packet_frames_, position_ - last_packet_frames_);
    }

    const Bytes& file_;
    std::int64_t start_;
    std::int64_t end_ = start_;        ///< Of our stream's last page.
    std::int64_t pages_end_ = start_;  ///< Of any stream's.
    OggLink link_;
    std::set<int> serials_;
    bool past_first_pages_ = false;
    long next_page_ = 0;
    std::int64_t packets_ = 0;
    OggStream stream_;

    Cleared<vorbis_info, vorbis_info_clear> info_;
    Cleared<vorbis_comment, vorbis_comment_clear> comments_;
    long last_block_ = 0;
    Frames last_packet_frames_ = 0;
    Frames counted_ = 0;
    Frame position_ = 0;
    bool exact_ = true;
    bool ended_ = false;
    bool joined_late_ = false;

    Frames pre_skip_ = 0;
    Frames last_offset_ = 0;  ///< How far the last page's position was ahead of the count.
    GapFinder gaps_{kPositionTolerance};
    OggPicture picture_;
};

}  // namespace

bool OggPages::next(ogg_page& page) {
    constexpr long kPieceBytes = 32 << 10;
    for (;;) {
        const long passed = ogg_sync_pageseek(&sync_.value, &page);
        position_ += std::abs(passed);
        if (passed > 0) return true;
        if (passed < 0) continue;
        char* room = ogg_sync_buffer(&sync_.value, kPieceBytes);
        if (room == nullptr) throw std::bad_alloc();
        const auto count =
            static_cast<long>(bytes_.read(loaded_, std::as_writable_bytes(std::span(room, kPieceBytes))));
        if (count == 0) return false;
        ogg_sync_wrote(&sync_.value, count);
        loaded_ += count;
    }
}

std::vector<OggLink> scan_ogg(const Bytes& bytes) {
    std::vector<OggLink> links;
    std::optional<LinkScan> scan(std::in_place, bytes, 0);
    OggPages pages(bytes);
    for (ogg_page page; pages.next(page);) {
        if (ogg_page_bos(&page) != 0 && !scan->takes_new_streams()) {
            const std::int64_t start = pages.position() - page.header_len - page.body_len;
            links.push_back(scan->finish(start));
            scan.emplace(bytes, start);
        }
        scan->add(page, pages.position());
    }
    links.push_back(scan->finish(bytes.size));
    return links;
}

}  // namespace mixdown::audio
