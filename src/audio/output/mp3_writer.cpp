// MP3 at a constant bitrate, by LAME.
#include <lame.h>

#include <algorithm>
#include <mutex>

#include "audio/output/chunk_encoder.h"
#include "audio/output/mp3_frames.h"
#include "audio/output/output_file.h"
#include "audio/output/scratch_bytes.h"
#include "base/errors.h"
#include "base/owned.h"

namespace mixdown::audio {
namespace {

// In MP3 frames.
constexpr Frames kMp3PreRoll = 49;
/// A seam is looked for in this many.
constexpr Frames kMp3Overlap = 20;
/// So that the end of the input is not felt there.
constexpr Frames kMp3Margin = 4;
constexpr Seconds kMp3Chunk{30};
constexpr Frames kLameDelay = 576;

struct Mp3Settings {
    SampleRate rate;
    int channels = 2;
    int bitrate = 0;

    [[nodiscard]] Frames frame() const { return rate.hz >= 32'000 ? 1152 : 576; }
    [[nodiscard]] ChunkEncoder::Grid grid() const {
        return {rate.frames(kMp3Chunk) / frame() * frame(), kMp3PreRoll * frame(),
                (kMp3Overlap + kMp3Margin) * frame()};
    }
};

enum class Reservoir : std::uint8_t { used, unused };

Owned<lame_global_flags, lame_close> start_lame(const Mp3Settings& settings, Reservoir reservoir) {
    // The first encoder fills tables that all of them share.
    static std::mutex tables;
    const std::lock_guard lock(tables);
    Owned<lame_global_flags, lame_close> lame(lame_init());
    if (!lame) throw std::bad_alloc();
    lame_set_num_channels(lame.get(), settings.channels);
    lame_set_mode(lame.get(), settings.channels == 1 ? MONO : JOINT_STEREO);
    lame_set_in_samplerate(lame.get(), settings.rate.hz);
    lame_set_out_samplerate(lame.get(), settings.rate.hz);
    lame_set_brate(lame.get(), settings.bitrate / 1000);
    lame_set_bWriteVbrTag(lame.get(), 0);
    lame_set_disable_reservoir(lame.get(), reservoir == Reservoir::unused ? 1 : 0);
    if (lame_init_params(lame.get()) < 0) throw OutputError("the MP3 encoder does not take these settings");
    return lame;
}

ChunkEncoder::Packets encode_mp3(const SoundChunk& chunk, const Mp3Settings& settings, Reservoir reservoir) {
    constexpr Frames kPiece = 4608;
    const auto lame = start_lame(settings, reservoir);
    // LAME turns the sound down by up to 0.45 dB, by the bitrate.
    const float gain = 1 / lame_get_scale(lame.get());
    std::vector<unsigned char> room(std::size_t{1} << 16);
    std::string stream;
    const auto keep = [&](int bytes) {
        if (bytes < 0) throw OutputError("the MP3 encoder has failed");
        stream.append(reinterpret_cast<const char*>(room.data()), bytes);
    };
    chunk.for_each_piece(chunk.frames.end, kPiece, [&](const AudioBlock& block) {
        for (float* plane : block.used())
            std::transform(plane, plane + block.frames, plane, [gain](float sample) { return gain * sample; });
        const StereoBlock sides = block.pair(0);
        keep(lame_encode_buffer_ieee_float(lame.get(), sides.left, sides.right, static_cast<int>(block.frames),
                                           room.data(), static_cast<int>(room.size())));
    });
    keep(lame_encode_flush(lame.get(), room.data(), static_cast<int>(room.size())));
    return split_mp3_frames(stream);
}

/// The frames wait in a temporary file, since the one that counts them comes first.
class Mp3Writer final : public SoundWriter {
public:
    Mp3Writer(OutputFile& file, const SoundFileSettings& settings)
        : file_(file),
          metadata_(settings.metadata),
          mix_rate_(settings.rate),
          mp3_{settings.encoded_rate(), settings.format.channels, bitrate_of(settings)},
          chunks_(
              settings, mp3_.grid(),
              [mp3 = mp3_](const SoundChunk& chunk) { return encode_mp3(chunk, mp3, Reservoir::used); },
              [this](const SoundChunk& chunk, ChunkEncoder::Packets frames) { take(chunk, std::move(frames)); }) {}

    void write(std::span<const std::byte> bytes) override { chunks_.write(bytes); }

    void finish() override {
        chunks_.finish();
        // A live recording's last chapter has had no end.
        const Frame end = mix_rate_.frames(mp3_.rate.seconds(length_));
        for (Chapter& chapter : metadata_.chapters) chapter.frames = chapter.frames.within({0, end});
        std::erase_if(metadata_.chapters, [](const Chapter& chapter) { return chapter.frames.empty(); });
        file_.write(id3_tag(metadata_, mix_rate_) + summary_.info_frame(kLameDelay, length_));
        copy_scratch(spool_.file(), file_);
    }

private:
    void take(const SoundChunk& chunk, ChunkEncoder::Packets frames) {
        const std::size_t first = chunk.own_start == 0 ? 0 : join(chunk, frames);
        length_ = chunk.frames.end;
        if (chunk.last) return emit(std::span(frames).subspan(first));
        const auto shared =
            frames.begin() + chunk.frames.size() / mp3_.frame() - (kMp3PreRoll + kMp3Overlap + kMp3Margin);
        emit(std::span(frames.begin() + static_cast<std::ptrdiff_t>(first), shared));
        overlap_.assign(shared, shared + kMp3PreRoll + kMp3Overlap);
    }

    /// Writes the last chunk's frames up to a seam, and returns that of `frames` which follows.
    std::size_t join(const SoundChunk& chunk, ChunkEncoder::Packets& frames) {
        std::optional<std::size_t> seam = find_mp3_seam(overlap_, frames, kMp3PreRoll, true);
        if (!seam) {
            // Frames that borrow nothing fit anywhere. It costs this chunk half a decibel of noise.
            frames = encode_mp3(chunk, mp3_, Reservoir::unused);
            seam = find_mp3_seam(overlap_, frames, kMp3PreRoll, true);
        }
        const std::size_t index = seam.value_or(kMp3PreRoll);
        carry_reservoir(overlap_, frames, index);
        emit(std::span(overlap_).first(index));
        return index;
    }

    void emit(std::span<const std::string> frames) {
        std::string bytes;
        for (const std::string& frame : frames) {
            summary_.add(frame);
            bytes += frame;
        }
        spool_.write(bytes);
    }

    OutputFile& file_;
    Metadata metadata_;
    SampleRate mix_rate_;
    Mp3Settings mp3_;
    OutputFile spool_{platform::File::scratch()};
    Mp3Summary summary_;
    Frames length_ = 0;
    std::vector<std::string> overlap_;  ///< The last chunk's frames that the next one has too.
    ChunkEncoder chunks_;
};

}  // namespace

std::unique_ptr<SoundWriter> open_mp3_writer(OutputFile& file, const SoundFileSettings& settings) {
    return std::make_unique<Mp3Writer>(file, settings);
}

}  // namespace mixdown::audio
