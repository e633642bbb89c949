#include "audio/clips/raw_stream.h"

#include <algorithm>
#include <array>
#include <limits>

#include "audio/bytes/bytes.h"

namespace mixdown::audio {

RawStream::RawStream(const Path& path, PcmFormat format, std::optional<std::chrono::milliseconds> timeout)
    : input_(path, timeout), format_(format), blocks_(!timeout) {
    if (input_.terminal())
        throw_unreadable(input_.name(), "it is a terminal; a stream needs raw PCM from a pipe or a file");
}

dsp::StreamConditioner::Supply RawStream::pull(StereoBlock to) {
    Frames done = 0;
    for (bool may_wait = true; done < to.frames; may_wait = blocks_) {
        if (input_.unread().size() < format_.bytes(1)) {
            if (!may_wait) break;
            if (!refill()) return {done, true};
        }
        const std::array sides{to.left + done, to.right + done};
        const std::span planes = std::span(sides).first(std::min(format_.channels, 2));
        const std::span<const std::byte> bytes = input_.unread();
        const Frames frames =
            decode_pcm(bytes.first(std::min(bytes.size(), format_.bytes(to.frames - done))), format_, planes);
        for (float* plane : planes) {
            if (kernels::bound(plane, frames, std::numeric_limits<float>::max()).non_finite &&
                !std::exchange(non_finite_, true))
                warnings_.push_back(about(input_.name(), "has samples that are not finite; they play as 0"));
        }
        input_.consume(format_.bytes(frames));
        done += frames;
    }
    return {done, false};
}

/// False at the end.
bool RawStream::refill() {
    const std::size_t held = input_.unread().size();
    if (ended_ || !input_.read()) {
        if (!std::exchange(ended_, true) && signature_.empty())
            warnings_.push_back(about(input_.name(), "gave no samples"));
        return false;
    }
    if (signature_.size() == 4) return true;
    const std::span<const std::byte> added = input_.unread().subspan(held);
    signature_.append(reinterpret_cast<const char*>(added.data()), std::min(added.size(), 4 - signature_.size()));
    if (signature_ == "RIFF" || signature_ == "RF64" || signature_ == "OggS" || signature_ == "fLaC")
        warnings_.push_back(about(input_.name(), "starts with a sound file's header, but a stream plays raw PCM"));
    return true;
}

}  // namespace mixdown::audio
