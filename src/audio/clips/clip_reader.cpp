#include "audio/clips/clip_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace mixdown::audio {
namespace {

/// Frames that pass through working memory at a time.
constexpr Frames kPieceFrames = 2048;

/// Whether the file's bytes are the clip's.
bool is_stored_as_played(const ClipSource& source) {
    const std::optional<PcmRegion>& pcm = source.sound().pcm;
    return pcm && pcm->format.encoding == Encoding::s16 && !pcm->format.big_endian && source.downmix().sums.empty();
}

}  // namespace

void ClipSource::note(kernels::Repairs repairs) const {
    if (repairs.non_finite) non_finite_ = true;
    if (repairs.excessive) excessive_ = true;
}

std::vector<std::string> ClipSource::repair_warnings() const {
    std::vector<std::string> warnings;
    if (non_finite_) warnings.push_back(about(sound_.name, "has samples that are not finite; they play as 0"));
    if (excessive_)
        warnings.push_back(about(sound_.name, "has samples more than 60 dB over full scale; they are bounded there"));
    return warnings;
}

void ClipReader::fill(const SampleMemory& memory) {
    const Frames got = source_.is_16_bit() ? read_shorts(memory.start, memory.frames) : read_floats(memory.floats());
    if (got < memory.frames) throw_damaged(source_.sound().name, fmt::format("near frame {}", position_));
    memory.clear_overruns();
}

Frames ClipReader::read_shorts(std::byte* to, Frames count) {
    const PcmFormat format = source_.pcm_format();
    const std::optional<PcmRegion>& pcm = source_.sound().pcm;
    Frames done = 0;
    if (pcm && is_stored_as_played(source_)) {
        const std::size_t bytes = pcm->bytes.read(position_ * format.frame_bytes(), {to, format.bytes(count)});
        done = static_cast<Frames>(bytes) / format.frame_bytes();
        position_ += done;
        return done;
    }
    if (floats_.frames() == 0) floats_ = StereoBuffer(kPieceFrames);
    while (done < count) {
        const StereoBlock piece = floats_.first(read_floats(floats_.first(std::min(kPieceFrames, count - done))));
        if (piece.frames == 0) break;
        const StereoBlock sides{piece.left, format.channels == 2 ? piece.right : piece.left, piece.frames};
        PcmEncoder(format).encode(sides, 0, {to + format.bytes(done), format.bytes(piece.frames)});
        done += piece.frames;
    }
    return done;
}

Frames ClipReader::read_floats(StereoBlock to) {
    if (source_.channels() == 1) to.right = to.left;
    if (!decoder_) decoder_ = source_.sound().decoder();
    if (decoder_position_ != position_) decoder_->seek(position_);
    Frames done = 0;
    for (Frames count = 1; count > 0 && done < to.frames; done += count)
        count = read_piece(to.part(done, to.frames - done));
    position_ += done;
    decoder_position_ = position_;
    return done;
}

Frames ClipReader::read_piece(StereoBlock to) {
    const Sound& sound = source_.sound();
    const std::array sides{to.left, to.right};
    const auto repair = [&](float* plane, Frames frames) {
        if (!sound.pcm || sound.pcm->format.floating()) source_.note(kernels::bound(plane, frames, kLoudestSample));
    };
    if (source_.downmix().sums.empty()) {
        const Planes planes = Planes(sides).first(sound.channels);
        const Frames frames = decoder_->read(planes, to.frames);
        for (float* plane : planes) repair(plane, frames);
        return frames;
    }

    if (unfolded_.size() == 0) unfolded_ = Buffer<float>(kPieceFrames * sound.channels, {});
    std::vector<float*> planes(sound.channels);
    for (int channel = 0; channel < sound.channels; ++channel) planes[channel] = &unfolded_[channel * kPieceFrames];
    const Frames frames = decoder_->read(planes, std::min(to.frames, kPieceFrames));
    for (int side = 0; side < source_.channels(); ++side) {
        std::fill_n(sides[side], frames, 0.0F);
        for (const Downmix::Term& term : source_.downmix().sums[side]) {
            repair(planes[term.channel], frames);
            kernels::add_scaled(planes[term.channel], term.gain, sides[side], frames);
        }
        repair(sides[side], frames);
    }
    return frames;
}

std::vector<std::string> ClipReader::warnings() const {
    return decoder_ ? decoder_->warnings() : std::vector<std::string>{};
}

}  // namespace mixdown::audio
