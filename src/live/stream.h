// Raw PCM that is played as it comes.
#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <span>

#include "live/stream_ring.h"
#include "scene/compile/load.h"

namespace mixdown::live {

class Stream {
public:
    /// With `saved`, all that its voice is given also goes through tap().
    Stream(scene::StreamRequest request, bool saved);

    // For the producer, one thread at a time.

    /// Returns how many frames were taken. A trailing part of a frame never is.
    Frames write(std::span<const std::byte> bytes, audio::Encoding encoding);
    /// It has to fit, unless the stream drops its oldest frames.
    void write(StereoBlock block);
    /// How many frames it takes now, dropping or not.
    [[nodiscard]] Frames acceptable() const;
    /// Nothing more will be written: the voice ends once it has played what is queued.
    void finish() { finished_ = true; }

    // For any thread.

    [[nodiscard]] const scene::StreamRequest& request() const { return request_; }
    /// Those that play: 1 or 2.
    [[nodiscard]] int channels() const { return std::min(request_.format.channels, 2); }
    /// False once its voice has ended, or has no more chance to start.
    [[nodiscard]] bool connected() const { return connected_; }
    void disconnect() { connected_ = false; }
    [[nodiscard]] Frames queued() const { return ring_.queued(); }
    /// How many frames write() would take without dropping any.
    [[nodiscard]] Frames room() const { return connected_ && !finished_ ? ring_.capacity() - queued() : 0; }
    [[nodiscard]] audio::StreamCounters counters() const { return {consumed_, starved_}; }
    [[nodiscard]] Tap* tap() { return tap_ ? &*tap_ : nullptr; }
    /// How many zeros must follow what went through tap(), for a replay to cut and fade the voice just as it was.
    [[nodiscard]] Frames padding() const { return padding_; }

    // For the callback. These count frames of the mixer's rate, from the voice's start.

    void begin(const mixer::Start& start);
    /// Makes the frames before `end`, or before run_out() if that is sooner. The last kLongestTile stay at hand.
    void make(Frame end);
    /// Where its voice must be ended; kNever until that is known.
    [[nodiscard]] Frame run_out() const { return run_out_; }
    void note_ran_out() { padding_ = 0; }
    [[nodiscard]] mixer::SampleRun run_at(Frame frame);

private:
    dsp::StreamConditioner::Supply pull(StereoBlock block);
    void plan_end(Frame last);
    [[nodiscard]] StereoBlock rest_of_page(Frame frame);

    scene::StreamRequest request_;
    StreamRing ring_;
    StereoBuffer decoded_;
    std::atomic<bool> finished_ = false;
    std::atomic<bool> connected_ = true;
    std::atomic<Frames> consumed_ = 0;
    std::atomic<Frames> starved_ = 0;
    std::atomic<Frames> padding_ = 1;
    std::optional<Tap> tap_;

    dsp::StreamConditioner conditioner_;
    StereoBuffer pages_;  ///< Two, of kLongestTile each.
    Frames cut_;
    Frames fade_out_ = 0;
    Frames length_ = kNever;
    Frames made_ = 0;
    Frame run_out_ = kNever;
};

/// A stream as the mixer sees it. It has no end, and holds only the frames of the tile being mixed.
class StreamClip final : public mixer::Clip {
public:
    explicit StreamClip(std::shared_ptr<Stream> stream)
        : Clip({stream->request().mixer_rate, stream->channels(), kNever}), stream_(std::move(stream)) {}

    [[nodiscard]] Stream& stream() const { return *stream_; }
    [[nodiscard]] mixer::SampleRun run_at(Frame frame) const noexcept override { return stream_->run_at(frame); }

private:
    std::shared_ptr<Stream> stream_;
};

}  // namespace mixdown::live
