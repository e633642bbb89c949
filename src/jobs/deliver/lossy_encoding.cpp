#include "jobs/deliver/lossy_encoding.h"

#include <algorithm>

namespace mixdown::jobs {

LossyEncoding::LossyEncoding(const audio::SoundFileSettings& settings, const audio::OutputFile& destination,
                             Frame first, std::optional<std::uint64_t> dither_seed, const Precorrection& correction)
    : file_(settings, destination),
      encoder_(settings.format, dither_seed),
      mastering_(
          {.layout = Layout::of(settings.format.channels), .gain = correction.gain, .limiter = correction.limiter},
          settings.rate),
      range_{first, first + settings.frames.value_or(0)},
      next_(first),
      buffer_(std::max(settings.format.channels, 2), kPiece),
      bytes_(kPiece * settings.format.frame_bytes()) {}

void LossyEncoding::hear(render::TileJob& job, Frame /*first*/, const AudioBlock& block) {
    job.in_order(stage_, [&] {
        for_each_piece({0, block.frames}, kPiece, [&](FrameRange frames) {
            const AudioBlock piece = buffer_.first(frames.size());
            piece.copy_from(block.part(frames.begin, frames.size()));
            encode(piece);
        });
    });
}

void LossyEncoding::finish() {
    // The limiter still holds the last frames.
    for_each_piece({0, mastering_.latency()}, kPiece, [&](FrameRange frames) {
        const AudioBlock silence = buffer_.first(frames.size());
        silence.clear();
        encode(silence);
    });
    file_.finish();
}

void LossyEncoding::encode(const AudioBlock& piece) {
    const mastering::MasteredPart part = mastering_.process_range(piece, next_, range_);
    next_ += piece.frames;
    if (part.sound.frames == 0) return;
    file_.write(encoder_.encode(part.sound, part.first, {bytes_.data(), static_cast<std::size_t>(bytes_.size())}));
}

}  // namespace mixdown::jobs
