// When the picture of an Ogg file starts.
#pragma once

#include <ogg/ogg.h>

#include <cstdint>
#include <optional>
#include <string_view>

namespace mixdown::audio {

/// Follows the first video stream of one link.
class OggPicture {
public:
    /// Takes every page of the link, in order.
    void add(const ogg_page& page);
    /// In seconds. Nothing if there is no picture.
    [[nodiscard]] std::optional<double> start() const { return start_; }

private:
    void read_header(std::string_view header, int serial);

    std::optional<double> start_;
    std::optional<int> serial_;  ///< Of a stream whose first frame is still to come.
    bool is_vp8_ = false;
    double frame_seconds_ = 0;
    int key_frame_shift_ = 0;
    std::int64_t frames_ = 0;
};

}  // namespace mixdown::audio
