#include "audio/bytes/pipe_reader.h"

#include <utility>

#include "audio/bytes/bytes.h"

namespace mixdown::audio {
namespace {

constexpr std::size_t kIntakeBytes = 64 << 10;

bool is(const platform::File& file, platform::FileStatus::Kind kind) {
    const std::optional<platform::FileStatus> status = file.status();
    return status && status->kind == kind;
}

}  // namespace

PipeReader::PipeReader(const Path& path, std::optional<std::chrono::milliseconds> timeout)
    : name_(path == "-" ? "standard input" : text_of(path)),
      timeout_(timeout),
      file_(path == "-" ? platform::File::standard(platform::StandardStream::input)
            : timeout   ? platform::File::open_to_poll(path)
                        : platform::File::open_to_read(path)) {
    if (!file_) throw_unreadable(name_, why_unopened(path));
    if (is(file_, platform::FileStatus::Kind::folder)) throw_unreadable(name_, "it is a folder");
}

bool PipeReader::read() {
    if (timeout_ && !file_.wait_readable(*timeout_)) return true;

    bytes_.erase(bytes_.begin(), bytes_.begin() + static_cast<std::ptrdiff_t>(std::exchange(used_, 0)));
    const std::size_t held = bytes_.size();
    bytes_.resize(held + kIntakeBytes);
    const std::optional<std::size_t> count = file_.read_some(std::span(bytes_).subspan(held));
    if (!count) throw_unreadable(name_, platform::last_error());
    bytes_.resize(held + *count);
    return *count != 0;
}

bool PipeReader::stored() const { return is(file_, platform::FileStatus::Kind::regular); }

bool PipeReader::terminal() const { return file_.is_terminal(); }

}  // namespace mixdown::audio
