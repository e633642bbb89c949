#pragma once

#include "live/stream.h"
#include "mixdown/mixer.h"

namespace mixdown {

struct Sender::State {
    explicit State(std::shared_ptr<live::Stream> opened) : stream(std::move(opened)) {}
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() { stream->finish(); }

    std::shared_ptr<live::Stream> stream;
};

}  // namespace mixdown
