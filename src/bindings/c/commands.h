// What a request can ask for.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "bindings/c/options.h"

namespace mixdown::bindings {

/// What outlasts a command that fails.
struct JobCall {
    jobs::Interface front_end = jobs::Interface::javascript;
    jobs::Request request;
    std::vector<Fault> warnings;
    std::function<void(std::span<const float> samples, int channels, SampleRate rate, Frame first)> take_block;

    [[nodiscard]] Json describe(const std::vector<Fault>& faults) const;
};

/// Gives the answer's "result". Throws what the facade throws.
Json run_command(const Json& request, const void* const* sounds, JobCall& call, std::vector<float>& samples);

}  // namespace mixdown::bindings
