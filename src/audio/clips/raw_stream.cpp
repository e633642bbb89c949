#include "audio/clips/raw_stream.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <limits>

#include "audio/bytes/bytes.h"

namespace mixdown::audio {

RawStream::RawStream(const Path& path, PcmFormat format)
    : name_(path == "-" ? "standard input" : text_of(path)), format_(format), buffer_(std::size_t{64} << 10) {
    file_ =
        path == "-" ? platform::File::standard(platform::StandardStream::input) : platform::File::open_to_read(path);
    if (!file_) throw_unreadable(name_, why_unopened(path));
    if (file_.is_terminal()) throw_unreadable(name_, "it is a terminal; a stream needs raw PCM from a pipe or a file");
}

dsp::StreamConditioner::Supply RawStream::pull(StereoBlock to) {
    Frames done = 0;
    while (done < to.frames) {
        if (unread_.size() < format_.bytes(1) && !refill()) return {done, true};
        const std::array sides{to.left + done, to.right + done};
        const std::span planes = std::span(sides).first(std::min(format_.channels, 2));
        const Frames frames =
            decode_pcm(unread_.first(std::min(unread_.size(), format_.bytes(to.frames - done))), format_, planes);
        for (float* plane : planes) {
            if (kernels::bound(plane, frames, std::numeric_limits<float>::max()).non_finite) non_finite_ = true;
        }
        unread_ = unread_.subspan(format_.bytes(frames));
        done += frames;
    }
    return {done, false};
}

/// False at the end.
bool RawStream::refill() {
    if (!unread_.empty()) std::memmove(buffer_.data(), unread_.data(), unread_.size());
    const std::span room = std::span(buffer_).subspan(unread_.size());
    const std::optional<std::size_t> count = file_.read_some(room);
    if (!count) throw_unreadable(name_, platform::last_error());
    signature_.append(reinterpret_cast<const char*>(room.data()), std::min(*count, 4 - signature_.size()));
    unread_ = std::span(buffer_).first(unread_.size() + *count);
    return *count > 0;
}

std::vector<std::string> RawStream::warnings() const {
    std::vector<std::string> warnings;
    if (signature_.empty()) warnings.push_back(about(name_, "gave no samples"));
    if (signature_ == "RIFF" || signature_ == "RF64" || signature_ == "OggS" || signature_ == "fLaC") {
        warnings.push_back(about(name_, "starts with a sound file's header, but a stream plays raw PCM"));
    }
    if (non_finite_) warnings.push_back(about(name_, "has samples that are not finite; they play as 0"));
    return warnings;
}

}  // namespace mixdown::audio
