// The streams of one live session, and the threads that fill them.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "live/stream.h"
#include "live/warnings.h"

namespace mixdown::live {

/// Any thread but the callback's may call it. When it goes, every stream is disconnected.
class Streams {
public:
    /// The `stream` of an event whose samples the program will write itself. No file can have this name.
    static constexpr std::string_view kSender = "/dev/null/sender";

    /// Streams that are `kept` stay in all() for good. Those that are `saved` have a Tap, which must be drained.
    struct Policy {
        bool kept = false;
        bool saved = false;
        bool standard_input_taken = false;
    };

    Streams(Policy policy, Warnings& warnings);
    ~Streams();

    /// Opens a stream and, unless it is kSender, starts to read its file. Throws InputError.
    std::shared_ptr<const mixer::Clip> open(const scene::StreamRequest& request);
    /// In the order of opening.
    [[nodiscard]] std::vector<std::shared_ptr<Stream>> all() const;

private:
    class Reader;
    struct Open {
        std::shared_ptr<Stream> stream;
        std::unique_ptr<Reader> reader;  ///< Null for kSender.
    };

    Policy policy_;
    Warnings& warnings_;
    mutable std::mutex mutex_;
    std::vector<Open> open_;
};

}  // namespace mixdown::live
