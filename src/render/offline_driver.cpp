#include "render/offline_driver.h"

#include <algorithm>
#include <optional>

#include "render/length.h"
#include "render/overflow.h"
#include "render/wiring.h"

namespace mixdown::render {
namespace {

using mixer::Tile;

/// Holds in memory what one tile reads of streamed clips.
class TilePins {
public:
    TilePins() = default;
    TilePins(const TilePins&) = delete;
    TilePins& operator=(const TilePins&) = delete;
    ~TilePins() {
        for (const auto& [clip, frames] : held_) clip->unpin(frames);
    }

    void take(const Tile& tile) {
        tile.for_each_streamed([&](const mixer::Clip& clip, FrameRange frames) {
            clip.pin(frames);
            held_.emplace_back(&clip, frames);
        });
    }

private:
    std::vector<std::pair<const mixer::Clip*, FrameRange>> held_;
};

class OfflineDriver {
public:
    OfflineDriver(const scene::Score& score, FrameRange range, SpeedOptions speed, TileVisitor visit)
        : score_(score),
          range_(range),
          speed_(speed),
          visit_(visit),
          commands_(score.commands()),
          mixer_(score.setup),
          workers_(speed.threads),
          bus_stages_(score.setup.buses) {
        if (range.begin > 0) remembered_ = Wiring(score).remembered();
    }

    void run() {
        if (std::find(remembered_.begin(), remembered_.end(), true) == remembered_.end()) skip_to_range();
        // The threads that mix wait for a clip that is being made, so there is a core for each that makes them.
        const auto preparers = score_.prepare_ahead(range_, speed_.threads > 1 ? speed_.threads : 0);
        TilePipeline::run(speed_.threads, [&](TileJob& job) { return carry_tile(job); });
    }

private:
    void skip_to_range() {
        Tile tile(score_.setup, 0);
        while (mixer_.planner.now() < range_.begin) {
            mixer_.planner.skip(tile, range_.begin, *commands_);
            check_notices(tile);
        }
    }

    bool carry_tile(TileJob& job) {
        auto& worker = workers_[job.worker()];
        if (!worker) worker = std::make_unique<mixer::MixEngine::Worker>(score_.setup, speed_.block);
        Tile& tile = worker->tile;

        // Earlier jobs may use what the planner retires until this job has followed them through the buses.
        std::vector<mixer::KeepAlive> retired;
        bool planned = false;
        job.in_order(planning_, [&] { planned = plan(tile, retired); });
        if (!planned) return false;

        if (tile.frames.begin < range_.begin) mute_what_is_forgotten(tile);
        {
            TilePins pins;
            pins.take(tile);
            worker->voices.run(tile);
        }
        for (const mixer::BusId bus : tile.plan.order) {
            job.in_order(bus_stages_[bus], [&] {
                mixer_.buses.run(tile, bus, worker->scratch);
                if (bus == mixer::kMaster) check_overflow(score_, tile);
            });
        }
        visit_(job, *worker);
        return true;
    }

    /// False at the end of the range.
    bool plan(Tile& tile, std::vector<mixer::KeepAlive>& retired) {
        mixer::Planner& planner = mixer_.planner;
        while (planner.now() < range_.end) {
            planner.plan(tile, planner.now() < range_.begin ? range_.begin : range_.end, *commands_);
            check_notices(tile);
            if (!tile.frames.empty()) return true;
            std::move(tile.retired.begin(), tile.retired.end(), std::back_inserter(retired));
        }
        return false;
    }

    void check_notices(const Tile& tile) const {
        for (const mixer::Notice& notice : tile.notices) {
            if (notice.kind == mixer::Notice::Kind::refused) refuse_voices(score_, notice.tag);
        }
    }

    /// Ahead of the range, only the voices that reach a filter, an effect or other state need to be mixed.
    void mute_what_is_forgotten(Tile& tile) const {
        for (std::size_t bus = 0; bus < tile.buses.size(); ++bus) {
            if (remembered_[bus]) continue;
            for (auto i = tile.buses[bus].first_voice_span; i != mixer::kNoSpan; i = tile.voice_spans[i].next) {
                tile.voice_spans[i].left = tile.voice_spans[i].right = 0;
            }
        }
    }

    const scene::Score& score_;
    FrameRange range_;
    SpeedOptions speed_;
    TileVisitor visit_;
    std::unique_ptr<mixer::CommandSource> commands_;
    mixer::MixEngine mixer_;
    std::vector<bool> remembered_;
    std::vector<std::unique_ptr<mixer::MixEngine::Worker>> workers_;
    OrderedStage planning_;
    std::vector<OrderedStage> bus_stages_;
};

}  // namespace

void mix(const scene::Score& score, FrameRange range, SpeedOptions speed, TileVisitor visit) {
    OfflineDriver(score, range, speed, visit).run();
}

}  // namespace mixdown::render
