#include "render/offline_driver.h"

#include <algorithm>

#include "mixer/planner.h"
#include "render/length.h"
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

/// The score's commands, for an audition that mixes twice.
class TwinnedCommands final : public mixer::CommandSource {
public:
    explicit TwinnedCommands(const scene::Score& score) : setup_(score.setup), commands_(score.commands()) {}

    Frame next_frame() override { return commands_->next_frame(); }
    mixer::Command take(Frame now) override {
        mixer::Command command = commands_->take(now);
        mixer::prepare_second_mix(command, setup_);
        return command;
    }

private:
    const mixer::Setup& setup_;
    std::unique_ptr<mixer::CommandSource> commands_;
};

class OfflineDriver {
public:
    OfflineDriver(const scene::Score& score, FrameRange range, const mixer::Audition& audition, SpeedOptions speed,
                  TileVisitor visit)
        : score_(score),
          range_(range),
          speed_(speed),
          visit_(visit),
          commands_(audition.mixes_twice ? std::make_unique<TwinnedCommands>(score) : score.commands()),
          planner_(score.setup),
          engine_(score.setup, audition),
          stages_(engine_.ordered_stages()),
          workers_(speed.threads) {
        if (range.begin > 0) feeds_state_ = Wiring(score).feeds_state();
    }

    void run() {
        if (std::find(feeds_state_.begin(), feeds_state_.end(), true) == feeds_state_.end()) skip_to_range();
        // The threads that mix wait for a clip that is being made, so there is a core for each that makes them.
        const auto preparers = score_.prepare_ahead(range_, speed_.threads > 1 ? speed_.threads : 0);
        TilePipeline::run(speed_.threads, [&](TileJob& job) { return carry_tile(job); });
    }

private:
    void skip_to_range() {
        Tile tile(score_.setup, 0);
        while (planner_.now() < range_.begin) {
            planner_.skip(tile, range_.begin, *commands_);
            check_notices(tile);
        }
    }

    bool carry_tile(TileJob& job) {
        auto& worker = workers_[job.worker()];
        if (!worker) worker = std::make_unique<mixer::MixEngine::Worker>(engine_, speed_.block);
        Tile& tile = worker->tile;

        // Earlier jobs may use what the planner retires until this job has followed them through the buses.
        std::vector<mixer::KeepAlive> retired;
        bool planned = false;
        job.in_order(planning_, [&] { planned = plan(tile, retired); });
        if (!planned) return false;

        if (tile.frames.end <= range_.begin) mute_stateless_paths(tile);
        mix_tile(job, *worker);
        tile.frames.end = std::min(tile.frames.end, range_.end);
        visit_(job, *worker);
        return true;
    }

    void mix_tile(TileJob& job, mixer::MixEngine::Worker& worker) {
        TilePins pins;
        pins.take(worker.tile);
        worker.scratch.partner = &job;
        engine_.mix(
            worker, [&](std::size_t stage, FunctionRef<void()> work) { job.in_order(stages_[stage], work); },
            [&](mixer::Overflow overflow) { throw InputError(score_.describe(overflow)); });
    }

    /// False at the end of the range.
    bool plan(Tile& tile, std::vector<mixer::KeepAlive>& retired) {
        while (planner_.now() < range_.end) {
            planner_.plan(tile, planner_.now() < range_.begin ? range_.begin : range_.end, *commands_);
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
    void mute_stateless_paths(Tile& tile) const {
        for (std::size_t bus = 0; bus < tile.buses.size(); ++bus) {
            if (feeds_state_[bus]) continue;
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
    mixer::Planner planner_;
    mixer::MixEngine engine_;
    std::vector<OrderedStage> stages_;
    std::vector<bool> feeds_state_;
    std::vector<std::unique_ptr<mixer::MixEngine::Worker>> workers_;
    OrderedStage planning_;
};

}  // namespace

void mix(const scene::Score& score, FrameRange range, const mixer::Audition& audition, SpeedOptions speed,
         TileVisitor visit) {
    OfflineDriver(score, range, audition, speed, visit).run();
}

}  // namespace mixdown::render
