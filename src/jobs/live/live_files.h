#pragma once

#include <deque>
#include <optional>

#include "audio/output/output_set.h"
#include "jobs/live/live_session.h"
#include "jobs/load/job.h"
#include "live/player.h"
#include "live/streams.h"

namespace mixdown::jobs {

/// The files that a live session writes: -o, and --record with the streams that it names.
class LiveFiles {
public:
    /// Opens them, so that a bad name fails before anything is played. The session starts on frame `first`.
    LiveFiles(const Job& job, const LiveRequest& live, Frame first);

    /// Writes what has been played since the last call.
    void save(live::Player& player, const live::Streams& streams);
    /// Writes the rest, once the device has stopped.
    void finish(live::Player& player, const live::Streams& streams, scene::ControlCompiler& control);
    /// The same two for a session with no record.
    void save_sound(live::Player& player);
    void finish_sound(live::Player& player);
    /// For a later version of the scene. Throws InputError if it reads one of these files.
    void add_inputs(const Job& job);
    void commit() { outputs_.commit(); }

private:
    struct SavedStream {
        std::shared_ptr<live::Stream> stream;
        audio::OutputFile& file;
    };

    void save_streams(const live::Streams& streams);
    std::span<const std::byte> encode(const audio::PcmEncoder& encoder, const AudioBlock& block, Frame first);
    void write_record(live::Player& player, scene::ControlCompiler& control);

    audio::OutputSet outputs_;
    std::vector<std::byte> bytes_;

    std::optional<audio::PcmEncoder> encoder_;
    std::unique_ptr<audio::SoundWriter> sound_;
    Frame next_frame_;

    audio::OutputFile* record_ = nullptr;
    std::deque<SavedStream> streams_;
};

}  // namespace mixdown::jobs
