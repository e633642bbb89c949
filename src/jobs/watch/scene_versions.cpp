#include "jobs/watch/scene_versions.h"

#include <algorithm>
#include <set>

#include "scene/score/prepared_uses.h"

namespace mixdown::jobs {
namespace {

/// Roomier than a single render's, since here what is decoded is soon wanted again.
constexpr audio::ClipLibrary::Budget kWatchBudget{.held = 192 << 20, .prepared = 128 << 20, .cache = 192 << 20};
constexpr std::int64_t kLeastDroppedBytes = 32 << 20;
/// A clip that is made only in part also holds the state of its effects, which can be megabytes.
constexpr std::size_t kMostUnfinishedClips = 128;

Request sharing(Request request, audio::ClipLibrary& library) {
    request.library = &library;
    return request;
}

std::vector<audio::PreparedSound::Lease> lease_prepared_clips(const scene::Score& score) {
    std::set<const audio::PreparedSound*> kept;
    std::size_t unfinished = 0;
    score.for_each_action([&](const mixer::Action& action, std::int64_t /*times*/) {
        const auto* start = std::get_if<mixer::Start>(&action);
        scene::for_each_prepared(action, [&](const mixer::ClipView& view, const audio::PreparedSound& clip) {
            const bool whole =
                start != nullptr && start->length >= view.frames() && view.cut().part.end >= clip.frames();
            if (whole || (!kept.contains(&clip) && ++unfinished <= kMostUnfinishedClips)) kept.insert(&clip);
        });
    });
    std::vector<audio::PreparedSound::Lease> leases;
    leases.reserve(kept.size());
    for (const audio::PreparedSound* clip : kept) leases.push_back(clip->lease());
    return leases;
}

/// About what the library spends on it, in memory or in a temporary file.
std::int64_t decoded_bytes(const audio::Input& input) {
    constexpr std::int64_t kBookkeeping = 4096;
    const mixer::ClipFormat& format = input.clip()->format();
    return kBookkeeping + format.frames * input.file_channels * std::int64_t{sizeof(float)};
}

}  // namespace

SceneVersion::SceneVersion(Request request, std::shared_ptr<audio::ClipLibrary> library)
    : library_(std::move(library)),
      request_(sharing(std::move(request), *library_)),
      job_(request_),
      leases_(lease_prepared_clips(job_.score())) {}

std::shared_ptr<SceneVersion> SceneVersions::load(const Request& request) {
    // A library never gives back what it has spent on a file. So once most of that is waste, a new one takes over.
    std::int64_t used_bytes = 0;
    if (last_) {
        for (const auto& input : last_->job().score().inputs) used_bytes += decoded_bytes(*input);
    }
    if (!library_ || dropped_bytes_ > std::max(4 * used_bytes, kLeastDroppedBytes)) {
        last_.reset();
        library_ = std::make_shared<audio::ClipLibrary>(kWatchBudget);
        dropped_bytes_ = 0;
    }
    auto next = std::make_shared<SceneVersion>(request, library_);
    if (last_) count_what_is_dropped(last_->job().score(), next->job().score());
    return last_ = next;
}

void SceneVersions::count_what_is_dropped(const scene::Score& former, const scene::Score& next) {
    const std::set kept(next.inputs.begin(), next.inputs.end());
    for (const auto& input : former.inputs) dropped_bytes_ += kept.contains(input) ? 0 : decoded_bytes(*input);
    for (const scene::StreamInfo& stream : former.streams)
        dropped_bytes_ += stream.counters.consumed * std::int64_t{2 * sizeof(float)};
}

}  // namespace mixdown::jobs
