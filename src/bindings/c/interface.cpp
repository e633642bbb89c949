#include "bindings/c/interface.h"

#include <chrono>
#include <new>
#include <thread>

#include "bindings/c/commands.h"
#include "platform/float_state.h"

struct MixdownJob {
    std::string answer;
    std::vector<float> samples;
};

namespace mixdown::bindings {
namespace {

class JobCancelled : public std::runtime_error {
public:
    JobCancelled() : std::runtime_error("cancelled") {}
};

/// Neither Python nor JavaScript can be called often, or from a thread that it does not know.
class ProgressRelay {
public:
    explicit ProgressRelay(MixdownProgress progress) : progress_(progress) {}

    void hear(std::string_view pass, double share) {
        const bool is_new = pass != pass_;
        if (is_new) pass_ = pass;
        if (is_new) due_ = {};
        if (std::this_thread::get_id() != caller_ || Clock::now() < due_) return;
        due_ = Clock::now() + std::chrono::milliseconds(50);
        if (progress_(pass_.c_str(), share) == 0) throw JobCancelled();
    }

    /// It is too late to cancel.
    void finish() const { progress_(pass_.c_str(), 1); }

private:
    using Clock = std::chrono::steady_clock;

    MixdownProgress progress_;
    std::thread::id caller_ = std::this_thread::get_id();
    std::string pass_;
    Clock::time_point due_;
};

Json failure(std::string_view kind, std::string_view message) {
    return {{"kind", kind}, {"message", message}, {"faults", Json::array()}};
}

Json failure(std::string_view kind, const std::vector<Fault>& faults, const JobCall& call) {
    Json listed = call.describe(faults);
    std::string lines;
    for (const Json& fault : listed) lines += (lines.empty() ? "" : "\n") + fault["text"].get<std::string>();
    return {{"kind", kind}, {"message", lines}, {"faults", std::move(listed)}};
}

Json answer_to(const char* request, const void* const* sounds, MixdownProgress progress, MixdownBlock block,
               std::vector<float>& samples) {
    Json answer;
    JobCall call;
    try {
        ProgressRelay relay(progress);
        relay.hear("loading", 0);
        call.request.progress = [&](std::string_view pass, double share) { relay.hear(pass, share); };
        call.take_block = [block](std::span<const float> values, int channels, SampleRate rate, Frame first) {
            const int frames = static_cast<int>(values.size()) / channels;
            if (block(values.data(), frames, channels, rate.hz, static_cast<double>(first)) == 0) throw JobCancelled();
        };
        answer["result"] = run_command(Json::parse(request), sounds, call, samples);
        relay.finish();
    } catch (const JobCancelled& cancelled) {
        answer["error"] = failure("cancelled", cancelled.what());
    } catch (const Json::parse_error&) {
        answer["error"] = failure("input", "an option holds text that is not Unicode");
    } catch (const std::exception&) {
        const Failure cause = Failure::current();
        const char* kind = std::array{"expectation", "scene", "input", "output"}[static_cast<std::size_t>(cause.kind)];
        answer["error"] = cause.faults.empty() ? failure(kind, jobs::respell(cause.message, call.front_end))
                                               : failure(kind, cause.faults, call);
    }
    answer["warnings"] = call.describe(call.warnings);
    return answer;
}

}  // namespace
}  // namespace mixdown::bindings

MixdownJob* mixdown_job_new() noexcept { return new (std::nothrow) MixdownJob; }

void mixdown_job_free(MixdownJob* job) noexcept { delete job; }

const char* mixdown_job_run(MixdownJob* job, const char* request, const void* const* sounds, MixdownProgress progress,
                            MixdownBlock block) noexcept try {
    using mixdown::bindings::Json;
    const mixdown::platform::DefaultFloatState float_state;
    job->answer = mixdown::bindings::answer_to(request, sounds, progress, block, job->samples)
                      .dump(-1, ' ', false, Json::error_handler_t::replace);
    return job->answer.c_str();
} catch (const std::exception&) {
    return R"({"error": {"kind": "output", "message": "out of memory", "faults": []}, "warnings": []})";
}

float* mixdown_job_samples(MixdownJob* job) noexcept { return job->samples.data(); }
