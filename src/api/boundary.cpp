#include "boundary.h"

namespace mixdown::api {

Diagnostic diagnostic_of(const Fault& fault) {
    Diagnostic diagnostic{Diagnostic::Level::error, fault.file, fault.line, fault.pointer, fault.message};
    if (fault.severity == Severity::miss) diagnostic.level = Diagnostic::Level::miss;
    if (fault.severity == Severity::warning) diagnostic.level = Diagnostic::Level::warning;
    if (fault.severity == Severity::note) diagnostic.level = Diagnostic::Level::note;
    return diagnostic;
}

std::vector<Diagnostic> diagnostics_of(const std::vector<Fault>& faults) {
    std::vector<Diagnostic> diagnostics;
    diagnostics.reserve(faults.size());
    for (const Fault& fault : faults) diagnostics.push_back(diagnostic_of(fault));
    return diagnostics;
}

InvalidScene invalid_scene(const SceneError& error) { return {error.what(), diagnostics_of(error.faults())}; }

jobs::Request request_for(const Scene& scene) {
    return {.scene = {scene.file, scene.json, scene.folder},
            .overrides = {.seed = scene.seed, .duration = scene.duration, .vars = scene.vars}};
}

}  // namespace mixdown::api
