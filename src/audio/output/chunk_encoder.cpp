#include "audio/output/chunk_encoder.h"

#include <algorithm>

namespace mixdown::audio {
namespace {

/// Each holds its chunk's samples.
constexpr int kMostEncoders = 8;

}  // namespace

void SoundChunk::for_each_piece(Frame end, Frames piece, FunctionRef<void(const AudioBlock&)> visit) const {
    const int channels = static_cast<int>(input_.size());
    AudioBuffer buffer(channels, piece);
    Buffer<float> window(2 * input_for({0, piece}).size());
    mixdown::for_each_piece({frames.begin, end}, piece, [&](FrameRange output) {
        const AudioBlock block = buffer.first(output.size());
        const FrameRange needed = input_for(output);
        const FrameRange held = needed.within({first_input_, input_end()});
        for (int channel = 0; channel < channels; ++channel) {
            float* const to = converter_ ? window.data() : block.planes[channel];
            std::fill_n(to, needed.size(), 0.0F);
            if (!held.empty())
                std::copy_n(&input_[channel][held.begin - first_input_], held.size(), to + (held.begin - needed.begin));
            if (converter_) converter_->convert({to, nullptr, block.planes[channel]}, output);
        }
        visit(block);
    });
}

ChunkEncoder::ChunkEncoder(const SoundFileSettings& settings, Grid grid, Encode encode, Take take)
    : format_(settings.format),
      length_(settings.frames),
      threads_(std::clamp(settings.threads, 1, kMostEncoders)),
      grid_(grid),
      encode_(std::move(encode)),
      take_(std::move(take)) {
    filling_.frames = {0, grid.length + grid.post_roll};
    if (settings.encoded_rate() != settings.rate)
        filling_.converter_ = dsp::RateConverter::between(settings.rate, settings.encoded_rate());
    reserve(filling_);
}

void ChunkEncoder::reserve(SoundChunk& chunk) const {
    const Frame end = std::min(chunk.input_for(chunk.frames).end, length_.value_or(kNever));
    chunk.input_.resize(format_.channels);
    for (std::vector<float>& plane : chunk.input_) plane.reserve(end - chunk.first_input_ + kOverrun);
}

void ChunkEncoder::write(std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        // A full chunk waits for more, which shows that it is not the last.
        if (filling_.input_end() == filling_.input_for(filling_.frames).end) start_next_chunk();
        const Frames frames = std::min(std::ssize(bytes) / format_.frame_bytes(),
                                       filling_.input_for(filling_.frames).end - filling_.input_end());
        const std::size_t had = filling_.input_.front().size();
        AudioBlock block;
        for (std::vector<float>& plane : filling_.input_) {
            plane.resize(had + frames + kOverrun);
            block.planes[block.channels++] = &plane[had];
        }
        decode_pcm(bytes.first(format_.bytes(frames)), format_, block.used());
        for (std::vector<float>& plane : filling_.input_) plane.resize(had + frames);
        bytes = bytes.subspan(format_.bytes(frames));
    }
}

void ChunkEncoder::start_next_chunk() {
    SoundChunk next;
    next.own_start = filling_.own_start + grid_.length;
    next.frames = {next.own_start - grid_.pre_roll, next.own_start + grid_.length + grid_.post_roll};
    next.converter_ = filling_.converter_;
    next.first_input_ = next.input_for(next.frames).begin;
    reserve(next);
    for (int channel = 0; channel < format_.channels; ++channel) {
        const std::vector<float>& plane = filling_.input_[channel];
        next.input_[channel].assign(plane.begin() + (next.first_input_ - filling_.first_input_), plane.end());
    }
    launch(std::exchange(filling_, std::move(next)));
}

void ChunkEncoder::launch(SoundChunk chunk) {
    if (running_.size() == threads_) take_oldest();
    const bool on_thread = threads_ > 1 && !chunk.last;
    running_.emplace_back(std::move(chunk), encode_, on_thread);
}

void ChunkEncoder::take_oldest() {
    take_(running_.front().chunk, running_.front().packets.take());
    running_.pop_front();
}

void ChunkEncoder::finish() {
    filling_.last = true;
    filling_.frames.end =
        filling_.converter_ ? filling_.converter_->length(filling_.input_end()) : filling_.input_end();
    launch(std::move(filling_));
    running_.back().packets.finish();
    while (!running_.empty()) take_oldest();
}

}  // namespace mixdown::audio
