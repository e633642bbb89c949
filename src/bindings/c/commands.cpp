#include "bindings/c/commands.h"

#include <fmt/core.h>

#include "base/text.h"
#include "bindings/c/block_relay.h"
#include "jobs/batch/goldens.h"
#include "jobs/deliver/check.h"
#include "jobs/deliver/plan.h"
#include "jobs/load/job.h"
#include "report/quoting.h"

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
    return library.decode({static_cast<const std::byte*>(memory), size}, name);
}

Json render(const jobs::RenderOutputs& outputs, JobCall& call, std::vector<float>& samples) {
    jobs::RenderResult made = jobs::render_scene(call.request, outputs);
    samples = std::move(made.samples);
    return {{"rate", made.rate.hz},           {"channels", made.layout.channels()},
            {"firstFrame", made.range.begin}, {"frames", made.range.size()},
            {"hasSamples", outputs.samples},  {"report", outputs.report_json ? Json(made.report_json) : Json()}};
}

/// A miss that is known from the start is thrown before the first block, and any other at the end.
Json render_blocks(const Json& frames, const JobCall& call) {
    constexpr Frames kMostFrames = 1 << 24;
    if (!frames.is_number_integer() || frames < 1 || frames > kMostFrames)
        throw InputError(
            fmt::format(R"("frames" takes a whole number from 1 to {}, not {})", kMostFrames, frames.dump()));
    jobs::Job job(call.request);
    if (!job.asks_for_range() && !job.misses().empty()) throw MissError(job.misses());
    const int channels = job.score().mastering.layout.channels();
    BlockRelay relay(frames.get<Frames>(), channels, [&](std::span<const float> samples, Frame first) {
        call.take_block(samples, channels, job.score().setup.rate, first);
    });
    jobs::render_job(job, {.listener = &relay});
    relay.finish();
    return nullptr;
}

Json measure(const jobs::MeasureRequest& wanted, JobCall& call) {
    const Path& file = call.request.scene.file;
    if (std::error_code absent; file.empty() || is_directory(file, absent))
        throw InputError("measure takes the path of one file");
    const jobs::Measurements measured = jobs::measure({file}, wanted, call.request.speed.threads);
    if (!measured.errors.empty()) throw InputError(measured.errors.front().message);
    for (const std::string& warning : measured.files.front().warnings) call.warnings.push_back({.message = warning});
    if (measured.files.size() > 1)
        call.warnings.push_back(
            {.message = in_quotes(text_of(file)) + " has several sound tracks, and this is the first"});
    if (call.request.strict) jobs::refuse_warnings(jobs::warnings_of(measured.files.front()));
    return report::measurement_json(measured.files.front());
}

jobs::GoldenRequest goldens_in(const Path& folder, const JobCall& call) {
    if (call.request.scene.file.empty())
        throw InputError("a golden is kept under its scene's name: give the scene as a file");
    return {folder, nullptr, [](const scene::TableRow& /*row*/, const jobs::RowEnding& ending) { ending(); }};
}

Json update_golden(const Path& folder, JobCall& call) {
    using enum jobs::GoldenUpdate::Change;
    const jobs::GoldenUpdate update = jobs::update_golden(call.request, goldens_in(folder, call));
    for (const std::string& input : update.unportable) {
        call.warnings.push_back(
            {.message = in_quotes(input) + " is not portable: this golden may fail on another machine"});
    }
    return update.change == made ? "new" : update.change == same ? "same" : "changed";
}

jobs::Commands command_named(const std::string& name) {
    using namespace jobs::command;
    for (const auto& [known, command] : {std::pair("render", kRender),
                                         {"hash", kHash},
                                         {"blocks", kHash},
                                         {"check", kCheck},
                                         {"plan", kPlan},
                                         {"measure", kMeasure},
                                         {"updateGolden", kGoldenUpdate},
                                         {"checkGolden", kGoldenCheck}}) {
        if (name == known) return command;
    }
    throw InputError("there is no command " + in_quotes(name));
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
        fault.message = jobs::respell(fault.message, front_end);
        listed.push_back(Json::parse(report::fault_as_json(fault)));
        listed.back()["text"] = fault.text();
    }
    return listed;
}

Json run_command(const Json& request, const void* const* sounds, JobCall& call, std::vector<float>& samples) {
    if (request.value("language", "") == "python") call.front_end = jobs::Interface::python;
    const jobs::Commands command = command_named(request.at("command"));
    jobs::Options options = read_options(request.at("options"), command, call.front_end);
    options.request.progress = std::move(call.request.progress);
    call.request = std::move(options.request);
    if (request.contains("file")) {
        const std::string file = request["file"];
        if (file.empty() || file.find('\0') != std::string::npos)
            throw InputError(in_quotes(file) + " is no scene's path");
        call.request.scene.file = path_of(file);
    } else {
        call.request.scene.json = request.at("json");
    }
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

    using namespace jobs::command;
    if (command == kRender) return render(options.outputs, call, samples);
    if (request.at("command") == "blocks") return render_blocks(request.at("frames"), call);
    if (command == kHash) return jobs::render_scene(call.request, {.sha256 = true}).sha256;
    if (command == kCheck) return call.describe(jobs::list_faults(call.request));
    if (command == kPlan) return jobs::plan_scene(call.request, options.outputs.captions);
    if (command == kMeasure) return measure(options.measure, call);
    if (command == kGoldenUpdate) return update_golden(options.goldens, call);
    return jobs::check_golden(call.request, goldens_in(options.goldens, call)).differences;
}

}  // namespace mixdown::bindings
