// The frames of MPEG layer III: joining the work of two encoders, and the tag that makes a file gapless.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/units.h"

namespace mixdown::audio {

/// An encoder's output, frame by frame.
std::vector<std::string> split_mp3_frames(std::string_view stream);

/// `old` and `fresh` are the same frames from two encoders. Returns the first index, from `from` on, at which a file
/// can pass from one to the other: where the fresh frame borrows no more of the bit reservoir than the old encoder has
/// left free, and, if `same_windows`, where both have ended the frame before on the same block types.
std::optional<std::size_t> find_mp3_seam(std::span<const std::string> old, std::span<const std::string> fresh,
                                         std::size_t from, bool same_windows);

/// Copies what the fresh frame at `seam` has borrowed into the old frames before it.
void carry_reservoir(std::span<std::string> old, std::span<const std::string> fresh, std::size_t seam);

/// Sums a stream up for its "Info" frame, as LAME lays that out.
class Mp3Summary {
public:
    void add(const std::string& frame);

    /// For `sound` frames of sound that come after `delay` frames of the encoder's own.
    [[nodiscard]] std::string info_frame(Frames delay, Frames sound) const;

private:
    std::string header_;
    std::int64_t frames_ = 0;
    std::int64_t bytes_ = 0;
    std::uint16_t checksum_ = 0;
};

}  // namespace mixdown::audio
