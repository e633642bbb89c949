#include "audio/codecs/ogg_picture.h"

#include <algorithm>

#include "audio/bytes/bytes.h"

namespace mixdown::audio {

/// Section 6.2 of the Theora specification, and the mapping of VP8 to Ogg.
void OggPicture::read_header(std::string_view header, int serial) {
    is_vp8_ = header.starts_with("OVP80") && header.size() >= 26;
    if (!is_vp8_ && (!header.starts_with("\x80theora") || header.size() < 42)) return;
    start_ = 0;
    const std::string_view rate = header.substr(is_vp8_ ? 18 : 22, 8);
    const std::uint64_t numerator = big_endian(rate.substr(0, 4));
    if (numerator == 0) return;
    serial_ = serial;
    frame_seconds_ = static_cast<double>(big_endian(rate.substr(4))) / static_cast<double>(numerator);
    if (!is_vp8_) key_frame_shift_ = static_cast<int>(big_endian(header.substr(40, 2)) >> 5 & 31);
    frames_ = is_vp8_ ? 0 : -3;  // Theora's headers are packets too.
}

void OggPicture::add(const ogg_page& page) {
    const int serial = ogg_page_serialno(&page);
    if (!start_ && ogg_page_bos(&page) != 0) {
        read_header({reinterpret_cast<const char*>(page.body), static_cast<std::size_t>(page.body_len)}, serial);
    }
    if (serial != serial_) return;
    const std::int64_t position = ogg_page_granulepos(&page);
    if (is_vp8_ && position == 0) return;  // A page of headers.
    frames_ += ogg_page_packets(&page);
    if (frames_ <= 0 || position < 0) return;
    // Theora counts the frames up to the last key frame in the upper bits, and those since in the lower ones.
    const std::int64_t key_frame = position >> key_frame_shift_;
    const std::int64_t count = is_vp8_ ? position >> 32 : key_frame + (position - (key_frame << key_frame_shift_));
    start_ = static_cast<double>(std::max<std::int64_t>(count - frames_, 0)) * frame_seconds_;
    serial_.reset();
}

}  // namespace mixdown::audio
