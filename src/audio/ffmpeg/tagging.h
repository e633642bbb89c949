// Handing tags, chapters and a cover to ffmpeg, so that any text arrives as it is.
#pragma once

#include <string>
#include <vector>

#include "audio/ffmpeg/run.h"
#include "audio/output/metadata.h"

namespace mixdown::audio {

/// It holds files that the call reads, so it must outlive the process. Text goes into arguments, which need no quoting:
/// ffmpeg's metadata files cannot hold a value that ends in a backslash.
class Tagging {
public:
    enum class Style : std::uint8_t { mp4, matroska };

    /// Adds its inputs to `call`, which has `inputs` already. The tagged sound is the output's first sound track.
    /// `before_cover` counts the output's streams of the cover's kind: video in MP4, and attachments in Matroska.
    Tagging(FfmpegCall& call, int inputs, int before_cover, const Metadata& metadata, SampleRate rate, Style style);

    /// Comes after the call's last input, and after the mapping of its other streams.
    void add_output_options(FfmpegCall& call) const;

private:
    std::string add_list(FfmpegCall& call, const std::string& lines);
    void add_chapters(FfmpegCall& call, const std::vector<Chapter>& chapters, SampleRate rate);

    void add_cover(FfmpegCall& call, const CoverArt& cover, int before_cover, Style style);
    void add(std::initializer_list<std::string> more) { options_.insert(options_.end(), more); }

    int inputs_;
    ScratchFile list_;
    ScratchFile cover_;
    std::vector<std::string> options_;
};

}  // namespace mixdown::audio
