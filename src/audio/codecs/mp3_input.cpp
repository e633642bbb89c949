// libmpg123 is called directly: libsndfile stops at an estimate of the length, which can be far too short.
#include <fmt/core.h>
#include <mpg123.h>

#include "audio/codecs/formats.h"
#include "audio/codecs/mpeg_frames.h"
#include "audio/codecs/pieces.h"
#include "audio/codecs/tags.h"
#include "audio/codecs/versions.h"
#include "base/owned.h"

namespace mixdown::audio {
namespace {

class Mp3Stream {
public:
    explicit Mp3Stream(const Bytes& bytes) : cursor_(bytes) {
        if (!handle_) throw std::bad_alloc();
        mpg123_param(handle(), MPG123_ADD_FLAGS, MPG123_QUIET | MPG123_GAPLESS | MPG123_FORCE_FLOAT, 0);
        mpg123_param(handle(), MPG123_REMOVE_FLAGS, MPG123_AUTO_RESAMPLE, 0);
        mpg123_param(handle(), MPG123_RESYNC_LIMIT, -1, 0);
        mpg123_replace_reader_handle(
            handle(),
            [](void* self, void* to, std::size_t count) {
                return static_cast<ssize_t>(static_cast<ByteCursor*>(self)->read(to, count));
            },
            [](void* self, off_t to, int whence) -> off_t { return static_cast<ByteCursor*>(self)->seek(to, whence); },
            nullptr);
        if (mpg123_open_handle(handle(), &cursor_) == MPG123_OK) format_ = current_format();
        cursor_.check();
    }
    Mp3Stream(const Mp3Stream&) = delete;
    Mp3Stream& operator=(const Mp3Stream&) = delete;

    struct Format {
        long hz = 0;
        int channels = 0;  ///< 0 if no frame was found.
        bool operator==(const Format&) const = default;
    };

    [[nodiscard]] mpg123_handle* handle() const { return handle_.get(); }
    [[nodiscard]] const ByteCursor& cursor() const { return cursor_; }
    [[nodiscard]] Format format() const { return format_; }

    [[nodiscard]] Format current_format() const {
        Format format;
        int encoding = 0;
        const bool known = mpg123_getformat(handle(), &format.hz, &format.channels, &encoding) == MPG123_OK;
        return known && encoding == MPG123_ENC_FLOAT_32 ? format : Format{};
    }

private:
    ByteCursor cursor_;
    Owned<mpg123_handle, mpg123_delete> handle_{mpg123_new(nullptr, nullptr)};
    Format format_;
};

class Mp3Decoder final : public BlockDecoder {
public:
    Mp3Decoder(const Bytes& bytes, int channels)
        : BlockDecoder({Encoding::f32, channels}), bytes_(bytes), stream_(bytes) {
        long delay = -1;
        mpg123_getstate(stream_.handle(), MPG123_ENC_DELAY, &delay, nullptr);
        if (delay >= 0) announced_ = mpg123_length(stream_.handle());  // Without a tag it is a guess.
    }

private:
    std::span<const std::byte> next_block(Frames /*wanted*/) override {
        while (!ended_) {
            unsigned char* samples = nullptr;
            std::size_t size = 0;
            const int result = mpg123_decode_frame(stream_.handle(), nullptr, &samples, &size);
            stream_.cursor().check();
            if (result == MPG123_NEW_FORMAT) {
                if (stream_.current_format() == stream_.format()) continue;
                throw_damaged(bytes_.name,
                              fmt::format("near frame {}, or changes its rate or channels there", decoded_));
            }
            if (result != MPG123_OK) {
                end();
                break;
            }
            follow_frame();
            decoded_ += static_cast<Frames>(size) / format().frame_bytes();
            if (size > 0) return std::as_bytes(std::span(samples, size));
        }
        return {};
    }

    /// The library passes over anything between frames. Only the tags of files that were joined belong there.
    void follow_frame() {
        mpg123_frameinfo frame{};  // NOLINT(bugprone-invalid-enum-default-initialization): filled in next
        mpg123_info(stream_.handle(), &frame);
        const std::int64_t start = mpg123_framepos(stream_.handle());
        if (frame_end_ > 0 && start > frame_end_ && !is_foreign_tag(bytes_, frame_end_) && warnings().empty()) {
            warn(about(bytes_.name, fmt::format("is damaged near frame {}: {} bytes there are not sound", decoded_,
                                                start - frame_end_)));
        }
        frame_end_ = start + frame.framesize;
    }

    void end() {
        ended_ = true;
        if (decoded_ < announced_) {
            warn(ends_early(bytes_.name, decoded_, announced_));
        } else if (announced_ == 0 && bytes_.text(frame_end_, 1) == "\xff") {
            warn(ends_early(bytes_.name, decoded_));
        }
    }

    Bytes bytes_;
    Mp3Stream stream_;
    Frames announced_ = 0;
    Frames decoded_ = 0;
    std::int64_t frame_end_ = 0;
    bool ended_ = false;
};

std::optional<Sound> open_mp3_piece(const Bytes& bytes) {
    const Mp3Stream::Format format = Mp3Stream(bytes).format();
    if (format.channels == 0) return std::nullopt;
    return Sound{.name = bytes.name,
                 .rate = {static_cast<std::int32_t>(format.hz)},
                 .channels = format.channels,
                 .portable = decoders_are_portable(),
                 .decoder = [=] { return std::make_unique<Mp3Decoder>(bytes, format.channels); }};
}

}  // namespace

/// Each piece has a decoder of its own, which cuts that piece's padding.
std::optional<Sound> open_mp3(const Bytes& bytes) {
    std::vector<Sound> pieces;
    for (const Bytes& piece : mpeg_pieces(bytes)) {
        if (std::optional<Sound> sound = open_mp3_piece(piece)) {
            pieces.push_back(std::move(*sound));
        } else if (!pieces.empty()) {
            const std::string text =
                fmt::format("has a piece at byte {} that is cut short; it is skipped", piece.offset);
            pieces.back().warnings.push_back(about(bytes.name, text));
        }
    }
    if (pieces.empty()) return std::nullopt;
    const int channels = pieces.front().channels;
    return join_pieces(std::move(pieces), channels);
}

}  // namespace mixdown::audio
