#pragma once

#include <vector>

#include "audio/codecs/pcm.h"
#include "render/meters.h"

namespace mixdown::render {

/// Gives meters the mix as an integer file holds it: dithered and rounded.
class Rounding final : public SoundListener {
public:
    Rounding(audio::PcmEncoder encoder, Meters& meters)
        : encoder_(encoder),
          meters_(meters),
          bytes_(encoder.format().bytes(kPiece)),
          samples_(encoder.format().channels, kPiece) {}

    void hear(TileJob& job, Frame first, const AudioBlock& block) override {
        job.in_order(stage_, [&] {
            for_each_piece({0, block.frames}, kPiece, [&](FrameRange piece) {
                const AudioBlock rounded = samples_.first(piece.size());
                audio::decode_pcm(encoder_.encode(block.part(piece.begin, piece.size()), first + piece.begin, bytes_),
                                  encoder_.format(), rounded.used());
                meters_.add(rounded);
            });
        });
    }

private:
    static constexpr Frames kPiece = 4096;

    audio::PcmEncoder encoder_;
    Meters& meters_;
    std::vector<std::byte> bytes_;
    AudioBuffer samples_;
    OrderedStage stage_;
};

}  // namespace mixdown::render
