#include "jobs/deliver/scene_metadata.h"

#include <fmt/format.h>

#include "base/text.h"
#include "jobs/load/job.h"
#include "report/ruler.h"

namespace mixdown::jobs {

Fault fault_at(scene::SceneSpot spot, const std::string& message, Severity severity) {
    spot.message += message;
    spot.severity = severity;
    return spot;
}

audio::Metadata metadata_of(const scene::Score& score, FrameRange range) {
    const scene::DeliverySettings& delivery = score.delivery;
    audio::Metadata metadata{.tags = delivery.tags};
    try {
        if (!delivery.cover.empty()) metadata.cover = audio::CoverArt::read(delivery.cover);
    } catch (const InputError& error) {
        throw SceneError({fault_at(delivery.cover_spot, error.what(), Severity::error)});
    }
    const std::vector<scene::ChapterStart>& starts = delivery.chapters;
    for (std::size_t i = 0; i < starts.size(); ++i) {
        const FrameRange held = range.within({starts[i].at, i + 1 < starts.size() ? starts[i + 1].at : kNever});
        if (!held.empty())
            metadata.chapters.push_back({{held.begin - range.begin, held.end - range.begin}, starts[i].title});
    }
    return metadata;
}

void warn_of_lost_chapters(Job& job, Frames length) {
    if (job.asks_for_range() || job.request().overrides.duration) return;
    const scene::Score& score = job.score();
    for (const scene::ChapterStart& chapter : score.delivery.chapters) {
        if (chapter.at < length) continue;
        job.add(fault_at(chapter.spot,
                         fmt::format("the chapter {} is left out: it starts at {}, and the scene ends at {}",
                                     in_quotes(chapter.title), report::clock_text(chapter.at, score.setup.rate),
                                     report::clock_text(length, score.setup.rate)),
                         Severity::warning));
    }
}

}  // namespace mixdown::jobs
