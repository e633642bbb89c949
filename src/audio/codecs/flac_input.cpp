// libFLAC is called directly for what libsndfile hides: damaged frames, loop tags, the channel mask and odd depths.
#include <FLAC/stream_decoder.h>
#include <fmt/core.h>

#include <array>

#include "audio/codecs/downmix.h"
#include "audio/codecs/formats.h"
#include "audio/codecs/tags.h"
#include "base/errors.h"
#include "base/owned.h"

namespace mixdown::audio {
namespace {

/// The library's decoder, with its callbacks turned into state.
class FlacStream {
public:
    explicit FlacStream(const Bytes& bytes) : cursor_(bytes) {
        if (!decoder_) throw std::bad_alloc();
        FLAC__stream_decoder_set_metadata_respond(decoder_.get(), FLAC__METADATA_TYPE_VORBIS_COMMENT);
        FLAC__stream_decoder_init_stream(decoder_.get(), on_read, on_seek, on_tell, on_length, on_end, on_frame,
                                         on_metadata, on_error, this);
        const bool read = FLAC__stream_decoder_process_until_end_of_metadata(decoder_.get()) != 0;
        cursor_.check();
        if (!read || info_.channels == 0) throw_damaged(bytes.name, "or truncated in its header");
        block_.reserve(std::size_t{info_.max_blocksize} * info_.channels);
    }
    FlacStream(const FlacStream&) = delete;
    FlacStream& operator=(const FlacStream&) = delete;

    [[nodiscard]] const FLAC__StreamMetadata_StreamInfo& info() const { return info_; }
    [[nodiscard]] const Tags& tags() const { return tags_; }
    /// The frame after those that have been decoded.
    [[nodiscard]] Frame position() const { return position_; }

    /// Interleaved, in the top bits. Empty at the end.
    std::span<const std::int32_t> next() {
        const Frame expected = position_;
        while (!fresh_ && FLAC__stream_decoder_process_single(decoder_.get()) != 0 &&
               FLAC__stream_decoder_get_state(decoder_.get()) != FLAC__STREAM_DECODER_END_OF_STREAM) {
        }
        cursor_.check();
        if (!std::exchange(fresh_, false)) return {};
        if (lost_ && following() == kMagic) throw_joined(expected);
        if (!new_format_.empty()) {
            const std::string old_format = format_of(info_.sample_rate, info_.channels, info_.bits_per_sample);
            throw_changes_format(cursor_.bytes().name, old_format, new_format_);
        }
        // Rubbish with nothing behind it is a cut or a tag. With more sound behind it, something is missing.
        if (lost_) throw_damaged(cursor_.bytes().name, fmt::format("near frame {}", expected));
        FLAC__stream_decoder_get_decode_position(decoder_.get(), &good_bytes_);
        // Two files of one length would pass for one: a seek to the end finds just the frame that is announced.
        if (position_ == static_cast<Frame>(info_.total_samples) && following() == kMagic) throw_joined(position_);
        return block_;
    }

    bool seek(Frame frame) {
        fresh_ = false;
        const bool found = FLAC__stream_decoder_seek_absolute(decoder_.get(), frame) != 0;
        cursor_.check();
        lost_ = false;  // Its search lands in the middle of frames.
        return found && fresh_ && position_ - std::ssize(block_) / info_.channels == frame;
    }

    /// Whether what follows the last good frame is the start of another, or of a second file.
    [[nodiscard]] bool goes_on() const {
        const std::string next = following();
        return next.starts_with('\xff') || next == kMagic;
    }

private:
    static constexpr std::string_view kMagic = "fLaC";

    static std::string format_of(std::int64_t hz, std::int64_t channels, std::int64_t bits) {
        return fmt::format("{} of {} bits", format_in_words(hz, channels), bits);
    }

    [[noreturn]] void throw_joined(Frame end) const {
        throw InputError(
            about(cursor_.bytes().name,
                  fmt::format("ends after frame {}: a second FLAC file follows; play the two as separate files", end)));
    }

    [[nodiscard]] std::string following() const {
        return cursor_.bytes().text(static_cast<std::int64_t>(good_bytes_), kMagic.size());
    }

    using Library = const FLAC__StreamDecoder*;
    static FlacStream& of(void* self) { return *static_cast<FlacStream*>(self); }

    static FLAC__StreamDecoderReadStatus on_read(Library /*decoder*/, FLAC__byte* to, std::size_t* count, void* self) {
        *count = of(self).cursor_.read(to, *count);
        return *count > 0 ? FLAC__STREAM_DECODER_READ_STATUS_CONTINUE : FLAC__STREAM_DECODER_READ_STATUS_END_OF_STREAM;
    }
    static FLAC__StreamDecoderSeekStatus on_seek(Library /*decoder*/, FLAC__uint64 to, void* self) {
        const bool moved = of(self).cursor_.seek(static_cast<std::int64_t>(to), SEEK_SET) >= 0;
        return moved ? FLAC__STREAM_DECODER_SEEK_STATUS_OK : FLAC__STREAM_DECODER_SEEK_STATUS_ERROR;
    }
    static FLAC__StreamDecoderTellStatus on_tell(Library /*decoder*/, FLAC__uint64* at, void* self) {
        *at = of(self).cursor_.position();
        return FLAC__STREAM_DECODER_TELL_STATUS_OK;
    }
    static FLAC__StreamDecoderLengthStatus on_length(Library /*decoder*/, FLAC__uint64* length, void* self) {
        *length = of(self).cursor_.bytes().size;
        return FLAC__STREAM_DECODER_LENGTH_STATUS_OK;
    }
    static FLAC__bool on_end(Library /*decoder*/, void* self) {
        return of(self).cursor_.position() >= of(self).cursor_.bytes().size ? 1 : 0;
    }
    static void on_error(Library /*decoder*/, FLAC__StreamDecoderErrorStatus /*status*/, void* self) {
        of(self).lost_ = true;
    }

