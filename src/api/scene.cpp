#include "boundary.h"
#include "jobs/deliver/check.h"
#include "jobs/deliver/render.h"

namespace mixdown {
namespace {

std::optional<audio::Encoding> encoding_of(RenderOptions::Format format) {
    switch (format) {
        case RenderOptions::Format::s16: return audio::Encoding::s16;
        case RenderOptions::Format::s24: return audio::Encoding::s24;
        case RenderOptions::Format::f32: return audio::Encoding::f32;
        case RenderOptions::Format::automatic: break;
    }
    return std::nullopt;
}

jobs::RenderResult render_with_warnings(const Scene& scene, const jobs::RenderOutputs& outputs,
                                        std::vector<std::string>& warnings) {
    jobs::Request request = api::request_for(scene);
    request.on_fault = [&](const Fault& fault) {
        if (fault.severity == Severity::warning) warnings.push_back(fault.listed_text());
    };
    return api::guarded([&] { return jobs::render_scene(request, outputs); });
}

}  // namespace

inline namespace v1 {

Rendering render_samples(const Scene& scene) {
    std::vector<std::string> warnings;
    jobs::RenderResult result = render_with_warnings(scene, {.samples = true}, warnings);
    return {result.rate.hz, result.channels, std::move(result.samples), std::move(warnings)};
}

std::vector<std::string> render_file(const Scene& scene, const Path& output) {
    if (output.empty()) throw Error(Error::Cause::input, "the output has no name");
    std::vector<std::string> warnings;
    render_with_warnings(scene, {.mix = output}, warnings);
    return warnings;
}

std::vector<Diagnostic> check_scene(const Scene& scene) {
    return api::diagnostics_of(api::guarded([&] { return jobs::list_faults(api::request_for(scene)); }));
}

RenderResult render_scene(const Scene& scene, const RenderOptions& options) {
    std::vector<Diagnostic> found;
    jobs::Request request = api::request_for(scene);
    request.video = options.video;
    request.range = {options.from, options.to};
    request.speed.threads = std::clamp(options.threads, 0, render::kMostThreads);
    request.strict = options.strict;
    request.on_fault = [&](const Fault& fault) { found.push_back(api::diagnostic_of(fault)); };
    if (options.progress) {
        request.progress = [&](std::string_view pass, double share) {
            if (!options.progress(pass, share)) throw Cancelled();
        };
    }
    const jobs::RenderOutputs outputs{
        .mix = options.output,
        .stems = options.stems,
        .report = options.report,
        .plot = options.plot,
        .format = {.encoding = encoding_of(options.format),
                   .dither = options.dither,
                   .bitrate = options.bitrate == 0 ? std::nullopt : std::optional(options.bitrate),
                   .language = options.language},
        .stems_limited = options.stems_limited,
        .keep_sound = options.keep_sound,
        .sha256 = true,
        .samples = options.keep_samples,
        .report_json = options.keep_report};
    jobs::RenderResult made = api::guarded([&] { return jobs::render_scene(request, outputs); });
    return {made.rate.hz,
            made.channels,
            made.range.begin,
            made.range.size(),
            std::move(made.sha256),
            std::move(made.samples),
            std::move(made.report_json),
            std::move(found)};
}

}  // namespace v1
}  // namespace mixdown
