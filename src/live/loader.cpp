#include "live/loader.h"

namespace mixdown::live {
namespace {

/// Prefetch requests are served round-robin, this many frames at a time, so that no voice waits for the whole of
/// another's lead.
constexpr Frames kLoadPiece = 16'384;

struct Lease {
    explicit Lease(PrefetchRequest wanted) : request(std::move(wanted)) { request.clip->pin(request.frames); }
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease() { request.clip->unpin(request.frames); }

    PrefetchRequest request;
};

}  // namespace

Loader::Loader(const std::atomic<Frame>& planned, SampleRate rate, Warnings& warnings)
    : planned_(planned), rate_(rate), warnings_(warnings), thread_([this] {
          end_leases();
          return read_next() ? Clock::duration::zero() : kTick;
      }) {}

void Loader::for_each_beginning(const mixer::Command& command, Frame due, Seconds length,
                                FunctionRef<void(PrefetchRequest)> visit) const {
    const auto* start = std::get_if<mixer::Start>(&command.action);
    if (start == nullptr || start->clips == nullptr) return;
    for (const mixer::ClipView& view : start->clips->views) {
        if (!view.streamed()) continue;
        view.for_each_source({0, rate_.frames(length)}, [&](FrameRange frames) {
            visit({view.clip().shared_from_this(), frames, due + rate_.frames(kLead)});
        });
    }
}

void Loader::expect(const mixer::Command& command, Frame due) {
    for_each_beginning(command, due, kLead, [&](PrefetchRequest request) {
        const std::lock_guard lock(mutex_);
        queue_.push_back(std::move(request));
    });
}

void Loader::read_beginning(const mixer::Command& command, Frame due) {
    for_each_beginning(command, due, Seconds{0.25}, [&](const PrefetchRequest& request) { read(request); });
}

void Loader::catch_up() {
    end_leases();
    while (read_next()) continue;
}

bool Loader::read_next() {
    const std::lock_guard lock(reading_);
    const std::optional<PrefetchRequest> piece = next_piece();
    if (!piece) return false;
    read(*piece);
    if (piece->urgent) ++answered;
    return true;
}

std::optional<PrefetchRequest> Loader::next_piece() {
    const std::lock_guard lock(mutex_);
    while (auto request = requests.pop())
        queue_.insert(request->urgent ? queue_.begin() : queue_.end(), std::move(*request));
    while (!queue_.empty() && !queue_.front().urgent && queue_.front().until < planned_) queue_.pop_front();
    if (queue_.empty()) return std::nullopt;

    PrefetchRequest piece = std::move(queue_.front());
    queue_.pop_front();
    if (!piece.urgent && piece.frames.size() > kLoadPiece) {
        piece.frames.end = queue_.emplace_back(piece).frames.begin += kLoadPiece;
    }
    return piece;
}

/// A failure counts only once a voice has reached it, so that all that lies before is heard.
void Loader::read(const PrefetchRequest& request) {
    try {
        auto lease = std::make_shared<const Lease>(request);
        const std::lock_guard lock(mutex_);
        leases_.emplace(request.until, std::move(lease));
    } catch (const std::runtime_error& error) {
        if (!request.urgent || failures.room() == 0) return;
        warnings_.add(std::string(error.what()) + "; its voice is stopped");
        failures.push({request.clip.get(), request.until});
    }
}

void Loader::end_leases() {
    const std::lock_guard lock(mutex_);
    leases_.erase(leases_.begin(), leases_.lower_bound(planned_));
}

}  // namespace mixdown::live
