#include "mixer/clip_view.h"

#include <algorithm>

#include "dsp/pitch_band.h"
#include "dsp/rate_converter.h"

namespace mixdown::mixer {
namespace {

/// Clip frames that are converted at a time. The widest kernel, from 768 kHz to 8 kHz, has 5,184 taps.
constexpr Frames kUnconvertedFrames = 8192;

/// The silence at each end of a baked view: enough for an interpolator near its own pitch to read in place.
constexpr Frames kBakedMargin = 32;
/// Up to here floats stay in the cache as well as 16-bit samples do, and save an interpolator the unpacking.
constexpr Frames kBriefFrames = 12'000;

void fill_zeros(float* left, float* right, FrameRange frames) {
    if (frames.empty()) return;
    std::fill_n(left + frames.begin, frames.size(), 0.0F);
    if (right != nullptr) std::fill_n(right + frames.begin, frames.size(), 0.0F);
}

Frames first_pass(const Cut& cut) {
    if (!cut.loop) return cut.part.size();
    return cut.reverse ? cut.part.end - cut.loop->begin : cut.loop->end - cut.part.begin;
}

}  // namespace

ClipView::Scratch::Scratch() : unconverted(kUnconvertedFrames) {}

ClipView::ClipView(std::shared_ptr<const Clip> clip, const Cut& cut, SampleRate rate)
    : clip_(std::move(clip)), cut_(cut), rate_(rate), first_pass_(first_pass(cut)), frames_(first_pass_) {
    if (clip_->format().rate != rate) {
        converter_ = dsp::RateConverter::between(clip_->format().rate, rate);
        frames_ = converter_->length(frames_);
    }
    if (cut.loop) frames_ = kNever;
}

/// The clip frames that play from unconverted frame `index` up to the next wrap or the end.
FrameRange ClipView::stretch_at(Frame index) const {
    if (index < first_pass_ || !cut_.loop) {
        return cut_.reverse ? FrameRange{cut_.part.end - first_pass_, cut_.part.end - index}
                            : FrameRange{cut_.part.begin + index, cut_.part.begin + first_pass_};
    }
    const FrameRange loop = *cut_.loop;
    const Frames into = (index - first_pass_) % loop.size();
    return cut_.reverse ? FrameRange{loop.begin, loop.end - into} : FrameRange{loop.begin + into, loop.end};
}

Frame ClipView::clip_frame(Frame frame) const {
    const FrameRange stretch = stretch_at(converter_ ? converter_->input_frame(frame) : frame);
    return clip_->file_frame(
        std::clamp<Frame>(cut_.reverse ? stretch.end - 1 : stretch.begin, 0, clip_->format().frames));
}

Cut ClipView::file_cut() const {
    Cut cut = cut_;
    if (cut.loop) cut.loop = clip_->file_loop(*cut.loop);
    return cut;
}

Frames ClipView::part_frames() const {
    if (cut_.loop || cut_.reverse || cut_.part.end <= clip_->tail_start()) return frames_;
    const Frames part = std::max<Frames>(clip_->tail_start() - cut_.part.begin, 0);
    return converter_ ? converter_->length(part) : part;
}

ClipView::Level ClipView::level_at(Frame frame) const {
    const Frame index = converter_ ? converter_->input_frame(frame) : frame;
    const FrameRange stretch = stretch_at(index);
    if (stretch.empty() || !clip_->has_levels()) return {0, std::max(frames_, frame + 1)};
    const Frames length = clip_->format().level_window();
    const std::int64_t window = (cut_.reverse ? stretch.end - 1 : stretch.begin) / length;
    const Frame end = index + stretch.within({window * length, (window + 1) * length}).size();
    return {clip_->levels()[window], std::max(converter_ ? converter_->length(end) : end, frame + 1)};
}

std::int64_t ClipView::baked_bytes() const {
    const bool direct = !converter_ && !cut_.reverse && !clip_->streamed();
    if (baked_ || cut_.loop || (direct && frames_ > kBriefFrames)) return 0;
    return (frames_ + 2 * kBakedMargin) * clip_->format().channels * std::int64_t{sizeof(float)};
}

void ClipView::bake() {
    if (baked_bytes() == 0) return;
    const FrameRange frames{-kBakedMargin, frames_ + kBakedMargin};
    Buffer<float> left(frames.size());
    Buffer<float> right(stereo() ? frames.size() : 0);
    Scratch scratch;
    clip_->pin(cut_.part);
    read(frames, left.data(), right.data(), scratch);
    clip_->unpin(cut_.part);
    baked_ = std::make_shared<FloatClip>(rate_, std::move(left), std::move(right));
}

FrameRange ClipView::copied_frames(const dsp::PitchBand& band) const {
    const auto end = static_cast<Frame>(band.to_copy(Int128{frames_} * kernels::kUnitStep) >> kernels::kFractionBits);
    return {-kBakedMargin, end + kBakedMargin + kOverrun};
}

std::int64_t ClipView::copy_bytes(const dsp::PitchBand& band) const {
    return (copied_frames(band).size() + kOverrun) * clip_->format().channels * std::int64_t{sizeof(float)};
}

void ClipView::bake_copy(const dsp::PitchBand& band, std::shared_ptr<std::byte> memory) {
    constexpr Frames kPiece = 3840;  // Whole periods of most bands, and few enough for the nearest cache.
    const FrameRange frames = copied_frames(band);
    float* left = reinterpret_cast<float*>(memory.get()) - frames.begin;
    const StereoBlock copy{left, stereo() ? left + frames.size() + kOverrun : left, frames.end};
    copy.part(frames.end, kOverrun).clear();
    Scratch scratch;
    StereoBuffer input(band.filter().input_for({0, kPiece}).size() + 1);
    for_each_piece({-kPiece, frames.end}, kPiece, [&](FrameRange piece) {
        piece = piece.within(frames);
        read_copy(band, piece, copy.part(piece.begin, piece.size()), input.block(), scratch);
    });
    copies_.push_back({&band, std::move(memory), kernels::floats_in(copy, stereo())});
}

kernels::Samples ClipView::read_copy(const dsp::PitchBand& band, FrameRange frames, StereoBlock room, StereoBlock input,
                                     Scratch& scratch) const noexcept {
    for (const BakedCopy& copy : copies_) {
        if (copy.band == &band) return copy.samples.from(frames.begin);
    }
    const kernels::Samples source = read_floats(band.filter().input_for(frames), input, scratch);
    band.filter().convert(
        {static_cast<const float*>(source.left), static_cast<const float*>(source.right), room.left, room.right},
        frames);
    return kernels::floats_in(room, stereo());
}

kernels::Samples ClipView::read_floats(FrameRange frames, StereoBlock room, Scratch& scratch) const noexcept {
    const SampleRun run = direct(frames.begin);
    if (run.frames.size() >= frames.size() && run.samples.floats()) return run.samples;
    read(frames, room.left, room.right, scratch);
    return kernels::floats_in(room, stereo());
}

SampleRun ClipView::direct(Frame frame) const noexcept {
    if (baked_ && frame >= -kBakedMargin && frame < frames_) {
        return {{frame, frames_ + kBakedMargin}, baked_->run_at(0).samples.from(kBakedMargin + frame)};
    }
    if (frame < 0 || frame >= frames_ || converter_ || cut_.reverse) return {};
    const FrameRange stretch = stretch_at(frame);
    const SampleRun run = clip_->run_at(stretch.begin);
    return {{frame, frame + stretch.within(run.frames).size()}, run.samples.from(stretch.begin - run.frames.begin)};
}

void ClipView::read(FrameRange frames, float* left, float* right, Scratch& scratch) const noexcept {
    if (!stereo()) right = nullptr;
    const auto advanced = [&](float* plane, Frame to) { return plane ? plane + (to - frames.begin) : nullptr; };
    const FrameRange inside = frames.within({0, frames_});
    if (inside.empty()) return fill_zeros(left, right, {0, frames.size()});

    if (baked_) {
        mixer::read(*baked_, {kBakedMargin + inside.begin, kBakedMargin + inside.end}, advanced(left, inside.begin),
                    advanced(right, inside.begin));
    } else if (!converter_) {
        read_unconverted(inside, advanced(left, inside.begin), advanced(right, inside.begin));
    } else {
        const StereoBlock input = scratch.unconverted.block();
        float* input_right = stereo() ? input.right : nullptr;
        const Frames most = converter_->output_frames_within(input.frames);
        for (Frame at = inside.begin; at < inside.end; at += most) {
            const FrameRange piece{at, std::min(at + most, inside.end)};
            read_unconverted(converter_->input_for(piece), input.left, input_right);
            converter_->convert({input.left, input_right, advanced(left, at), advanced(right, at)}, piece);
        }
    }
    fill_zeros(left, right, {0, inside.begin - frames.begin});
    fill_zeros(left, right, {inside.end - frames.begin, frames.size()});
}

void ClipView::read_unconverted(FrameRange indices, float* left, float* right) const noexcept {
    const Frame end = cut_.loop ? indices.end : std::min(indices.end, first_pass_);
    Frame at = std::clamp<Frame>(0, indices.begin, indices.end);
    fill_zeros(left, right, {0, at - indices.begin});
    while (at < end) {
        const FrameRange stretch = stretch_at(at);
        const Frames count = std::min(stretch.size(), end - at);
        float* to_left = left + (at - indices.begin);
        float* to_right = right != nullptr ? right + (at - indices.begin) : nullptr;
        const Frame first = cut_.reverse ? stretch.end - count : stretch.begin;
        mixer::read(*clip_, {first, first + count}, to_left, to_right);
        if (cut_.reverse) std::reverse(to_left, to_left + count);
        if (cut_.reverse && to_right != nullptr) std::reverse(to_right, to_right + count);
        at += count;
    }
    fill_zeros(left, right, {at - indices.begin, indices.size()});
}

void ClipView::for_each_source(FrameRange frames, FunctionRef<void(FrameRange)> visit) const {
    frames = frames.within({0, frames_});
    if (frames.empty()) return;
    const FrameRange indices =
        (converter_ ? converter_->input_for(frames) : frames).within({0, cut_.loop ? kNever : first_pass_});
    // The stretch that play is in, then one more: it is either all that is left or the whole loop.
    Frame at = indices.begin;
    for (int stretches = 0; stretches < 2 && at < indices.end; ++stretches) {
        const FrameRange stretch = stretch_at(at);
        const Frames count = std::min(stretch.size(), indices.end - at);
        const Frame first = cut_.reverse ? stretch.end - count : stretch.begin;
        visit({first, first + count});
        at += count;
    }
}

Frame first_frame_above(std::span<const ClipView> pairs, FrameRange frames, float power) {
    frames.end = std::min(frames.end, pairs.front().frames());
    Frame at = frames.begin;
    while (at < frames.end) {
        Frame next = kNever;
        for (const ClipView& view : pairs) {
            const ClipView::Level level = view.level_at(at);
            if (level.power > power) return at;
            next = std::min(next, level.until);
        }
        at = next;
    }
    return at < pairs.front().frames() ? std::max(at, frames.end) : kNever;
}

}  // namespace mixdown::mixer
