// Corrections to the header of an MP4 or QuickTime file (ISO/IEC 14496-12), for what ffmpeg cannot be told.
#pragma once

#include <string>
#include <vector>

#include "audio/bytes/bytes.h"
#include "base/rational.h"
#include "platform/file.h"

namespace mixdown::audio {

/// It changes fields in place, so nothing moves. A field that is not there is left so. Throws OutputError.
class MovieHeader {
public:
    /// `file` must outlive it.
    explicit MovieHeader(const platform::File& file);

    /// Ends a track's edit list after `seconds`, which hides the frames that follow.
    void end_track(std::size_t track, const Rational& seconds) const;
    /// ffmpeg gives a QuickTime track only the languages of the old Macintosh, and some by no standard code.
    void set_language(std::size_t track, const std::string& code) const;

private:
    void write(const Bytes& box, std::int64_t at, std::int64_t value, int width) const;

    const platform::File& file_;
    Bytes movie_;
    std::vector<Bytes> tracks_;
};

}  // namespace mixdown::audio
