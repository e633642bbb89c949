// The frame headers of MPEG audio, as ISO/IEC 11172-3 and 13818-3 lay them out.
#pragma once

#include <vector>

#include "audio/bytes/bytes.h"

namespace mixdown::audio {

/// Cuts a file wherever another encoder's work begins: at a Xing or Info frame, and where the rate or the channels
/// change. None if it only starts like MPEG audio, as bare PCM can.
std::vector<Bytes> mpeg_pieces(const Bytes& bytes);

/// Where the ID3v2 tag at `at` ends, or `at` if there is none.
std::int64_t after_id3_tag(const Bytes& bytes, std::int64_t at);

}  // namespace mixdown::audio
