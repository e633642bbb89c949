// What a video holds, by ffprobe.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/paths.h"
#include "base/rational.h"

namespace mixdown::audio {

/// By names in lower case.
using ProbedTags = std::map<std::string, std::string>;

struct ProbedStream {
    int index = 0;
    std::string type;  ///< "video", "audio", "subtitle", "data" or "attachment".
    std::string codec;
    std::string codec_tag;
    bool is_cover = false;
    int rotation = 0;  ///< In degrees, from 0 to 359.
    ProbedTags tags;
    std::set<std::string> side_data;  ///< The kinds that ffprobe lists, such as "Spherical Mapping".
};

/// All that does not take a look at the frames.
struct VideoContents {
    std::vector<ProbedStream> streams;
    std::size_t picture = 0;  ///< Which of them: the first video stream that is no cover.
    ProbedTags tags;
    std::size_t chapters = 0;
    std::optional<std::string> timecode;  ///< Of the first frame.
};

struct VideoFacts {
    Path path;
    VideoContents contents;
    Rational frame_rate;  ///< The nominal one, above 0.
    // In seconds, and of the picture alone.
    Rational start;     ///< The timestamp of the first frame that is shown.
    Rational duration;  ///< Above 0.
    // Frames that an edit list hides. They cannot be dropped, since those that are shown are decoded from them.
    Rational hidden_before;  ///< In seconds.
    bool hidden_after = false;
    bool hidden_within = false;
};

/// Throws InputError.
VideoFacts probe_video(const Path& video);

struct FfmpegCall;
/// `call` is one of ffprobe that has its input. Throws InputError, which calls the file `name`.
VideoContents probe_contents(FfmpegCall call, const std::string& name);

/// What a pass over a file's packets finds of one stream.
struct PacketCount {
    std::int64_t packets = 0;  ///< From the first key frame on, since a copy starts there.
    double seconds = 0;        ///< From the start of the first to the end of the last.
};
/// By the streams' indices. `call` is as for probe_contents().
std::map<int, PacketCount> count_packets(FfmpegCall call, const std::string& name);

}  // namespace mixdown::audio
