#include "audio/prepare/channel_check.h"

#include <cmath>
#include <vector>

#include "audio/clips/clip_store.h"
#include "kernels/range.h"

namespace mixdown::audio {

std::optional<int> first_sounding_channel(const Sound& sound, std::span<const int> channels) {
    constexpr float kLoudestDither = 3.0F / 32'768;
    constexpr Frames kPiece = 1024;
    if (channels.empty()) return std::nullopt;
    std::vector<Buffer<float>> buffers;
    std::vector<float*> planes;
    planes.reserve(sound.channels);
    while (std::ssize(planes) < sound.channels) planes.push_back(buffers.emplace_back(kPiece).data());
    const std::unique_ptr<Decoder> decoder = sound.decoder();
    while (const Frames frames = decoder->read(planes, kPiece)) {
        for (const int channel : channels) {
            if (!kernels::all_within(planes[channel], frames, kLoudestDither)) return channel;
        }
    }
    return std::nullopt;
}

Sides compare_sides(const mixer::Clip& clip) {
    constexpr double kDeadPower = 1e-5;
    constexpr double kCancellingCorrelation = -0.7;
    // Powers and a correlation need no more than a sample of the frames.
    constexpr Frames kStride = 7;
    const mixer::ClipFormat& format = clip.format();
    // A side with this much energy is alive even if the other is at full scale throughout.
    const double surely_alive = kDeadPower * static_cast<double>(format.frames) / kStride;

    ClipProducer producer(clip);
    StereoBuffer samples(kProducedFrames);
    double left = 0;
    double right = 0;
    double product = 0;
    for (Frame at = 0; at < format.frames; at += kProducedFrames) {
        const StereoBlock block = samples.first(producer.read(samples.block()));
        for (Frame frame = 0; frame < block.frames; frame += kStride) {
            const double one = block.left[frame];
            const double other = block.right[frame];
            left += one * one;
            right += other * other;
            product += one * other;
        }
        if (at >= format.rate.frames({10}) && std::min(left, right) > surely_alive && product > 0) return Sides::fine;
    }
    if (left == 0 && right == 0) return Sides::fine;
    if (left <= kDeadPower * right) return Sides::left_dead;
    if (right <= kDeadPower * left) return Sides::right_dead;
    return product <= kCancellingCorrelation * std::sqrt(left * right) ? Sides::cancelling : Sides::fine;
}

}  // namespace mixdown::audio
