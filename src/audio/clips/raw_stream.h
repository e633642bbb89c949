#pragma once

#include <string>
#include <vector>

#include "audio/codecs/pcm.h"
#include "base/paths.h"
#include "dsp/stream_conditioner.h"
#include "platform/file.h"

namespace mixdown::audio {

/// Raw PCM from a file, a FIFO or, for "-", standard input. It waits for its producer, so it never runs dry.
class RawStream {
public:
    RawStream(const Path& path, PcmFormat format);

    /// As a StreamConditioner pulls: the first two channels, and a trailing part of a frame ignored.
    dsp::StreamConditioner::Supply pull(StereoBlock to);

    [[nodiscard]] const std::string& name() const { return name_; }
    /// About what has been pulled so far.
    [[nodiscard]] std::vector<std::string> warnings() const;

private:
    bool refill();

    std::string name_;
    PcmFormat format_;
    platform::File file_;
    std::vector<std::byte> buffer_;
    std::span<const std::byte> unread_;
    std::string signature_;  ///< The first four bytes.
    bool non_finite_ = false;
};

}  // namespace mixdown::audio
