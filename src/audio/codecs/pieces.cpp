#include "audio/codecs/pieces.h"

#include <algorithm>
#include <array>

#include "base/assert.h"
#include "dsp/stream_conditioner.h"

namespace mixdown::audio {
namespace {

/// Plays sounds of one rate in turn. Mono plays on both sides of stereo, and stereo's mean in mono.
class SequenceDecoder final : public Decoder {
public:
    explicit SequenceDecoder(std::shared_ptr<const std::vector<Sound>> pieces) : pieces_(std::move(pieces)) {}

    Frames read(Planes planes, Frames most) override {
        for (; index_ < pieces_->size(); ++index_, decoder_.reset()) {
            const Sound& piece = (*pieces_)[index_];
            if (!decoder_) decoder_ = piece.decoder();
            const Frames frames = piece.channels > std::ssize(planes)
                                      ? read_mean(planes[0], most)
                                      : decoder_->read(planes.first(piece.channels), most);
            if (piece.channels < std::ssize(planes)) std::copy_n(planes[0], frames, planes[1]);
            if (frames > 0) return frames;
            take_warnings(*decoder_);
        }
        return 0;
    }

private:
    Frames read_mean(float* to, Frames most) {
        const Frames frames = decoder_->read(std::array{to, right_.data()}, std::min(most, kMeanFrames));
        for (Frame i = 0; i < frames; ++i) to[i] = (to[i] + right_[i]) * 0.5F;
        return frames;
    }

    static constexpr Frames kMeanFrames = 2048;

    std::shared_ptr<const std::vector<Sound>> pieces_;
    std::size_t index_ = 0;
    std::unique_ptr<Decoder> decoder_;
    Buffer<float> right_{kMeanFrames};
};

/// Brings a mono or stereo sound to another rate.
class ConvertingDecoder final : public Decoder {
public:
    ConvertingDecoder(const Sound& sound, SampleRate rate)
        : decoder_(sound.decoder()),
          channels_(sound.channels),
          conditioner_({sound.rate, rate, sound.channels == 2, dsp::StreamConditioner::Interpolation::sinc, false}) {}

    Frames read(Planes planes, Frames most) override {
        const StereoBlock block = converted_.first(std::min(most, converted_.frames()));
        const Frames frames = conditioner_.process(block, [&](StereoBlock to) { return pull(to); });
        const std::array sides{block.left, block.right};
        for (int side = 0; side < channels_; ++side) {
            std::transform(sides[side], sides[side] + frames, planes[side], [](float x) { return x * kHeadroom; });
        }
        if (frames == 0 && warnings().empty()) take_warnings(*decoder_);
        return frames;
    }

private:
    /// The conditioner bounds its samples at 1, and a file's may lie far above. A power of two costs no precision.
    static constexpr float kHeadroom = 2048;

    dsp::StreamConditioner::Supply pull(StereoBlock to) {
        for (Frames done = 0; done < to.frames;) {
            const std::array sides{to.left + done, to.right + done};
            const Planes planes = Planes(sides).first(channels_);
            const Frames frames = decoder_->read(planes, to.frames - done);
            if (frames == 0) return {done, true};
            for (float* plane : planes)
                std::transform(plane, plane + frames, plane, [](float x) { return x / kHeadroom; });
            done += frames;
        }
        return {to.frames, false};
    }

    std::unique_ptr<Decoder> decoder_;
    int channels_;
    dsp::StreamConditioner conditioner_;
    StereoBuffer converted_{2048};
};

Sound in_sequence(std::vector<Sound> pieces, int channels) {
    const Sound& first = pieces.front();
    Sound sound{.name = first.name,
                .rate = first.rate,
                .channels = channels,
                .speakers = channels == first.channels ? first.speakers : Speakers{},
                .loop = first.loop,
                .is_16_bit = true};
    for (const Sound& piece : pieces) {
        sound.portable = sound.portable && piece.portable;
        sound.is_16_bit = sound.is_16_bit && piece.is_16_bit && piece.channels <= channels;
        sound.warnings.insert(sound.warnings.end(), piece.warnings.begin(), piece.warnings.end());
    }
    const auto shared = std::make_shared<const std::vector<Sound>>(std::move(pieces));
    sound.decoder = [shared] { return std::make_unique<SequenceDecoder>(shared); };
    return sound;
}

Sound at_rate(const Sound& sound, SampleRate rate) {
    if (sound.rate == rate) return sound;
    Sound converted = sound;
    converted.rate = rate;
    converted.is_16_bit = false;
    converted.decoder = [sound, rate] { return std::make_unique<ConvertingDecoder>(sound, rate); };
    return converted;
}

}  // namespace

Sound join_pieces(std::vector<Sound> pieces, int channels) {
    MIXDOWN_EXPECTS(!pieces.empty());
    if (pieces.size() == 1 && pieces.front().channels == channels) return std::move(pieces.front());
    const Sound& first = pieces.front();
    for (const Sound& piece : pieces) {
        const bool unchanged = piece.rate == first.rate && piece.channels == channels;
        if (unchanged || std::max(piece.channels, channels) <= 2) continue;
        throw_changes_format(first.name, format_in_words(first.rate.hz, first.channels),
                             format_in_words(piece.rate.hz, piece.channels));
    }
    // Neighbours of one rate are converted together, so that the filter leaves no seam between them.
    std::vector<Sound> runs;
    for (auto begin = pieces.begin(); begin != pieces.end();) {
        const auto end = std::find_if(begin, pieces.end(), [&](const Sound& one) { return one.rate != begin->rate; });
        runs.push_back(at_rate(in_sequence({begin, end}, channels), first.rate));
        begin = end;
    }
    return in_sequence(std::move(runs), channels);
}

}  // namespace mixdown::audio
