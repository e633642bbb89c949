#include "jobs/load/job.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "jobs/load/sound_files.h"
#include "platform/threads.h"
#include "report/ruler.h"

namespace mixdown::jobs {
namespace {

/// The user has never seen that scene's text, so no message points into it.
std::unique_ptr<const scene::Score> load_sounds(std::string text, const scene::Overrides& overrides,
                                                audio::ClipLibrary& library) {
    const auto unplaced = [](std::vector<Fault> faults) {
        for (Fault& fault : faults) fault = {.message = fault.message, .severity = fault.severity};
        return faults;
    };
    try {
        std::unique_ptr<scene::Score> score = scene::load_text(std::move(text), kSceneInMemory, {}, overrides, library);
        score->messages = unplaced(score->messages);
        for (const auto& input : score->inputs) {
            constexpr Seconds kUnheardLoss{0.05};
            const mixer::ClipFormat& format = input->clip()->format();
            const double lost = overrides.picture
                                    ? format.rate.seconds(format.frames).value - overrides.picture->seconds.to_double()
                                    : 0;
            if (lost > kUnheardLoss.value)
                score->messages.push_back(
                    {.message = fmt::format(
                         R"(the picture ends {:.3f} s before {} does; to cut it on purpose, write a scene with "mixdown import")",
                         lost, in_quotes(text_of(input->path))),
                     .severity = Severity::miss});
        }
        return score;
    } catch (const SceneError& error) {
        throw SceneError(unplaced(error.faults()));
    }
}

std::unique_ptr<const scene::Score> load_source(const Request& request, const std::optional<audio::VideoFacts>& video,
                                                audio::ClipLibrary& library) {
    scene::Overrides overrides = request.overrides;
    if (video) overrides.picture = {video->frame_rate, video->duration, video->contents.timecode};
    if (request.range.to) overrides.needed_until = request.range.to;
    for (const std::optional<std::string>& time : {request.range.from, request.range.to}) {
        if (time) overrides.later_times.push_back(*time);
    }
    overrides.threads = request.speed.threads > 0 ? request.speed.threads : platform::usable_cores();
    const SceneSource& source = request.scene;
    if (!source.file.empty() && !source.folder.empty())
        throw InputError(R"("folder" is for a scene in memory: a file's paths count from its own folder)");
    if (std::string text = scene_of_sounds(source, {}); !text.empty())
        return load_sounds(std::move(text), overrides, library);
    if (source.file_text)
        return scene::load_text(*source.file_text, scene::name_of_source(source.file), source.file.parent_path(),
                                overrides, library);
    return source.file.empty() ? scene::load_text(source.json, kSceneInMemory, source.folder, overrides, library)
                               : scene::load(source.file, overrides, library);
}

platform::FileStates states_of(const std::vector<Path>& paths) {
    platform::FileStates states;
    for (const Path& path : paths) {
        if (!path.empty() && path != "-") states.emplace(path, platform::status_of(path));
    }
    return states;
}

Frame frame_of(const scene::Score& score, std::string_view option, const std::string& time) {
    try {
        return score.place(time);
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", option, error.what()));
    }
}

}  // namespace

Job::Job(const Request& request)
    : request_(request),
      library_(request.library != nullptr ? *request.library : own_library_.emplace()),
      inputs_(states_of({request.scene.file, request.video})),
      video_(request.video.empty() ? std::nullopt : std::optional(audio::probe_video(request.video))),
      score_(load_source(request, video_, library_)) {
    for (const auto& input : score_->inputs) inputs_.emplace(input->path, input->status);
    inputs_.merge(states_of(files_read()));
    if (request.on_loaded) request.on_loaded(score_);
    for (const Fault& message : score_->messages) add(message);
}

FrameRange Job::range(Frames length) const {
    const auto& [from, to] = request_.range;
    const auto text = [&](Frame frame) { return report::clock_text(frame, score_->setup.rate); };
    const FrameRange asked{from ? frame_of(*score_, "--from", *from) : 0, to ? frame_of(*score_, "--to", *to) : kNever};
    if (asked.begin > length) {
        throw InputError(
            fmt::format("--from, at {}, lies past the scene's end at {}", text(asked.begin), text(length)));
    }
    if (asked.end < asked.begin) {
        throw InputError(fmt::format("--to, at {}, lies before --from, at {}", text(asked.end), text(asked.begin)));
    }
    return asked.within({0, length});
}

std::vector<Path> Job::files_read() const {
    std::vector<Path> files;
    if (!request_.scene.file.empty()) files.push_back(request_.scene.file);
    for (const scene::SourceFile& source : score_->sources) files.push_back(source.path);
    for (const auto& input : score_->inputs) files.push_back(input->path);
    for (const scene::StreamInfo& stream : score_->streams) files.push_back(stream.path.empty() ? "-" : stream.path);
    if (!score_->delivery.cover.empty()) files.push_back(score_->delivery.cover);
    if (const std::optional<audio::VideoFacts>& picture = video()) files.push_back(picture->path);
    return files;
}

void Job::waive_misses() {
    waives_misses_ = true;
    for (Fault& miss : std::exchange(misses_, {})) add(std::move(miss));
}

void Job::add(Fault fault) {
    if (fault.severity == Severity::miss) {
        if (!waives_misses_) return misses_.push_back(std::move(fault));
        fault.severity = Severity::warning;
    }
    if (request_.on_fault) request_.on_fault(fault);
    faults_.push_back(std::move(fault));
}

void Job::add(const std::vector<std::string>& messages, Severity severity) {
    const std::string file = request_.scene.file == "-" ? "" : text_of(request_.scene.file);
    for (const std::string& message : messages) {
        add({.file = file, .message = message, .severity = severity, .about_the_mix = true});
    }
}

void Job::add(const render::MixOutcome& outcome) {
    warn(outcome.warnings);
    for (const Fault& miss : outcome.misses) add(miss);
}

void Job::check_inputs_unchanged() const {
    for (const auto& [path, status] : inputs_) {
        if (!status || status->kind != platform::FileStatus::Kind::regular || platform::status_of(path) == status)
            continue;
        throw InputError(in_quotes(text_of(path)) + " changed during the render, so the mix may not match it");
    }
}

void Job::warn(const std::vector<std::string>& warnings) { add(warnings, Severity::warning); }

void Job::note(const std::string& note) { add({note}, Severity::note); }

void Job::collect_late_warnings() {
    for (const auto& [analysis, warning] : score_->levelled) {
        const audio::SpeechMap* map = analysis->speech_if_known();
        if (map != nullptr && map->dead) add(warning);
    }
    // A shared library also has the files of other jobs.
    warn(own_library_ ? library_.late_warnings() : audio::ClipLibrary::late_warnings(score_->inputs));
}

void Job::enforce_strictness() const {
    if (request_.strict) refuse_warnings(faults_);
}

void refuse_warnings(const std::vector<Fault>& faults) {
    const auto warnings = std::ranges::count(faults, Severity::warning, &Fault::severity);
    if (warnings > 0) throw InputError(counted(warnings, "warning") + " with --strict");
}

}  // namespace mixdown::jobs
