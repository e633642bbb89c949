#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "audio/ffmpeg/picture.h"
#include "jobs/load/request.h"
#include "platform/file_log.h"

namespace mixdown::jobs {

/// A request with its scene loaded, and the messages that it has had so far.
class Job {
public:
    /// Throws SceneError. `request` must outlive the job.
    explicit Job(const Request& request);

    [[nodiscard]] const Request& request() const { return request_; }
    [[nodiscard]] const scene::Score& score() const { return *score_; }
    [[nodiscard]] audio::ClipLibrary& library() const { return library_; }

    /// What the request's video holds, or else the scene's.
    [[nodiscard]] const std::optional<audio::VideoFacts>& video() const { return video_ ? video_ : score_->video; }

    [[nodiscard]] bool asks_for_range() const { return request_.range.from || request_.range.to; }
    /// The part that was asked for of a render of `length`. Throws InputError.
    [[nodiscard]] FrameRange range(Frames length) const;

    /// The scene's file, all that it names, and the video.
    [[nodiscard]] std::vector<Path> files_read() const;

    /// A miss is kept for misses(). Any other message goes to the request's listener at once.
    void add(Fault fault);
    void add(const render::MixOutcome& outcome);
    /// These are about the scene as a whole.
    void warn(const std::vector<std::string>& warnings);
    void note(const std::string& note);
    /// Adds the warnings about what has shown only as the files were read. Call it once, after the mix.
    void collect_late_warnings();
    /// The warnings and notes.
    [[nodiscard]] const std::vector<Fault>& faults() const { return faults_; }
    [[nodiscard]] const std::vector<Fault>& misses() const { return misses_; }
    /// For a job that ships no whole mix, and so goes on: its misses, past and future, become warnings.
    void waive_misses();

    /// Throws InputError if a file that it has read is no longer as it was.
    void check_inputs_unchanged() const;
    /// Throws InputError if the request is strict and there has been a warning.
    void enforce_strictness() const;

private:
    void add(const std::vector<std::string>& messages, Severity severity);

    const Request& request_;
    std::optional<audio::ClipLibrary> own_library_;
    audio::ClipLibrary& library_;
    platform::FileStates inputs_;  ///< As they were before they were read.
    std::optional<audio::VideoFacts> video_;
    std::shared_ptr<const scene::Score> score_;
    std::vector<Fault> faults_;
    std::vector<Fault> misses_;
    bool waives_misses_ = false;
};

/// Throws InputError if any of them is a warning.
void refuse_warnings(const std::vector<Fault>& faults);

}  // namespace mixdown::jobs
