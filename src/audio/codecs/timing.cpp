#include "audio/codecs/timing.h"

#include <algorithm>

#include "base/errors.h"
#include "base/limits.h"
#include "base/math.h"

namespace mixdown::audio {
namespace {

/// How many stamps on either side of a step have to agree.
constexpr std::size_t kWitnesses = 8;
/// Stamps are bounded, so that no sum of them can overflow.
constexpr Frame kLatestStamp = Frame{1} << 56;

/// Decoded frames that play without a gap.
struct Passage {
    FrameRange played;
    Frames shift = 0;  ///< From the decoder's count to the result's.
};

class RetimedDecoder final : public Decoder {
public:
    RetimedDecoder(const Sound& sound, std::shared_ptr<const std::vector<Passage>> passages, Frames length)
        : decoder_(sound.decoder()), can_seek_(sound.frames), passages_(std::move(passages)), length_(length) {}

    void seek(Frame frame) override { position_ = frame; }

    Frames read(Planes planes, Frames most) override {
        if (position_ >= length_) return 0;
        most = std::min(most, length_ - position_);
        const Passage& passage = *std::partition_point(passages_->begin(), passages_->end() - 1,
                                                       [&](const Passage& one) { return one.played.end <= position_; });
        Frames frames = 0;
        if (position_ < passage.played.begin) {
            frames = std::min(most, passage.played.begin - position_);
            for (float* plane : planes) std::fill_n(plane, frames, 0.0F);
        } else if (go_to(position_ - passage.shift, planes, most)) {
            frames = decode(planes, std::min(most, passage.played.end - position_));
        }
        position_ += frames;
        return frames;
    }

private:
    /// False if the sound ends first. It may write to `planes`.
    bool go_to(Frame frame, Planes planes, Frames room) {
        if (can_seek_ && frame != decoded_) decoder_->seek(decoded_ = frame);
        while (decoded_ < frame) {
            if (decode(planes, std::min(room, frame - decoded_)) == 0) return false;
        }
        return true;
    }

    Frames decode(Planes planes, Frames most) {
        const Frames frames = decoder_->read(planes, most);
        if (frames == 0 && warnings().empty()) take_warnings(*decoder_);
        decoded_ += frames;
        return frames;
    }

    std::unique_ptr<Decoder> decoder_;
    bool can_seek_;
    std::shared_ptr<const std::vector<Passage>> passages_;
    Frames length_;
    Frame position_ = 0;
    Frame decoded_ = 0;
};

}  // namespace

Sound retimed(Sound sound, const Timing& timing) {
    if (timing.lead == 0 && timing.gaps.empty() && timing.length >= sound.frames.value_or(kNever)) return sound;
    auto passages = std::make_shared<std::vector<Passage>>();
    passages->push_back({{timing.lead, kNever}, timing.lead});
    for (const Gap& gap : timing.gaps) {
        const Frames shift = passages->back().shift;
        passages->back().played.end = gap.at + shift;
        passages->push_back({{gap.at + shift + gap.frames, kNever}, shift + gap.frames});
    }
    if (passages->back().shift > limits::kSeconds * sound.rate.hz) {
        throw InputError(about(sound.name, "has timestamps that make it longer than the limit of 100 hours"));
    }
    Sound result = sound;
    Frames length = timing.length;
    if (sound.frames)
        result.frames = length = std::max<Frames>(std::min(*sound.frames + passages->back().shift, length), 0);
    result.pcm.reset();
    result.decoder = [sound = std::move(sound), passages, length] {
        return std::make_unique<RetimedDecoder>(sound, passages, length);
    };
    return result;
}

void GapFinder::add(Frame decoded, Frame stamp) {
    const Frames offset = std::clamp(stamp, -kLatestStamp, kLatestStamp) - decoded;
    if (judged_.empty()) {
        first_offset_ = offset_ = offset;
        return judged_.push_back({decoded, offset});
    }
    waiting_.push_back({decoded, offset});
    if (waiting_.size() == kWitnesses) judge_next();
}

void GapFinder::judge_next() {
    const auto by_offset = [](const Mark& a, const Mark& b) { return a.offset < b.offset; };
    const Frames before = std::max_element(judged_.begin(), judged_.end(), by_offset)->offset;
    const Frames after = std::min_element(waiting_.begin(), waiting_.end(), by_offset)->offset;
    if (after - std::max(before, offset_) > tolerance_) {
        gaps_.push_back({waiting_.front().decoded, after - offset_});
        offset_ = after;
    }
    judged_.push_back(waiting_.front());
    waiting_.pop_front();
    if (judged_.size() > kWitnesses) judged_.pop_front();
}

std::vector<Gap> GapFinder::finish() {
    while (!waiting_.empty()) judge_next();
    return std::move(gaps_);
}

Frames frames_in_seconds(double seconds, std::int64_t hz) {
    constexpr double kMost = 0x1p50;
    return math::nearest(std::clamp(seconds * static_cast<double>(hz), -kMost, kMost));
}

}  // namespace mixdown::audio
