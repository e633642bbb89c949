#include "live/streams.h"

#include "audio/clips/raw_stream.h"
#include "live/periodic_thread.h"

namespace mixdown::live {

/// Fills a stream from its file. While the stream refuses more, so does the pipe, which makes the producer wait.
class Streams::Reader {
public:
    Reader(std::shared_ptr<Stream> stream, Warnings& warnings) : stream_(std::move(stream)), warnings_(warnings) {
        input_.emplace(stream_->request().path, stream_->request().format.pcm(), kTick);
        // A stored file is no producer that could be late, so it must not start with a gap.
        const Frames enough = std::min<Frames>(stream_->room(), stream_->request().format.rate.hz);
        for (bool more = input_->input().stored(); more && stream_->queued() < enough;)
            more = step() != PeriodicThread::kOver;
        if (input_) thread_.emplace([this] { return step(); });
    }

private:
    Clock::duration step() {
        try {
            if (stream_->connected()) {
                const StereoBlock block = decoded_.first(std::min(decoded_.frames(), stream_->acceptable()));
                const auto [frames, ended] = input_->pull(block);
                stream_->write(block.part(0, frames));
                for (std::string& warning : input_->take_warnings()) warnings_.add(std::move(warning));
                if (!ended) return stream_->acceptable() == 0 ? kTick : Clock::duration::zero();
            }
        } catch (const InputError& error) {
            warnings_.add(std::string(error.what()) + "; its stream ends here");
        }
        stream_->finish();
        input_.reset();
        return PeriodicThread::kOver;
    }

    std::shared_ptr<Stream> stream_;
    Warnings& warnings_;
    std::optional<audio::RawStream> input_;
    StereoBuffer decoded_{16 * kLongestTile};
    std::optional<PeriodicThread> thread_;
};

Streams::Streams(Policy policy, Warnings& warnings) : policy_(policy), warnings_(warnings) {}

Streams::~Streams() {
    for (const Open& open : open_) open.stream->disconnect();
}

std::shared_ptr<const mixer::Clip> Streams::open(const scene::StreamRequest& request) {
    if (request.path == "-" && policy_.standard_input_taken) throw InputError("standard input is taken, by --control");
    Open opened{std::make_shared<Stream>(request, policy_.saved)};
    if (request.source != kSender) opened.reader = std::make_unique<Reader>(opened.stream, warnings_);

    const std::lock_guard lock(mutex_);
    if (!policy_.kept) std::erase_if(open_, [](const Open& open) { return !open.stream->connected(); });
    return std::make_shared<StreamClip>(open_.emplace_back(std::move(opened)).stream);
}

std::vector<std::shared_ptr<Stream>> Streams::all() const {
    const std::lock_guard lock(mutex_);
    std::vector<std::shared_ptr<Stream>> streams;
    streams.reserve(open_.size());
    for (const Open& open : open_) streams.push_back(open.stream);
    return streams;
}

}  // namespace mixdown::live
