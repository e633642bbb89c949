// The second stage: a pure function from a tile's voice spans to each bus's input.
#pragma once

#include <array>

#include "kernels/mix.h"
#include "mixer/round_panner.h"
#include "mixer/span_reader.h"

namespace mixdown::mixer {

/// It holds working memory only, so each thread has its own, and tiles may come in any order.
class VoiceStage {
public:
    explicit VoiceStage(const Setup& setup);

    /// What the tile reads of streamed clips must be pinned.
    void run(Tile& tile) noexcept;

private:
    /// Frames of a span with steady gains, waiting to share a pass over the bus with their neighbours in start order.
    struct Batched {
        const VoiceSpan* span;
        FrameRange frames;
        std::optional<kernels::Samples> in_place;  ///< From frames.begin, if they need not be made.
    };
    static constexpr std::size_t kBatch = kernels::kMostMixInputs;
    /// Samples that have to be made are made this many at a time, so that a whole batch's stay in the nearest cache.
    static constexpr Frames kBatchPiece = 512;
    /// Tones are mono, so more of their frames fit. With the part of a cell before them, these are 32 cells at most.
    static constexpr Frames kTonePiece = 960;

    void run_bus(Tile& tile, BusId bus);
    void add_steady(Tile& tile, BusId bus, const VoiceSpan& span, FrameRange frames);
    void batch(Tile& tile, BusId bus, const Batched& batched);
    void flush(Tile& tile, BusId bus);
    void mix_batch(StereoBlock block, FrameRange frames, kernels::Onto onto);
    void run_sends(Tile& tile);
    /// With a `send`, it has that gain too.
    void add_alone(Tile& tile, BusId bus, const VoiceSpan& span, FrameRange frames, const dsp::Ramp* send = nullptr);
    void add_pair(Tile& tile, BusId bus, const VoiceSpan& span, int pair, FrameRange frames, const dsp::Ramp* send);
    void add_round(Tile& tile, BusId bus, const VoiceSpan& span, FrameRange part, kernels::Samples samples);
    /// A copy of the samples of `part` that may be changed. For mono it has one channel.
    static AudioBlock unpacked(kernels::Samples samples, FrameRange part, StereoBuffer& room);
    void add_moving(const Tile& tile, const VoiceSpan& span, FrameRange part, const kernels::MixInput& input,
                    StereoBlock block);
    const float* trace_level(const Tile& tile, const GainProduct& level, FrameRange part);
    void run_integer(Tile& tile, FrameRange part);

    Arithmetic arithmetic_;
    SpanReader reader_;
    RoundPanner panner_;
    std::array<Batched, kBatch> batch_{};
    std::size_t batched_ = 0;
    std::array<StereoBuffer, kBatch> rooms_;
    Buffer<float> level_;
    dsp::Ramp traced_ramp_;  ///< What the first traced_frames_ of level_ hold, with frames counted from there.
    Frames traced_frames_ = 0;
    StereoBuffer sides_;
    std::array<Buffer<double>, 2> bus_sums_;
    std::array<Buffer<double>, 2> master_sums_;
};

}  // namespace mixdown::mixer
