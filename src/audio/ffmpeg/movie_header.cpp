#include "audio/ffmpeg/movie_header.h"

#include <algorithm>

#include "audio/output/metadata.h"
#include "audio/output/scratch_bytes.h"
#include "base/assert.h"
#include "base/errors.h"

namespace mixdown::audio {
namespace {

std::int64_t box_field(const Bytes& box, std::int64_t at, int width) {
    return static_cast<std::int64_t>(big_endian(box.text(at, width)));
}

/// The bodies of the children of `parent` that have this type.
std::vector<Bytes> boxes_in(const Bytes& parent, std::string_view type) {
    std::vector<Bytes> found;
    for (std::int64_t at = 0; at + 8 <= parent.size;) {
        const bool large = box_field(parent, at, 4) == 1;
        const std::int64_t header = large ? 16 : 8;
        const std::int64_t size = large ? box_field(parent, at + 8, 8) : box_field(parent, at, 4);
        if (size < header || size > parent.size - at) break;
        if (parent.text(at + 4, 4) == type) found.push_back(parent.part(at + header, size - header));
        at += size;
    }
    return found;
}

/// Empty if there is none.
Bytes box_in(const Bytes& parent, std::string_view type) {
    const std::vector<Bytes> found = boxes_in(parent, type);
    return found.empty() ? parent.part(0, 0) : found.front();
}

/// The bytes of a time or a duration, by the box's version.
int time_width(const Bytes& box) { return box_field(box, 0, 1) == 1 ? 8 : 4; }

std::int64_t track_duration_at(const Bytes& header) { return 12 + 2 * time_width(header); }

}  // namespace

MovieHeader::MovieHeader(const platform::File& file)
    : file_(file), movie_(box_in(bytes_of_scratch(file), "moov")), tracks_(boxes_in(movie_, "trak")) {}

void MovieHeader::end_track(std::size_t track, const Rational& seconds) const {
    if (track >= tracks_.size()) return;
    const Bytes movie = box_in(movie_, "mvhd");
    const std::int64_t scale_at = 4 + 2 * time_width(movie);
    const std::int64_t length = (seconds * box_field(movie, scale_at, 4)).nearest();

    const Bytes edits = box_in(box_in(tracks_[track], "edts"), "elst");
    const int width = time_width(edits);
    std::int64_t total = 0;
    for (std::int64_t at = 8; at < edits.size; at += 2 * width + 4) {
        const std::int64_t kept = std::min(box_field(edits, at, width), length - total);
        write(edits, at, kept, width);
        total += kept;
    }
    if (total == 0) return;

    const Bytes own = box_in(tracks_[track], "tkhd");
    write(own, track_duration_at(own), total, time_width(own));
    std::int64_t longest = 0;
    for (const Bytes& each : tracks_) {
        const Bytes header = box_in(each, "tkhd");
        longest = std::max(longest, box_field(header, track_duration_at(header), time_width(header)));
    }
    write(movie, scale_at + 4, longest, time_width(movie));
}

void MovieHeader::set_language(std::size_t track, const std::string& code) const {
    MIXDOWN_EXPECTS(code.size() == 3);
    if (track >= tracks_.size()) return;
    std::int64_t packed = 0;
    for (const char letter : code) packed = packed << 5 | (letter & 0x1f);
    const Bytes header = box_in(box_in(tracks_[track], "mdia"), "mdhd");
    write(header, 8 + 3 * time_width(header), packed, 2);
}

void MovieHeader::write(const Bytes& box, std::int64_t at, std::int64_t value, int width) const {
    if (at + width > box.size) return;
    const std::string bytes = big_endian_bytes(value, width);
    if (!file_.write(std::as_bytes(std::span(bytes)), box.offset + at)) {
        throw OutputError("cannot finish the video: " + platform::last_error());
    }
}

}  // namespace mixdown::audio
