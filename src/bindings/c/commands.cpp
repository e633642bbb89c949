#include "bindings/c/commands.h"

#include <fmt/core.h>

#include "base/text.h"
#include "jobs/batch/goldens.h"
#include "jobs/deliver/check.h"
#include "jobs/deliver/file_names.h"
#include "jobs/load/job.h"

namespace mixdown::bindings {
namespace {

/// `listed` has a "name" and a "size" in bytes, and for samples also "channels" and "rate".
std::shared_ptr<const audio::Input> open_in_memory(const Json& listed, const void* memory,
                                                   audio::ClipLibrary& library) {
    const std::string name = listed.at("name");
    const std::size_t size = listed.at("size");
    if (size == 0) throw InputError(fmt::format("the sound {} is empty", in_quotes(name)));
    if (listed.contains("rate")) {
        return library.adopt({static_cast<const float*>(memory), size / sizeof(float)}, listed.at("channels"),
                             SampleRate{listed.at("rate")}, name);
    }
    auto input = library.decode({static_cast<const std::byte*>(memory), size}, name);
    // It would be folded down to stereo, even for a surround mix.
    if (input->file_channels > 2)
        throw InputError(fmt::format("the sound {} has more than two channels: give it as a file", in_quotes(name)));
    return input;
}

Json render(JobOptions& options, JobCall& call, std::vector<float>& samples) {
    call.request.video = options.path("video");
    call.request.range = read_range(options);
    const jobs::RenderOutputs outputs = read_outputs(options);
    options.refuse_the_rest();
    jobs::check_output_name(call.request, outputs);
    jobs::RenderResult made = jobs::render_scene(call.request, outputs);
    samples = std::move(made.samples);
    return {{"rate", made.rate.hz},           {"channels", made.channels},
            {"firstFrame", made.range.begin}, {"frames", made.range.size()},
            {"hasSamples", outputs.samples},  {"report", outputs.report_json ? Json(made.report_json) : Json()}};
}

Json hash(JobOptions& options, JobCall& call) {
    call.request.video = options.path("video");
    call.request.range = read_range(options);
    options.refuse_the_rest();
    return jobs::render_scene(call.request, {.sha256 = true}).sha256;
}

Json check(JobOptions& options, JobCall& call) {
    call.request.video = options.path("video");
    options.refuse_the_rest();
    const std::vector<Fault> faults = jobs::list_faults(call.request);
    return call.describe(faults);
}

jobs::GoldenRequest read_goldens(JobOptions& options, const JobCall& call) {
    const Path folder = options.path("goldens");
    options.refuse_the_rest();
    if (call.request.scene.file.empty())
        throw InputError("a golden is kept under its scene's name: give the scene as a file");
    return {folder.empty() ? "golden" : folder, nullptr,
            [](const scene::TableRow& /*row*/, const jobs::RowEnding& ending) { ending(); }};
}

Json update_golden(JobOptions& options, JobCall& call) {
    using enum jobs::GoldenUpdate::Change;
    const jobs::GoldenUpdate update = jobs::update_golden(call.request, read_goldens(options, call));
    for (const std::string& input : update.unportable) {
        call.warnings.push_back(
            {.message = in_quotes(input) + " is not portable: this golden may fail on another machine"});
    }
    return update.change == made ? "new" : update.change == same ? "same" : "changed";
}

}  // namespace

Json JobCall::describe(const std::vector<Fault>& faults) const {
    Json listed = Json::array();
    for (Fault fault : faults) {
        // The caller has never seen the text of a scene in memory.
        if (request.scene.file.empty() && fault.file == jobs::kSceneInMemory) {
            fault.file.clear();
            fault.line = 0;
        }
        listed.push_back({{"severity", name_of(fault.severity)},
                          {"file", fault.file.empty() ? Json() : Json(fault.file)},
                          {"line", fault.line > 0 ? Json(fault.line) : Json()},
                          {"pointer", fault.pointer},
                          {"message", fault.message},
                          {"text", fault.text()}});
    }
    return listed;
}

Json run_command(const Json& request, const void* const* sounds, JobCall& call, std::vector<float>& samples) {
    if (request.contains("file")) {
        call.request.scene.file = JobOptions(request).path("file");
    } else {
        call.request.scene.json = request.at("json");
    }
    JobOptions options(request.at("options"));
    read_scene_options(options, call.request);
    call.request.on_fault = [&](const Fault& fault) {
        if (fault.severity == Severity::warning) call.warnings.push_back(fault);
    };

    audio::ClipLibrary library;
    for (const Json& listed : request.at("sounds")) {
        const std::shared_ptr<const audio::Input> input = open_in_memory(listed, *sounds++, library);
        for (const std::string& warning : input->warnings) call.warnings.push_back({.message = warning});
        call.request.overrides.inputs[listed.at("name")] = input;
    }
    if (call.request.strict) jobs::refuse_warnings(call.warnings);

    const std::string command = request.at("command");
    if (command == "render") return render(options, call, samples);
    if (command == "hash") return hash(options, call);
    if (command == "check") return check(options, call);
    if (command == "updateGolden") return update_golden(options, call);
    if (command == "checkGolden") return jobs::check_golden(call.request, read_goldens(options, call)).differences;
    throw InputError("there is no command " + in_quotes(command));
}

}  // namespace mixdown::bindings