    static void on_metadata(Library /*decoder*/, const FLAC__StreamMetadata* metadata, void* self) {
        if (metadata->type == FLAC__METADATA_TYPE_STREAMINFO && of(self).info_.channels == 0) {
            of(self).info_ = metadata->data.stream_info;
        }
        if (metadata->type != FLAC__METADATA_TYPE_VORBIS_COMMENT) return;
        const auto& comments = metadata->data.vorbis_comment;
        for (const auto& comment : std::span(comments.comments, comments.num_comments)) {
            of(self).tags_.add({reinterpret_cast<const char*>(comment.entry), comment.length});
        }
    }

    static FLAC__StreamDecoderWriteStatus on_frame(Library /*decoder*/, const FLAC__Frame* frame,
                                                   const FLAC__int32* const* planes, void* self) {
        of(self).keep(frame->header, planes);
        return FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE;
    }

    void keep(const FLAC__FrameHeader& header, const FLAC__int32* const* planes) {
        const auto first = static_cast<Frame>(header.number.sample_number);
        // A file that was cut out of a longer one without decoding keeps that one's frame numbers.
        if (position_ > 0 && first != position_) lost_ = true;
        if (header.channels != info_.channels || header.sample_rate != info_.sample_rate ||
            header.bits_per_sample != info_.bits_per_sample) {
            new_format_ = format_of(header.sample_rate, header.channels, header.bits_per_sample);
        }
        // From version 1.4 on, the library makes up silent frames for those that are missing, all in one step.
        if (fresh_) lost_ = true;
        fresh_ = true;
        position_ = first + header.blocksize;
        const std::size_t channels = header.channels;
        const std::uint32_t shift = 32 - header.bits_per_sample;
        block_.resize(header.blocksize * channels);
        for (std::size_t channel = 0; channel < channels; ++channel) {
            for (std::size_t i = 0; i < header.blocksize; ++i)
                block_[i * channels + channel] = planes[channel][i] << shift;
        }
    }

    ByteCursor cursor_;
    FLAC__StreamMetadata_StreamInfo info_{};
    Tags tags_;
    std::vector<std::int32_t> block_;
    bool fresh_ = false;  ///< block_ has not been handed out yet.
    bool lost_ = false;
    std::string new_format_;  ///< That of a frame which differs from the header.
    Frame position_ = 0;
    FLAC__uint64 good_bytes_ = 0;
    Owned<FLAC__StreamDecoder, FLAC__stream_decoder_delete> decoder_{FLAC__stream_decoder_new()};
};

class FlacDecoder final : public BlockDecoder {
public:
    FlacDecoder(const Bytes& bytes, int channels)
        : BlockDecoder({Encoding::s32, channels}), name_(bytes.name), stream_(bytes) {}

    void seek(Frame frame) override {
        drop_block();
        if (!stream_.seek(frame)) throw_damaged(name_, fmt::format("near frame {}", frame));
    }

private:
    std::span<const std::byte> next_block(Frames /*wanted*/) override {
        const std::span<const std::int32_t> block = stream_.next();
        decoded_ += std::ssize(block) / format().channels;
        if (!block.empty() || !warnings().empty()) return std::as_bytes(block);
        const auto announced = static_cast<Frames>(stream_.info().total_samples);
        if (decoded_ < announced) {
            warn(ends_early(name_, decoded_, announced));
        } else if (stream_.goes_on()) {
            warn(ends_early(name_, decoded_));
        }
        return {};
    }

    std::string name_;
    FlacStream stream_;
    Frames decoded_ = 0;
};

/// Whether the frames are numbered from 0, and the file ends just where its header says.
bool has_announced_length(FlacStream& stream) {
    const auto announced = static_cast<Frames>(stream.info().total_samples);
    const Frames first_block = std::ssize(stream.next()) / stream.info().channels;
    return announced > 0 && stream.position() == first_block && stream.seek(announced - 1) && !stream.next().empty() &&
           stream.position() == announced && !stream.goes_on();
}

Speakers flac_speakers(int channels, const Tags& tags) {
    constexpr std::array<std::uint32_t, 8> kUsualMasks{0x4, 0x3, 0x7, 0x33, 0x37, 0x3f, 0x70f, 0x63f};
    const std::int64_t mask = tags.number("waveformatextensiblechannelmask").value_or(kUsualMasks[channels - 1]);
    return speakers_in_mask(static_cast<std::uint32_t>(mask), channels);
}

}  // namespace

Sound open_flac(const Bytes& bytes) {
    FlacStream stream(bytes);
    const FLAC__StreamMetadata_StreamInfo& info = stream.info();
    const auto channels = static_cast<int>(info.channels);
    check_format(bytes.name, info.sample_rate, channels);
    Sound sound{.name = bytes.name,
                .rate = {static_cast<std::int32_t>(info.sample_rate)},
                .channels = channels,
                .speakers = flac_speakers(channels, stream.tags()),
                .is_16_bit = info.bits_per_sample <= 16,
                .decoder = [=] { return std::make_unique<FlacDecoder>(bytes, channels); }};
    if (has_announced_length(stream)) sound.frames = info.total_samples;
    stream.tags().set_loop(sound);
    return sound;
}

}  // namespace mixdown::audio
