// Between the public types and the layers' own.
#pragma once

#include "jobs/load/request.h"
#include "mixdown/render.h"
#include "platform/float_state.h"

namespace mixdown::api {

Diagnostic diagnostic_of(const Fault& fault);
std::vector<Diagnostic> diagnostics_of(const std::vector<Fault>& faults);
InvalidScene invalid_scene(const SceneError& error);

/// Runs `job` with our floating-point state, and turns its failure into an Error.
template <typename Job>
auto guarded(const Job& job) try {
    const platform::DefaultFloatState float_state;
    return job();
} catch (const SceneError& error) {
    throw invalid_scene(error);
} catch (const MissError& error) {
    throw MissedExpectations(error.what(), diagnostics_of(error.misses()));
} catch (const InputError& error) {
    throw Error(Error::Cause::input, error.what());
} catch (const OutputError& error) {
    throw Error(Error::Cause::output, error.what());
}

jobs::Request request_for(const Scene& scene);

}  // namespace mixdown::api
