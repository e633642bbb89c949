// Between the public types and the layers' own.
#pragma once

#include "mixdown/scene.h"
#include "scene/load.h"

namespace mixdown::api {

/// Runs `job`, and turns its failure into an Error.
template <typename Job>
auto guarded(const Job& job) try {
    return job();
} catch (const InputError& error) {
    throw Error(Error::Cause::input, error.what());
} catch (const OutputError& error) {
    throw Error(Error::Cause::output, error.what());
}

/// `overrides` gets the Scene's own.
std::unique_ptr<scene::Score> load(const Scene& scene, scene::Overrides overrides, audio::Library& library);

std::vector<std::string> texts_of(const std::vector<scene::Fault>& faults);

}  // namespace mixdown::api
