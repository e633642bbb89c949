#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "audio/codecs/sound.h"
#include "base/paths.h"

namespace mixdown::audio {

/// Reads any sound file from start to end, as it is: every channel, in the file's order, and no sample repaired.
/// Throws InputError.
class SoundReader {
public:
    explicit SoundReader(const Path& path);

    [[nodiscard]] SampleRate rate() const { return sound_.rate; }
    [[nodiscard]] int channels() const { return sound_.channels; }

    /// Fills `samples` with interleaved frames, falling short only at the end, and returns how many.
    Frames read(std::span<float> samples);

    /// Complete once the end has been reached.
    [[nodiscard]] std::vector<std::string> warnings() const;

private:
    Sound sound_;
    std::unique_ptr<Decoder> decoder_;
    std::vector<float> planar_;
    std::vector<float*> planes_;
};

}  // namespace mixdown::audio
