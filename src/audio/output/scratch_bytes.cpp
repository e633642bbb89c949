#include "audio/output/scratch_bytes.h"

#include <vector>

#include "base/errors.h"

namespace mixdown::audio {
namespace {

[[noreturn]] void throw_lost_scratch() { throw OutputError("cannot read a temporary file: " + platform::last_error()); }

class BorrowedFile final : public ByteSource {
public:
    explicit BorrowedFile(const platform::File& file) : file_(file) {}

    void read_at(std::int64_t offset, std::span<std::byte> to) const override {
        if (file_.read(to, offset) != to.size()) throw_lost_scratch();
    }

private:
    const platform::File& file_;
};

}  // namespace

Bytes bytes_of_scratch(const platform::File& file) {
    const std::optional<platform::FileStatus> status = file.status();
    if (!status) throw_lost_scratch();
    return {std::make_shared<BorrowedFile>(file), 0, status->size, "a temporary file"};
}

void copy_scratch(const platform::File& file, OutputFile& output) {
    const Bytes bytes = bytes_of_scratch(file);
    std::vector<std::byte> piece(std::size_t{256} << 10);
    for (std::int64_t at = 0; at < bytes.size; at += std::ssize(piece)) {
        output.write(std::span(piece).first(bytes.read(at, piece)));
    }
}

}  // namespace mixdown::audio
