// Encodes a long sound on many cores, as chunks that overlap.
//
// The chunks lie on a fixed grid, and each has an encoder of its own, so the number of threads changes no byte.
#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "audio/output/sound_writer.h"
#include "base/function_ref.h"
#include "dsp/rate_converter.h"
#include "platform/parallel.h"

namespace mixdown::audio {

/// Its frames are at the rate that is encoded.
class SoundChunk {
public:
    FrameRange frames;    ///< With its pre-roll and its post-roll.
    Frame own_start = 0;  ///< Where the pre-roll ends.
    bool last = false;

    /// Gives the frames from its start up to `end`, in pieces of `piece` but for the last. Zeros follow its own.
    void for_each_piece(Frame end, Frames piece, FunctionRef<void(const AudioBlock&)> visit) const;

private:
    friend class ChunkEncoder;

    [[nodiscard]] FrameRange input_for(FrameRange output) const {
        return converter_ ? converter_->input_for(output) : output;
    }
    [[nodiscard]] Frame input_end() const { return first_input_ + std::ssize(input_.front()); }

    std::shared_ptr<const dsp::RateConverter> converter_;
    Frame first_input_ = 0;
    std::vector<std::vector<float>> input_;  ///< A plane for each channel, at the mix's rate.
};

class ChunkEncoder {
public:
    struct Grid {
        Frames length = 0;
        Frames pre_roll = 0;  ///< In which a new encoder comes to the state that a running one would have.
        Frames post_roll = 0;
    };

    using Packets = std::vector<std::string>;
    /// It runs on any thread.
    using Encode = std::function<Packets(const SoundChunk&)>;
    /// It is given the chunks in order, on the thread that writes.
    using Take = std::function<void(const SoundChunk&, Packets)>;

    ChunkEncoder(const SoundFileSettings& settings, Grid grid, Encode encode, Take take);

    void write(std::span<const std::byte> bytes);
    void finish();

private:
    struct Running {
        Running(SoundChunk sound, const Encode& encode, bool on_thread)
            : chunk(std::move(sound)), packets([this, encode] { return encode(chunk); }, on_thread) {}

        SoundChunk chunk;
        platform::Task<Packets> packets;
    };

    void reserve(SoundChunk& chunk) const;
    void start_next_chunk();
    void launch(SoundChunk chunk);
    void take_oldest();

    PcmFormat format_;
    std::optional<Frames> length_;
    std::size_t threads_;
    Grid grid_;
    Encode encode_;
    Take take_;
    SoundChunk filling_;
    std::deque<Running> running_;
};

}  // namespace mixdown::audio
