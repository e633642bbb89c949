// The one path from a sound to a clip's samples, whether they are then held or streamed.
#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <vector>

#include "audio/clips/sample_memory.h"
#include "audio/codecs/downmix.h"
#include "audio/codecs/sound.h"

namespace mixdown::audio {

/// 60 dB over full scale: beyond any real signal, and far from overflowing a mix.
inline constexpr float kLoudestSample = 1024;

/// A sound, and how it is played.
class ClipSource {
public:
    ClipSource(Sound sound, Downmix downmix) : sound_(std::move(sound)), downmix_(std::move(downmix)) {}

    [[nodiscard]] const Sound& sound() const { return sound_; }
    [[nodiscard]] const Downmix& downmix() const { return downmix_; }
    [[nodiscard]] int channels() const {
        return downmix_.sums.empty() ? sound_.channels : static_cast<int>(downmix_.sums.size());
    }
    [[nodiscard]] bool is_16_bit() const { return sound_.is_16_bit && downmix_.only_picks(); }
    /// The samples' format in memory, but that floats are planar there.
    [[nodiscard]] PcmFormat pcm_format() const { return {is_16_bit() ? Encoding::s16 : Encoding::f32, channels()}; }

    /// Any thread may call it.
    void note(kernels::Repairs repairs) const;
    /// For the repairs so far.
    [[nodiscard]] std::vector<std::string> repair_warnings() const;

private:
    Sound sound_;
    Downmix downmix_;
    mutable std::atomic<bool> non_finite_ = false;
    mutable std::atomic<bool> excessive_ = false;
};

/// Reads a source, which must outlive it: decodes, repairs and folds down.
class ClipReader {
public:
    explicit ClipReader(const ClipSource& source) : source_(source) {}

    [[nodiscard]] Frame position() const { return position_; }
    /// Only for a sound whose length is known.
    void seek(Frame frame) { position_ = frame; }

    /// For a sound whose length is known. Throws InputError if the frames are not all there.
    void fill(const SampleMemory& memory);
    /// Falls short only at the end. Mono fills the left side alone.
    Frames read_floats(StereoBlock to);

    /// The decoder's, once it has reached the end.
    [[nodiscard]] std::vector<std::string> warnings() const;

private:
    Frames read_shorts(std::byte* to, Frames count);
    Frames read_piece(StereoBlock to);

    const ClipSource& source_;
    Frame position_ = 0;
    std::unique_ptr<Decoder> decoder_;  ///< Made on first use.
    Frame decoder_position_ = 0;
    Buffer<float> unfolded_;
    StereoBuffer floats_;
};

}  // namespace mixdown::audio
