// Between the public types and the layers' own.
#pragma once

#include "jobs/options/option_reader.h"
#include "mixdown/render.h"
#include "platform/float_state.h"

namespace mixdown::api {

Diagnostic diagnostic_of(const Fault& fault);
std::vector<Diagnostic> diagnostics_of(const std::vector<Fault>& faults);

/// Throws the public Error for the exception that is being handled.
[[noreturn]] void throw_public_error();

/// Runs `job` with our floating-point state, and turns its failure into an Error. The caller's own exceptions pass.
template <typename Job>
auto guarded(const Job& job) try {
    const platform::DefaultFloatState float_state;
    return job();
} catch (const MissError&) {
    throw_public_error();
} catch (const InputError&) {
    throw_public_error();
} catch (const OutputError&) {
    throw_public_error();
}

/// These throw InputError.
jobs::Options options_for(const Scene& scene, const RenderOptions& options = {});
jobs::Options options_for(const Scene& scene, const CheckOptions& options);
jobs::Options options_for(const Scene& scene, const PlanOptions& options);

}  // namespace mixdown::api
