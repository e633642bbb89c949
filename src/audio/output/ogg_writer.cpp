#include <vorbis/vorbisenc.h>

#include <algorithm>
#include <vector>

#include "audio/codecs/vorbis_order.h"
#include "audio/output/ogg_pages.h"
#include "audio/output/sound_writer.h"
#include "base/audio_block.h"
#include "base/owned.h"

namespace mixdown::audio {
namespace {

/// oggenc's -q 6: about 192 kbit/s for stereo.
constexpr float kVorbisQuality = 0.6F;

/// libvorbis predicts the lead-in from its first input, so the size of the pieces that it gets affects the file.
constexpr Frames kVorbisPieceFrames = 1024;

class OggWriter final : public SoundWriter {
public:
    OggWriter(OutputFile& file, const SoundFileSettings& settings) : pages_(file), format_(settings.format) {
        vorbis_info_init(&info_.value);
        if (vorbis_encode_init_vbr(&info_.value, format_.channels, settings.rate.hz, kVorbisQuality) != 0 ||
            vorbis_analysis_init(&state_.value, &info_.value) != 0) {
            file.fail("the Vorbis encoder does not take this rate");
        }
        vorbis_block_init(&state_.value, &block_.value);

        Cleared<vorbis_comment, vorbis_comment_clear> tags;
        for (const std::string& comment : vorbis_comments(settings.metadata, settings.rate)) {
            vorbis_comment_add(&tags.value, comment.c_str());
        }
        if (const auto& cover = settings.metadata.cover)
            vorbis_comment_add(&tags.value, picture_comment(*cover).c_str());
        ogg_packet headers[3];
        vorbis_analysis_headerout(&state_.value, &tags.value, &headers[0], &headers[1], &headers[2]);
        for (ogg_packet& header : headers) pages_.add(header);
        pages_.flush();
    }

    void write(std::span<const std::byte> bytes) override {
        const std::size_t full = format_.bytes(kVorbisPieceFrames);
        while (!bytes.empty()) {
            const auto taken = bytes.first(std::min(bytes.size(), full - piece_.size()));
            piece_.insert(piece_.end(), taken.begin(), taken.end());
            bytes = bytes.subspan(taken.size());
            if (piece_.size() == full) encode_piece();
        }
    }

    void finish() override {
        if (!piece_.empty()) encode_piece();
        encode_piece();  // An empty one marks the end.
        pages_.flush();
    }

private:
    void encode_piece() {
        float** planes = vorbis_analysis_buffer(&state_.value, kVorbisPieceFrames);
        AudioBlock block{.channels = format_.channels};
        for (int i = 0; i < block.channels; ++i) block.planes[i] = planes[vorbis_place(Layout::of(block.channels), i)];
        const Frames frames = decode_pcm(piece_, format_, block.used());
        vorbis_analysis_wrote(&state_.value, static_cast<int>(frames));
        piece_.clear();
        while (vorbis_analysis_blockout(&state_.value, &block_.value) == 1) {
            vorbis_analysis(&block_.value, nullptr);
            vorbis_bitrate_addblock(&block_.value);
            ogg_packet packet;
            while (vorbis_bitrate_flushpacket(&state_.value, &packet) == 1) pages_.add(packet);
            pages_.write_full_pages();
        }
    }

    OggPageWriter pages_;
    PcmFormat format_;
    std::vector<std::byte> piece_;
    Cleared<vorbis_info, vorbis_info_clear> info_;
    Cleared<vorbis_dsp_state, vorbis_dsp_clear> state_;
    Cleared<vorbis_block, vorbis_block_clear> block_;
};

}  // namespace

std::unique_ptr<SoundWriter> open_ogg_writer(OutputFile& file, const SoundFileSettings& settings) {
    return std::make_unique<OggWriter>(file, settings);
}

}  // namespace mixdown::audio
