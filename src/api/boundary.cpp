#include "boundary.h"

namespace mixdown::api {

Diagnostic diagnostic_of(const Fault& fault) {
    Diagnostic diagnostic{Diagnostic::Level::error, fault.file, fault.line, fault.pointer, fault.message};
    if (fault.severity == Severity::warning) diagnostic.level = Diagnostic::Level::warning;
    if (fault.severity == Severity::note) diagnostic.level = Diagnostic::Level::note;
    return diagnostic;
}

InvalidScene invalid_scene(const SceneError& error) {
    std::vector<Diagnostic> errors;
    for (const Fault& fault : error.faults()) errors.push_back(diagnostic_of(fault));
    return {error.what(), std::move(errors)};
}

facade::Request request_for(const Scene& scene) {
    return {.scene = {scene.file, scene.json, scene.folder},
            .overrides = {.seed = scene.seed, .duration = scene.duration, .vars = scene.vars}};
}

}  // namespace mixdown::api
