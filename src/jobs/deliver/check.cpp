#include "jobs/deliver/check.h"

#include "jobs/deliver/expectations.h"
#include "jobs/deliver/scene_metadata.h"
#include "jobs/load/job.h"
#include "render/length.h"

namespace mixdown::jobs {

CheckResult check(Request request) {
    request.overrides.read_streams = false;
    Job job(request);
    const scene::Score& score = job.score();
    CheckResult result{.rate = score.setup.rate, .files = score.inputs.size()};

    std::vector<Fault> errors;
    try {
        const Frames length = render::length_of(score);
        if (score.streams.empty() || score.duration) result.length = length;
        if (result.length) warn_of_lost_chapters(job, length);
        metadata_of(score, {0, length});
    } catch (const SceneError& error) {
        errors = error.faults();
    }
    // Damage in a streamed file shows only when that part is read.
    for (const auto& input : score.inputs) {
        try {
            job.library().digest(*input);
        } catch (const InputError& error) {
            errors.push_back({.file = text_of(request.scene.file), .message = error.what()});
        }
        if (!input->portable) result.unportable.push_back(input->path);
    }
    job.collect_late_warnings();
    if (!errors.empty()) throw SceneError(std::move(errors));
    job.enforce_strictness();
    // A stream that is not read would seem to have no length.
    if (result.length && score.streams.empty()) {
        for (Fault& miss : missed_expectations(score, *result.length, nullptr)) job.add(std::move(miss));
    }
    if (!job.misses().empty()) throw MissError(job.misses());
    return result;
}

std::vector<Fault> list_faults(Request request) {
    std::vector<Fault> found;
    request.on_fault = [&](const Fault& fault) { found.push_back(fault); };
    try {
        check(request);
    } catch (const std::exception&) {
        const Failure failure = Failure::current();
        if (failure.kind == Failure::Kind::output) throw;
        found.insert(found.end(), failure.faults.begin(), failure.faults.end());
        if (failure.faults.empty())
            found.push_back(
                {.file = text_of(request.scene.file), .message = failure.message, .severity = Severity::error});
    }
    return found;
}

}  // namespace mixdown::jobs
