// The first stage of every prepared clip: the segments of its time map, end to end, and then silence.
#pragma once

#include <cmath>

#include "audio/clips/clip_pairs.h"
#include "audio/prepare/time_map.h"
#include "dsp/rate_converter.h"
#include "dsp/sound_stream.h"

namespace mixdown::audio {

/// The clock of a file that runs fast or slow. Frames on the corrected clock stand for the file's in a time map.
struct ClockDrift {
    /// The file has kUnit + `excess` frames for each kUnit.
    static constexpr std::int64_t kUnit = 1 << 25;
    std::int64_t excess = 0;

    /// A drift that comes to under half a frame over the file's `frames` is none.
    static ClockDrift of(double share, Frames frames) {
        return {std::abs(share) * static_cast<double>(frames) < 0.5 ? 0 : math::nearest(share * kUnit)};
    }
    [[nodiscard]] double ratio() const { return 1 + static_cast<double>(excess) / kUnit; }
    [[nodiscard]] Frame corrected(Frame file) const { return math::nearest(static_cast<double>(file) / ratio()); }

    bool operator==(const ClockDrift&) const = default;
};

/// It is a pure function of the frame, so it can start anywhere.
class SplicedStream final : public dsp::SoundStream {
public:
    /// `dry` and `time` must outlive it.
    SplicedStream(const ClipPairs& dry, const TimeMap& time, ClockDrift drift, Frame first);

    void read(AudioBlock to) override;

private:
    void read_file(Frame first, const AudioBlock& to) const;
    /// Writes what `to` holds of the crossfade into the segment of that number.
    void join(std::size_t segment, const AudioBlock& to) const;

    const ClipPairs& dry_;
    const TimeMap& time_;
    std::shared_ptr<const dsp::RateConverter> converter_;
    Frame position_;
};

}  // namespace mixdown::audio
