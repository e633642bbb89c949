#pragma once

#include <string>

#include "audio/bytes/sha256.h"
#include "audio/codecs/pcm.h"
#include "render/listener.h"

namespace mixdown::render {

/// The SHA-256 of the interleaved little-endian 32-bit float samples, every zero positive.
class Hasher final : public SoundListener {
public:
    explicit Hasher(int channels) : encoder_({audio::Encoding::f32, channels}) {}

    void hear(TileJob& job, Frame first, const AudioBlock& block) override {
        const auto bytes = encoder_.encode(block, first, job.scratch(encoder_.format().bytes(block.frames)));
        job.in_order(stage_, [&] { sha256_.update(bytes); });
    }

    [[nodiscard]] std::string hex() const { return sha256_.hex(); }

private:
    audio::PcmEncoder encoder_;
    audio::Sha256 sha256_;
    OrderedStage stage_;
};

}  // namespace mixdown::render
