#include "live/stream.h"

#include <algorithm>
#include <array>

#include "mixer/move_times.h"

namespace mixdown::live {

Stream::Stream(scene::StreamRequest request, bool saved)
    : request_(std::move(request)),
      ring_(std::max<Frames>(request_.capacity, 1)),
      decoded_(std::min(ring_.capacity(), kLongestTile)),
      conditioner_(request_.format.conditioning(request_.mixer_rate)),
      pages_(2 * kLongestTile),
      cut_(mixer::MoveTimes({.rate = request_.mixer_rate}).cut) {
    if (saved) tap_.emplace(request_.mixer_rate);
}

Frames Stream::acceptable() const {
    const bool drops = request_.overflow == scene::StreamRequest::Overflow::drop_oldest;
    return drops && connected_ && !finished_ ? kNever : room();
}

void Stream::write(StereoBlock block) {
    for_each_piece({0, block.frames}, ring_.capacity(), [&](FrameRange piece) {
        ring_.make_room(piece.size());
        ring_.write(block.part(piece.begin, piece.size()));
    });
}

Frames Stream::write(std::span<const std::byte> bytes, audio::Encoding encoding) {
    const audio::PcmFormat format{encoding, request_.format.channels};
    const Frames taken = std::min(std::ssize(bytes) / format.frame_bytes(), acceptable());
    for_each_piece({0, taken}, decoded_.frames(), [&](FrameRange piece) {
        const StereoBlock block = decoded_.first(piece.size());
        const std::array sides{block.left, block.right};
        audio::decode_pcm(bytes.subspan(format.bytes(piece.begin), format.bytes(piece.size())), format,
                          std::span(sides).first(channels()));
        write(block);
    });
    return taken;
}

void Stream::begin(const mixer::Start& start) {
    fade_out_ = start.fade_out;
    length_ = start.length;
    padding_ = fade_out_ + 1;
}

dsp::StreamConditioner::Supply Stream::pull(StereoBlock block) {
    const bool finished = finished_;  // Before the ring is read, or its last frames could be missed.
    const Frames frames = ring_.read(block);
    return {frames, finished && frames < block.frames};
}

void Stream::make(Frame end) {
    while (made_ < std::min(end, run_out_)) {
        StereoBlock block = rest_of_page(made_);
        block.frames = std::min(block.frames, end - made_);
        const bool was_finished = conditioner_.finished();
        const Frames real = conditioner_.process(block, [&](StereoBlock wanted) { return pull(wanted); });
        if (conditioner_.finished() && !was_finished) plan_end(made_ + real);
        block.frames = std::min(block.frames, run_out_ - made_);
        if (tap_) tap_->push(AudioBlock::of(block));
        made_ += block.frames;
    }
    consumed_ = conditioner_.consumed();
    starved_ = conditioner_.starved();
}

/// A replay knows the end beforehand. So that it sounds the same, its `fade_out` must fall on zeros, and a `for` that
/// has begun to cut the voice must be left to finish.
void Stream::plan_end(Frame last) {
    if (last + fade_out_ + cut_ < length_) run_out_ = last + fade_out_;
}

StereoBlock Stream::rest_of_page(Frame frame) {
    return pages_.block().part(frame % pages_.frames(), kLongestTile - frame % kLongestTile);
}

mixer::SampleRun Stream::run_at(Frame frame) {
    const StereoBlock rest = rest_of_page(frame);
    const auto layout = channels() == 2 ? kernels::SampleLayout::f32_stereo : kernels::SampleLayout::f32_mono;
    return {{frame, frame + rest.frames}, {layout, rest.left, rest.right}};
}

}  // namespace mixdown::live
