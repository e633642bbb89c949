#include "audio/library/sound_reader.h"

#include <algorithm>

#include "audio/ffmpeg/decode.h"

namespace mixdown::audio {
namespace {

constexpr Frames kReaderFrames = 1024;

}  // namespace

SoundReader::SoundReader(const Path& path)
    : sound_(open_sound_file(path, Bytes::of_file(path), std::make_shared<ScratchFile>())),
      decoder_(sound_.decoder()),
      planar_(kReaderFrames * sound_.channels) {
    for (int channel = 0; channel < sound_.channels; ++channel) planes_.push_back(&planar_[channel * kReaderFrames]);
}

Frames SoundReader::read(std::span<float> samples) {
    const Frames wanted = std::ssize(samples) / channels();
    Frames done = 0;
    for (Frames count = 1; count > 0 && done < wanted; done += count) {
        count = decoder_->read(planes_, std::min(kReaderFrames, wanted - done));
        for (int channel = 0; channel < channels(); ++channel) {
            for (Frame i = 0; i < count; ++i) samples[(done + i) * channels() + channel] = planes_[channel][i];
        }
    }
    return done;
}

std::vector<std::string> SoundReader::warnings() const {
    std::vector<std::string> all = sound_.warnings;
    all.insert(all.end(), decoder_->warnings().begin(), decoder_->warnings().end());
    return all;
}

}  // namespace mixdown::audio
