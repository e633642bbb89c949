#include "sender_state.h"

namespace mixdown {

Sender::Sender() = default;
Sender::Sender(Sender&& other) noexcept = default;
Sender& Sender::operator=(Sender&& other) noexcept = default;
Sender::~Sender() = default;

std::int64_t Sender::write(std::span<const float> samples) {
    return state_ ? state_->stream->write(std::as_bytes(samples), audio::Encoding::f32) : 0;
}

std::int64_t Sender::write(std::span<const std::int16_t> samples) {
    return state_ ? state_->stream->write(std::as_bytes(samples), audio::Encoding::s16) : 0;
}

std::int64_t Sender::write(std::span<const std::byte> bytes) {
    return state_ ? state_->stream->write(bytes, state_->stream->request().format.pcm().encoding) : 0;
}

void Sender::finish() {
    if (state_) state_->stream->finish();
}

Sender::Status Sender::status() const {
    if (!state_) return {};
    const live::Stream& stream = *state_->stream;
    const auto [consumed, starved] = stream.counters();
    return {stream.queued(), stream.room(), consumed, starved, stream.connected()};
}

Voice Sender::voice() const { return state_ ? Voice{state_->stream->request().id} : Voice{}; }

}  // namespace mixdown
