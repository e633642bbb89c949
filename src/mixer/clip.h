// Recorded sound, as the mixer sees it.
#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "base/buffer.h"
#include "base/function_ref.h"
#include "kernels/samples.h"

namespace mixdown::mixer {

struct ClipFormat {
    SampleRate rate;
    int channels = 1;  ///< 1 or 2.
    Frames frames = 0;

    /// The stretch over which a level is measured.
    [[nodiscard]] Frames level_window() const { return rate.milliseconds(10); }
};

/// A stretch of a clip that lies in one piece of memory.
struct SampleRun {
    FrameRange frames;
    kernels::Samples samples;  ///< Starting at frames.begin.
};

/// Immutable, finite and bounded samples. Any thread may call any function.
class Clip : public std::enable_shared_from_this<Clip> {
public:
    explicit Clip(ClipFormat format) : format_(format) {}
    Clip(const Clip&) = delete;
    Clip& operator=(const Clip&) = delete;
    virtual ~Clip() = default;

    [[nodiscard]] const ClipFormat& format() const { return format_; }

    /// The run that holds `frame`, which lies in the clip and, if the clip is streamed, is pinned. Never blocks.
    [[nodiscard]] virtual SampleRun run_at(Frame frame) const noexcept = 0;

    /// For a clip that is made from another: where a frame, or a loop, lies in the file.
    [[nodiscard]] virtual Frame file_frame(Frame frame) const { return frame; }
    [[nodiscard]] virtual FrameRange file_loop(FrameRange loop) const { return loop; }

    /// From here on it holds only what effects have added to the end of its sound.
    [[nodiscard]] virtual Frame tail_start() const { return format_.frames; }

    /// Reads all of it, unless that has been done. It may wait, allocate and throw.
    void measure_levels() const;
    [[nodiscard]] bool has_levels() const noexcept { return measured_; }
    /// After measure_levels(): the mean square of each level_window().
    [[nodiscard]] std::span<const float> levels() const noexcept { return levels_; }

    /// A streamed clip is only partly in memory. The driver pins what a tile reads before the voice stage runs.
    [[nodiscard]] virtual bool streamed() const noexcept { return false; }
    /// Reads the file if need be, and throws InputError, with nothing pinned, if that fails.
    virtual void pin(FrameRange /*frames*/) const {}
    /// Pins all of `frames` if they are in memory, else none. Like unpin(), it never locks, allocates or reads.
    [[nodiscard]] virtual bool try_pin(FrameRange /*frames*/) const noexcept { return true; }
    virtual void unpin(FrameRange /*frames*/) const noexcept {}

private:
    ClipFormat format_;
    mutable std::mutex measuring_;
    mutable std::vector<float> levels_;
    mutable std::atomic<bool> measured_ = false;
};

/// A clip that is all in memory, as floats.
class FloatClip final : public Clip {
public:
    /// `right` is empty for mono.
    FloatClip(SampleRate rate, Buffer<float> left, Buffer<float> right = {})
        : Clip({rate, right.size() > 0 ? 2 : 1, left.size()}), left_(std::move(left)), right_(std::move(right)) {}

    [[nodiscard]] SampleRun run_at(Frame /*frame*/) const noexcept override {
        const auto layout =
            format().channels == 2 ? kernels::SampleLayout::f32_stereo : kernels::SampleLayout::f32_mono;
        return {{0, format().frames}, {layout, left_.data(), right_.data()}};
    }

private:
    Buffer<float> left_;
    Buffer<float> right_;
};

/// Copies `frames`, which lie in the clip and are pinned, to planar floats; mono fills `left` alone.
/// It may write up to kOverrun values too many.
inline void read(const Clip& clip, FrameRange frames, float* left, float* right) noexcept {
    for (Frame at = frames.begin; at < frames.end;) {
        const SampleRun run = clip.run_at(at);
        const Frames count = std::min(run.frames.end, frames.end) - at;
        const Frames done = at - frames.begin;
        kernels::unpack(run.samples.from(at - run.frames.begin), left + done,
                        run.samples.stereo() ? right + done : nullptr, count);
        at += count;
    }
}

/// Visits the mean square of each level_window() of `frames`, for as long as `visit` returns true.
void for_each_window_power(const Clip& clip, FrameRange frames, FunctionRef<bool(float)> visit);

}  // namespace mixdown::mixer
