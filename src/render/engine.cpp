#include "render/engine.h"

#include <algorithm>
#include <optional>

#include "render/length.h"
#include "render/wiring.h"

namespace mixdown::render {
namespace {

using mixer::Tile;

/// Holds in memory what one tile reads of streamed clips.
class Pins {
public:
    Pins() = default;
    Pins(const Pins&) = delete;
    Pins& operator=(const Pins&) = delete;
    ~Pins() {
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

class Engine {
public:
    Engine(const scene::Score& score, FrameRange range, Speed speed, TileVisitor visit)
        : score_(score),
          range_(range),
          speed_(speed),
          visit_(visit),
          commands_(score.commands()),
          mixer_(score.setup),
          workers_(speed.threads),
          bus_stations_(score.setup.buses) {
        if (range.begin > 0) remembered_ = Wiring(score).remembered();
    }

    void run() {
        if (std::find(remembered_.begin(), remembered_.end(), true) == remembered_.end()) skip_to_range();
        Relay::run(speed_.threads, [&](Lap& lap) { return carry_tile(lap); });
    }

private:
    void skip_to_range() {
        Tile tile(score_.setup, 0);
        while (mixer_.planner.now() < range_.begin) {
            mixer_.planner.skip(tile, range_.begin, *commands_);
            check_notices(tile);
        }
    }

    bool carry_tile(Lap& lap) {
        auto& worker = workers_[lap.worker()];
        if (!worker) worker = std::make_unique<mixer::Mixer::Worker>(score_.setup, speed_.block);
        Tile& tile = worker->tile;

        // Earlier laps may use what the planner retires until this lap has followed them through the buses.
        std::vector<mixer::Keep> retired;
        bool planned = false;
        lap.in_order(planning_, [&] { planned = plan(tile, retired); });
        if (!planned) return false;

        if (tile.frames.begin < range_.begin) mute_what_is_forgotten(tile);
        {
            Pins pins;
            pins.take(tile);
            worker->voices.run(tile);
        }
        for (const mixer::BusId bus : tile.plan.order) {
            lap.in_order(bus_stations_[bus], [&] { mixer_.buses.run(tile, bus, worker->scratch); });
        }
        visit_(lap, *worker);
        return true;
    }

    /// False at the end of the range.
    bool plan(Tile& tile, std::vector<mixer::Keep>& retired) {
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

    /// Ahead of the range, only the voices that leave their mark on some state need to be made.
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
    Speed speed_;
    TileVisitor visit_;
    std::unique_ptr<mixer::CommandSource> commands_;
    mixer::Mixer mixer_;
    std::vector<bool> remembered_;
    std::vector<std::unique_ptr<mixer::Mixer::Worker>> workers_;
    Station planning_;
    std::vector<Station> bus_stations_;
};

}  // namespace

void mix(const scene::Score& score, FrameRange range, Speed speed, TileVisitor visit) {
    Engine(score, range, speed, visit).run();
}

}  // namespace mixdown::render
