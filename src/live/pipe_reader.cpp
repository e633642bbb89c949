#include "live/pipe_reader.h"

#include <utility>

#include "audio/bytes/bytes.h"
#include "live/timing.h"

namespace mixdown::live {
namespace {

constexpr std::size_t kIntakeBytes = 64 << 10;

bool is(const platform::File& file, platform::FileStatus::Kind kind) {
    const std::optional<platform::FileStatus> status = file.status();
    return status && status->kind == kind;
}

}  // namespace

PipeReader::PipeReader(const Path& path)
    : name_(path == "-" ? "standard input" : text_of(path)),
      file_(path == "-" ? platform::File::standard(platform::StandardStream::input)
                        : platform::File::open_to_poll(path)) {
    if (!file_) audio::throw_unreadable(name_, platform::last_error());
    if (is(file_, platform::FileStatus::Kind::folder)) audio::throw_unreadable(name_, "it is a folder");
}

bool PipeReader::read() {
    if (!file_.wait_readable(kTick)) return true;

    bytes_.erase(bytes_.begin(), bytes_.begin() + static_cast<std::ptrdiff_t>(std::exchange(used_, 0)));
    const std::size_t held = bytes_.size();
    bytes_.resize(held + kIntakeBytes);
    const std::optional<std::size_t> count = file_.read_some(std::span(bytes_).subspan(held));
    if (!count) audio::throw_unreadable(name_, platform::last_error());
    bytes_.resize(held + *count);
    return *count != 0;
}

bool PipeReader::stored() const { return is(file_, platform::FileStatus::Kind::regular); }

bool PipeReader::terminal() const { return file_.is_terminal(); }

}  // namespace mixdown::live
