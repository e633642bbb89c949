#pragma once

#include <span>

#include "audio/codecs/pcm.h"
#include "render/listener.h"

namespace mixdown::render {

/// Collects a range of the mix in memory. Every thread puts its blocks straight into their place.
class Interleaver final : public SoundListener {
public:
    /// `samples` has room for the range that starts on frame `first`.
    Interleaver(std::span<float> samples, int channels, Frame first)
        : encoder_({audio::Encoding::f32, channels}), bytes_(std::as_writable_bytes(samples)), first_(first) {}

    void hear(TileJob& /*job*/, Frame first, const AudioBlock& block) override {
        if (block.frames > 0) encoder_.encode(block, first, bytes_.subspan(encoder_.format().bytes(first - first_)));
    }

private:
    audio::PcmEncoder encoder_;
    std::span<std::byte> bytes_;
    Frame first_;
};

}  // namespace mixdown::render
