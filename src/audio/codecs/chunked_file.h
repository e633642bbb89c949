// The chunks of a WAV, Wave64 or AIFF file. libsndfile shortens the size of a truncated file without a word.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "audio/codecs/sound.h"

namespace mixdown::audio {

class ChunkedFile {
public:
    /// Nothing for other formats.
    static std::optional<ChunkedFile> read(const Bytes& bytes);

    /// Up to the next piece, if WAV files have been joined end to end.
    [[nodiscard]] const Bytes& bytes() const { return bytes_; }
    [[nodiscard]] bool has_samples() const { return samples_.source != nullptr; }
    [[nodiscard]] const Bytes& samples() const { return samples_; }
    [[nodiscard]] const std::string& name() const { return bytes_.name; }
    [[nodiscard]] bool big_endian() const { return big_endian_; }
    /// An unsigned field in the file's byte order, or 0 if `body` ends before it.
    [[nodiscard]] std::int64_t field(std::string_view body, std::size_t at, std::size_t width) const;

    /// The start of a WAV file's `fmt ` and `smpl` chunks; empty if there is none.
    [[nodiscard]] const std::string& format_chunk() const { return format_chunk_; }
    [[nodiscard]] const std::string& sampler_chunk() const { return sampler_chunk_; }
    /// The same for an AIFF file's `CHAN` chunk.
    [[nodiscard]] const std::string& layout_chunk() const { return layout_chunk_; }

    [[nodiscard]] bool truncated() const { return samples_.size < announced_; }
    /// Its samples, if they are uncompressed, with a warning where the header and the file disagree.
    [[nodiscard]] Sound sound(PcmFormat format, SampleRate rate) const;

private:
    struct ChunkHead {
        std::string id;
        std::int64_t size = 0;  ///< Of the body.
    };

    ChunkedFile(Bytes bytes, bool big_endian, bool wide)
        : bytes_(std::move(bytes)), big_endian_(big_endian), wide_(wide) {}

    [[nodiscard]] std::int64_t head_bytes() const { return wide_ ? 24 : 8; }
    [[nodiscard]] ChunkHead head_at(std::int64_t at) const;
    void walk();
    void keep_chunk(const std::string& id, const Bytes& body);
    bool end_at_next_piece(std::int64_t from);
    std::int64_t take_samples(std::int64_t at, std::int64_t size, std::int64_t lead);
    [[nodiscard]] bool is_chunk_at(std::int64_t at) const;
    [[nodiscard]] std::int64_t after_padding(std::int64_t at, std::int64_t size) const;

    Bytes bytes_;
    bool big_endian_;
    bool wide_;  ///< Wave64 names a chunk by a GUID, and gives its size in 64 bits.
    std::string format_chunk_;
    std::string sampler_chunk_;
    Frame time_reference_ = 0;
    std::string layout_chunk_;

    std::optional<std::int64_t> long_size_;  ///< RF64's.
    Bytes samples_;
    std::int64_t announced_ = 0;  ///< Bytes of samples, or 0 if the writer did not know.
    std::int64_t uncounted_ = 0;  ///< Bytes behind the samples that are neither chunks nor a tag.
};

}  // namespace mixdown::audio
