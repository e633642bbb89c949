#pragma once

#include <string>
#include <utility>
#include <vector>

#include "audio/bytes/pipe_reader.h"
#include "audio/codecs/pcm.h"
#include "dsp/stream_conditioner.h"

namespace mixdown::audio {

/// Raw PCM from a file, a FIFO or, for "-", standard input, for a render and for live play alike.
class RawStream {
public:
    /// The `timeout` is the PipeReader's. Throws InputError.
    RawStream(const Path& path, PcmFormat format, std::optional<std::chrono::milliseconds> timeout = {});

    /// As a StreamConditioner pulls: the first two channels, and a trailing part of a frame ignored. Without a timeout
    /// it falls short only at the end. With one, it gives what has come.
    dsp::StreamConditioner::Supply pull(StereoBlock to);

    [[nodiscard]] const PipeReader& input() const { return input_; }
    /// Those that have arisen since the last call.
    std::vector<std::string> take_warnings() { return std::exchange(warnings_, {}); }

private:
    bool refill();

    PipeReader input_;
    PcmFormat format_;
    bool blocks_;
    std::string signature_;  ///< The first four bytes.
    bool ended_ = false;
    bool non_finite_ = false;
    std::vector<std::string> warnings_;
};

}  // namespace mixdown::audio
