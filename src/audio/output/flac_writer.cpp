#include <FLAC/stream_encoder.h>

#include <FLAC/metadata.h>
#include <fmt/format.h>
#include <algorithm>
#include <array>
#include <exception>
#include <vector>

#include "audio/output/sound_writer.h"
#include "base/owned.h"
#include "base/text.h"

namespace mixdown::audio {
namespace {

class FlacWriter final : public SoundWriter {
public:
    FlacWriter(OutputFile& file, const SoundFileSettings& settings) : file_(file), format_(settings.format) {
        FLAC__StreamEncoder* encoder = encoder_.get();
        if (encoder == nullptr) throw std::bad_alloc();
        FLAC__stream_encoder_set_channels(encoder, format_.channels);
        FLAC__stream_encoder_set_bits_per_sample(encoder, bits());
        FLAC__stream_encoder_set_sample_rate(encoder, settings.rate.hz);
        FLAC__stream_encoder_set_compression_level(encoder, 5);
        FLAC__stream_encoder_set_streamable_subset(encoder, FLAC__format_sample_rate_is_subset(settings.rate.hz));
        FLAC__stream_encoder_set_total_samples_estimate(encoder, settings.frames.value_or(0));
        describe(settings);
        // Where it can, the encoder goes back to put the samples' MD5 in the header.
        check(FLAC__stream_encoder_init_stream(encoder, on_write, file.seekable() ? on_seek : nullptr,
                                               file.seekable() ? on_tell : nullptr, nullptr,
                                               this) == FLAC__STREAM_ENCODER_INIT_STATUS_OK);
    }

    void write(std::span<const std::byte> bytes) override {
        const auto full_scale = static_cast<float>(1 << (bits() - 1));
        const int width = kernels::bytes_of(format_.encoding);
        while (!bytes.empty()) {
            const std::size_t count =
                std::min(bytes.size() / width, samples_.size() / format_.channels * format_.channels);
            kernels::decode(bytes.data(), format_.encoding, false, samples_.data(), static_cast<std::int64_t>(count));
            for (std::size_t i = 0; i < count; ++i) integers_[i] = static_cast<FLAC__int32>(samples_[i] * full_scale);
            const auto frames = static_cast<std::uint32_t>(count / format_.channels);
            check(FLAC__stream_encoder_process_interleaved(encoder_.get(), integers_.data(), frames) != 0);
            bytes = bytes.subspan(count * width);
        }
    }

    void finish() override { check(FLAC__stream_encoder_finish(encoder_.get()) != 0); }

private:
    [[nodiscard]] int bits() const { return 8 * kernels::bytes_of(format_.encoding); }

    FLAC__StreamMetadata* add_block(FLAC__MetadataType type) {
        FLAC__StreamMetadata* block = blocks_.emplace_back(FLAC__metadata_object_new(type)).get();
        if (block == nullptr) throw std::bad_alloc();
        return block;
    }

    void describe(const SoundFileSettings& settings) {
        std::vector<std::string> comments = vorbis_comments(settings.metadata, settings.rate);
        if (format_.channels > 2) {
            comments.push_back(
                fmt::format("WAVEFORMATEXTENSIBLE_CHANNEL_MASK=0x{:04X}", Layout::of(format_.channels).mask()));
        }
        FLAC__StreamMetadata* list = add_block(FLAC__METADATA_TYPE_VORBIS_COMMENT);
        for (std::string& comment : comments) {
            const FLAC__StreamMetadata_VorbisComment_Entry entry{static_cast<FLAC__uint32>(comment.size()),
                                                                 reinterpret_cast<FLAC__byte*>(comment.data())};
            if (FLAC__metadata_object_vorbiscomment_append_comment(list, entry, 1) == 0)
                file_.fail("FLAC cannot hold this tag: " + in_quotes(comment));
        }
        std::vector<FLAC__StreamMetadata*> blocks{list};
        if (std::optional<CoverArt> cover = settings.metadata.cover) {
            FLAC__StreamMetadata* picture = blocks.emplace_back(add_block(FLAC__METADATA_TYPE_PICTURE));
            picture->data.picture.type = FLAC__STREAM_METADATA_PICTURE_TYPE_FRONT_COVER;
            std::string type = cover->mime_type();
            auto* bytes = reinterpret_cast<FLAC__byte*>(cover->bytes.data());
            check(FLAC__metadata_object_picture_set_mime_type(picture, type.data(), 1) != 0 &&
                  FLAC__metadata_object_picture_set_data(picture, bytes, static_cast<FLAC__uint32>(cover->bytes.size()),
                                                         1) != 0);
        }
        check(FLAC__stream_encoder_set_metadata(encoder_.get(), blocks.data(),
                                                static_cast<std::uint32_t>(blocks.size())) != 0);
    }

    void check(bool succeeded) const {
        if (failure_) std::rethrow_exception(failure_);
        if (!succeeded) file_.fail(FLAC__stream_encoder_get_resolved_state_string(encoder_.get()));
    }

    static FLAC__StreamEncoderWriteStatus on_write(const FLAC__StreamEncoder* /*encoder*/, const FLAC__byte* data,
                                                   std::size_t size, std::uint32_t /*samples*/, std::uint32_t /*frame*/,
                                                   void* writer) {
        auto& self = *static_cast<FlacWriter*>(writer);
        try {
            const auto bytes = std::as_bytes(std::span(data, size));
            self.position_ < self.end_ ? self.file_.write_at(self.position_, bytes) : self.file_.write(bytes);
            self.position_ += std::ssize(bytes);
            self.end_ = std::max(self.end_, self.position_);
            return FLAC__STREAM_ENCODER_WRITE_STATUS_OK;
        } catch (...) {
            self.failure_ = std::current_exception();
            return FLAC__STREAM_ENCODER_WRITE_STATUS_FATAL_ERROR;
        }
    }

    static FLAC__StreamEncoderSeekStatus on_seek(const FLAC__StreamEncoder* /*encoder*/, FLAC__uint64 to,
                                                 void* writer) {
        static_cast<FlacWriter*>(writer)->position_ = static_cast<std::int64_t>(to);
        return FLAC__STREAM_ENCODER_SEEK_STATUS_OK;
    }

    static FLAC__StreamEncoderTellStatus on_tell(const FLAC__StreamEncoder* /*encoder*/, FLAC__uint64* at,
                                                 void* writer) {
        *at = static_cast<FlacWriter*>(writer)->position_;
        return FLAC__STREAM_ENCODER_TELL_STATUS_OK;
    }

    OutputFile& file_;
    PcmFormat format_;
    std::int64_t position_ = 0;
    std::int64_t end_ = 0;
    std::exception_ptr failure_;
    std::array<float, 4096> samples_{};
    std::array<FLAC__int32, 4096> integers_{};
    std::vector<Owned<FLAC__StreamMetadata, FLAC__metadata_object_delete>> blocks_;  ///< They outlive the encoder.
    Owned<FLAC__StreamEncoder, FLAC__stream_encoder_delete> encoder_{FLAC__stream_encoder_new()};
};

}  // namespace

std::unique_ptr<SoundWriter> open_flac_writer(OutputFile& file, const SoundFileSettings& settings) {
    return std::make_unique<FlacWriter>(file, settings);
}

}  // namespace mixdown::audio
