#include "boundary.h"

#include <fmt/format.h>

#include <array>

namespace mixdown::api {
namespace {

/// Gives the table's reader each field that is not at its default.
class FieldReader {
public:
    FieldReader(jobs::Commands command, const Scene& scene) : reader_(command, jobs::Interface::cpp), scene_(scene) {
        if (scene.seed) give("seed", std::to_string(*scene.seed));
        give("duration", scene.duration);
        give("channels", scene.channels);
        if (scene.loudness) give("loudness", fmt::format("{}", *scene.loudness));
        for (const auto& [name, value] : scene.vars) give("vars", std::string(name).append("=").append(value));
        for (const Path& folder : scene.media) give("media", text_of(folder));
        if (scene.file.empty()) give_path("folder", scene.folder);
    }

    void give(std::string_view name, std::optional<std::string> text) {
        if (text) reader_.give(reader_.find(name), std::move(*text));
    }
    void give_path(std::string_view name, const Path& path) {
        if (!path.empty()) give(name, text_of(path));
    }
    void give_flag(std::string_view name, bool flag) { give(name, flag ? "true" : "false"); }
    void give_whole(std::string_view name, int whole) {
        if (whole != 0) give(name, std::to_string(whole));
    }

    jobs::Options finish() && {
        jobs::Options options = std::move(reader_).finish();
        options.request.scene.file = scene_.file;
        options.request.scene.json = scene_.json;
        return options;
    }

private:
    jobs::OptionReader reader_;
    const Scene& scene_;
};

}  // namespace

Diagnostic diagnostic_of(const Fault& fault) {
    using enum Diagnostic::Level;
    return {std::array{error, miss, warning, note}[static_cast<std::size_t>(fault.severity)], fault.file, fault.line,
            fault.pointer, jobs::respell(fault.message, jobs::Interface::cpp)};
}

std::vector<Diagnostic> diagnostics_of(const std::vector<Fault>& faults) {
    std::vector<Diagnostic> diagnostics;
    diagnostics.reserve(faults.size());
    for (const Fault& fault : faults) diagnostics.push_back(diagnostic_of(fault));
    return diagnostics;
}

void throw_public_error() {
    const Failure failure = Failure::current();
    const std::string message = jobs::respell(failure.message, jobs::Interface::cpp);
    if (failure.kind == Failure::Kind::miss) throw MissedExpectations(message, diagnostics_of(failure.faults));
    if (failure.kind == Failure::Kind::scene) throw InvalidScene(message, diagnostics_of(failure.faults));
    throw Error(failure.kind == Failure::Kind::input ? Error::Cause::input : Error::Cause::output, message);
}

jobs::Options options_for(const Scene& scene, const RenderOptions& options) {
    FieldReader fields(jobs::command::kRender, scene);
    fields.give("from", options.from);
    fields.give("to", options.to);
    fields.give_path("output", options.output);
    for (const Path& output : options.more_outputs) fields.give("output", text_of(output));
    fields.give_path("stems", options.stems);
    fields.give_path("report", options.report);
    fields.give_path("plot", options.plot);
    fields.give_path("depfile", options.depfile);
    fields.give_path("captions", options.captions);
    fields.give_path("video", options.video);
    if (options.format != RenderOptions::Format::automatic)
        fields.give("format", std::array{"", "s16", "s24", "f32"}.at(static_cast<std::size_t>(options.format)));
    if (!options.language.empty()) fields.give("language", options.language);
    for (const std::string& bus : options.solo) fields.give("solo", bus);
    for (const std::string& bus : options.mute) fields.give("mute", bus);
    fields.give_flag("dither", options.dither);
    fields.give_flag("raw", options.raw);
    fields.give_flag("stems_limited", options.stems_limited);
    fields.give_flag("keep_sound", options.keep_sound);
    fields.give_flag("keep_samples", options.keep_samples);
    fields.give_flag("strict", options.strict);
    fields.give_whole("bitrate", options.bitrate);
    fields.give_whole("threads", options.threads);
    fields.give_whole("block", options.block);
    jobs::Options read = std::move(fields).finish();
    read.outputs.report_json = options.keep_report;
    return read;
}

jobs::Options options_for(const Scene& scene, const PlanOptions& options) {
    FieldReader fields(jobs::command::kPlan, scene);
    fields.give_path("video", options.video);
    fields.give_path("captions", options.captions);
    fields.give_flag("strict", options.strict);
    fields.give_whole("threads", options.threads);
    return std::move(fields).finish();
}

jobs::Options options_for(const Scene& scene, const CheckOptions& options) {
    FieldReader fields(jobs::command::kCheck, scene);
    fields.give_path("video", options.video);
    fields.give_flag("strict", options.strict);
    fields.give_whole("threads", options.threads);
    return std::move(fields).finish();
}

}  // namespace mixdown::api
