// One scene, loaded again and again, with what has not changed carried from each version to the next.
#pragma once

#include <memory>
#include <vector>

#include "audio/prepare/prepared_sound.h"
#include "jobs/load/job.h"

namespace mixdown::jobs {

/// A scene as it was saved at one time.
class SceneVersion {
public:
    /// Throws InputError.
    SceneVersion(Request request, std::shared_ptr<audio::ClipLibrary> library);

    [[nodiscard]] Job& job() { return job_; }

private:
    std::shared_ptr<audio::ClipLibrary> library_;
    Request request_;
    Job job_;
    /// They keep its prepared clips from being evicted once they have played.
    std::vector<audio::PreparedSound::Lease> leases_;
};

class SceneVersions {
public:
    /// Throws InputError, and then keeps the last version's clips for the next try.
    std::shared_ptr<SceneVersion> load(const Request& request);

private:
    void count_what_is_dropped(const scene::Score& former, const scene::Score& next);

    std::shared_ptr<audio::ClipLibrary> library_;
    std::shared_ptr<SceneVersion> last_;
    std::int64_t dropped_bytes_ = 0;  ///< Of the sound that the library has decoded, and the scene has let go of.
};

}  // namespace mixdown::jobs
