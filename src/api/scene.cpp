#include "boundary.h"
#include "jobs/deliver/check.h"
#include "jobs/deliver/plan.h"
#include "jobs/deliver/render.h"

namespace mixdown {
namespace {

jobs::RenderResult render_with_warnings(const Scene& scene, const RenderOptions& options,
                                        std::vector<std::string>& warnings) {
    return api::guarded([&] {
        jobs::Options read = api::options_for(scene, options);
        read.request.on_fault = [&](const Fault& fault) {
            if (fault.severity == Severity::warning)
                warnings.push_back(jobs::respell(fault.listed_text(), jobs::Interface::cpp));
        };
        return jobs::render_scene(read.request, read.outputs);
    });
}

}  // namespace

inline namespace v1 {

Rendering render_samples(const Scene& scene) {
    std::vector<std::string> warnings;
    jobs::RenderResult result = render_with_warnings(scene, {.keep_samples = true}, warnings);
    return {result.rate.hz, result.layout.channels(), std::move(result.samples), std::move(warnings)};
}

std::vector<std::string> render_file(const Scene& scene, const Path& output) {
    if (output.empty()) throw Error(Error::Cause::input, "the output has no name");
    std::vector<std::string> warnings;
    render_with_warnings(scene, {.output = output}, warnings);
    return warnings;
}

std::vector<Diagnostic> check_scene(const Scene& scene, const CheckOptions& options) {
    return api::diagnostics_of(
        api::guarded([&] { return jobs::list_faults(api::options_for(scene, options).request); }));
}

Plan plan_scene(const Scene& scene, const PlanOptions& options) {
    Plan plan;
    plan.json = api::guarded([&] {
        jobs::Options read = api::options_for(scene, options);
        read.request.on_fault = [&](const Fault& fault) { plan.diagnostics.push_back(api::diagnostic_of(fault)); };
        return jobs::plan_scene(read.request, read.outputs.captions);
    });
    return plan;
}

RenderResult render_scene(const Scene& scene, const RenderOptions& options) {
    std::vector<Diagnostic> found;
    jobs::Options read = api::guarded([&] { return api::options_for(scene, options); });
    read.outputs.sha256 = true;
    jobs::Request& request = read.request;
    request.on_fault = [&](const Fault& fault) { found.push_back(api::diagnostic_of(fault)); };
    if (options.progress) {
        request.progress = [&](std::string_view pass, double share) {
            if (!options.progress(pass, share)) throw Cancelled();
        };
    }
    jobs::RenderResult made = api::guarded([&] { return jobs::render_scene(request, read.outputs); });
    return {made.rate.hz,
            made.layout.channels(),
            made.range.begin,
            made.range.size(),
            std::move(made.sha256),
            std::move(made.samples),
            std::move(made.report_json),
            std::move(found)};
}

}  // namespace v1
}  // namespace mixdown
