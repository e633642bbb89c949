#include "jobs/deliver/plan.h"

#include "audio/output/output_set.h"
#include "jobs/deliver/scene_metadata.h"
#include "render/length.h"
#include "report/captions.h"
#include "report/plan.h"

namespace mixdown::jobs {

std::string captions_file(Job& job, std::span<const render::Cue> cues, FrameRange range, const Path& name) {
    const std::vector<report::Caption> captions = report::captions_of(job.score(), cues, range);
    if (captions.empty() && !job.asks_for_range())
        job.warn({R"(there are no captions: give cues a "text", or clips a "transcript")"});
    return report::captions_text(
        captions, extension_of(name) == ".vtt" ? report::CaptionFormat::webvtt : report::CaptionFormat::subrip,
        job.score().setup.rate);
}

std::string plan_job(Job& job, const Path& captions) {
    job.waive_misses();
    const Frames length = render::length_of(job.score());
    warn_of_lost_chapters(job, length);
    const std::vector<render::Cue> cues = render::cues_of(job.score(), length, {0, length});
    audio::OutputSet files(job.files_read());
    if (!captions.empty()) files.add(captions).write(captions_file(job, cues, {0, length}, captions));
    job.collect_late_warnings();
    job.enforce_strictness();
    job.check_inputs_unchanged();
    files.commit();
    return report::plan_text(job.score(), length, cues);
}

std::string plan_scene(Request request, const Path& captions) {
    request.overrides.mixes = false;
    Job job(request);
    return plan_job(job, captions);
}

}  // namespace mixdown::jobs
