#include "live/intake.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "audio/bytes.h"
#include "live/timing.h"

namespace mixdown::live {
namespace {

constexpr std::size_t kIntakeBytes = 64 << 10;

mode_t mode_of(const audio::Descriptor& file) {
    struct stat status {};
    return fstat(file.number(), &status) == 0 ? status.st_mode : 0;
}

}  // namespace

Intake::Intake(const std::filesystem::path& path)
    : name_(path == "-" ? "standard input" : path.string()),
      file_(path == "-" ? audio::Descriptor::copy_of(STDIN_FILENO)
                        : audio::Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK))) {
    if (!file_) audio::throw_unreadable(name_, audio::system_cause());
    if (S_ISDIR(mode_of(file_))) audio::throw_unreadable(name_, "it is a folder");
}

bool Intake::read() {
    pollfd watched{file_.number(), POLLIN};
    if (poll(&watched, 1, static_cast<int>(kTick.count())) <= 0) return true;

    bytes_.erase(bytes_.begin(), bytes_.begin() + static_cast<std::ptrdiff_t>(std::exchange(used_, 0)));
    const std::size_t held = bytes_.size();
    bytes_.resize(held + kIntakeBytes);
    const ssize_t count = ::read(file_.number(), &bytes_[held], kIntakeBytes);
    bytes_.resize(held + std::max<ssize_t>(count, 0));
    if (count < 0 && errno != EAGAIN && errno != EINTR) audio::throw_unreadable(name_, audio::system_cause());
    return count != 0;
}

bool Intake::stored() const { return S_ISREG(mode_of(file_)); }

bool Intake::terminal() const { return isatty(file_.number()) == 1; }

}  // namespace mixdown::live
