#pragma once

#include <string>

#include "audio/pcm.h"
#include "audio/sha256.h"
#include "render/listener.h"

namespace mixdown::render {

/// The SHA-256 of the interleaved little-endian 32-bit float samples, every zero positive.
class Hasher final : public SoundListener {
public:
    explicit Hasher(int channels) : encoder_({audio::Encoding::f32, channels}) {}

    void hear(Lap& lap, Frame first, StereoBlock block) override {
        const auto bytes = encoder_.encode(block, first, lap.scratch(encoder_.format().bytes(block.frames)));
        lap.in_order(station_, [&] { sha256_.update(bytes); });
    }

    [[nodiscard]] std::string hex() const { return sha256_.hex(); }

private:
    audio::Encoder encoder_;
    audio::Sha256 sha256_;
    Station station_;
};

}  // namespace mixdown::render
