#include "render/premix.h"

#include <algorithm>

#include "kernels/samples.h"
#include "mixer/stem_stage.h"
#include "render/offline_driver.h"

namespace mixdown::render {
namespace {

/// Beyond this, the scene is mixed again, so that the temporary folder does not fill up.
constexpr std::int64_t kMostSavedBytes = std::int64_t{2} << 30;
constexpr std::int64_t kSampleBytes = sizeof(float);

/// Rounded up, since writes that start on a multiple of their size take half the time.
std::int64_t plane_bytes(Frames length) {
    constexpr std::int64_t kAlignment = 256 << 10;
    return (length * kSampleBytes + kAlignment - 1) / kAlignment * kAlignment;
}

/// The stem that a route into the master belongs to: its own bus's, or that of the nearest parent that has one.
std::size_t stem_of(const mixer::BusPlan& plan, mixer::BusId bus, std::span<const mixer::BusId> stems) {
    while (bus != mixer::kMaster) {
        if (const auto stem = std::lower_bound(stems.begin(), stems.end(), bus); stem != stems.end() && *stem == bus) {
            return static_cast<std::size_t>(stem - stems.begin());
        }
        const auto routes = plan.routes_from(bus);
        const auto up =
            std::find_if(routes.begin(), routes.end(), [](const mixer::Route& route) { return route.to_parent; });
        bus = up != routes.end() ? up->to : mixer::kMaster;
    }
    return stems.size();
}

void gather_stems(mixer::MixEngine::Worker& worker, std::span<const mixer::BusId> stems,
                  std::span<const AudioBlock> blocks) {
    mixer::Tile& tile = worker.tile;
    for (const mixer::Route& route : tile.plan.routes) {
        if (route.to != mixer::kMaster || tile.buses[route.from].silent) continue;
        const std::size_t stem = stem_of(tile.plan, route.from, stems);
        if (stem < stems.size()) mixer::BusStage::follow(tile, route, blocks[stem], worker.scratch);
    }
}

}  // namespace

Premix::Premix(const scene::Score& score, Frames length, StemChoice stems, SpeedOptions speed, mixer::Audition audition)
    : score_(score),
      length_(length),
      stems_(std::move(stems.buses)),
      stems_through_master_(stems.through_master),
      speed_(speed.settled(length, (score.setup.buses + stems_.size()) * score.setup.layout.pairs(),
                           score.setup.lookahead)),
      audition_(std::move(audition)),
      rooms_(speed_.threads),
      saved_ends_((1 + stems_.size()) * score.setup.layout.channels() / 2) {}

std::span<const AudioBlock> Premix::blank_blocks(const TileJob& job, std::size_t count, Frames frames) {
    Room& room = rooms_[job.worker()];
    while (room.buffers.size() < count) room.buffers.emplace_back(score_.setup.layout.channels(), speed_.block);
    room.blocks.clear();
    for (std::size_t i = 0; i < count; ++i) room.blocks.emplace_back(room.buffers[i].first(frames)).clear();
    return room.blocks;
}

void Premix::make(FrameRange range, std::span<BusListener* const> listeners, FrameRange heard, TrackVisitor visit) {
    std::optional<mixer::StemStage> master;
    if (stems_through_master_ && !stems_.empty()) master.emplace(score_.setup, stems_.size());
    OrderedStage mastering_stems;
    mix(score_, range, audition_, speed_, [&](TileJob& job, mixer::MixEngine::Worker& worker) {
        mixer::Tile& tile = worker.tile;
        const FrameRange part = tile.frames.within(heard);
        for (BusListener* listener : listeners) {
            listener->hear(job, tile, part.empty() ? FrameRange{tile.frames.begin, tile.frames.begin} : part);
        }
        const auto stems = blank_blocks(job, stems_.size(), tile.frames.size());
        if (!stems.empty()) gather_stems(worker, stems_, stems);
        if (master) job.in_order(mastering_stems, [&] { master->run(tile, stems); });
        for (const AudioBlock& stem : stems) mixer::BusStage::apply_fader(tile, mixer::kMaster, stem, worker.scratch);

        const AudioBlock mix = tile.all(mixer::kMaster);
        const Frames within = std::clamp<Frames>(length_ - tile.frames.begin, 0, mix.frames);
        mix.part(within, mix.frames - within).clear();
        visit(job, {tile.frames, mix, stems});
    });
}

void Premix::for_each_pair(const Tracks& tracks, FunctionRef<void(std::size_t, StereoBlock)> visit) const {
    const FrameRange frames = tracks.frames.within({0, length_});
    if (frames.empty()) return;
    std::size_t number = 0;
    const auto visit_track = [&](const AudioBlock& block) {
        for (int pair = 0; pair < block.pairs(); ++pair) visit(number++, block.pair(pair).part(0, frames.size()));
    };
    visit_track(tracks.mix);
    for (const AudioBlock& stem : tracks.stems) visit_track(stem);
}

std::int64_t Premix::place_of(std::size_t pair, int side, Frame frame) const {
    return (2 * static_cast<std::int64_t>(pair) + side) * plane_bytes(length_) + frame * kSampleBytes;
}

void Premix::save(const Tracks& tracks) {
    const Frame first = tracks.frames.begin;
    for_each_pair(tracks, [&](std::size_t pair, StereoBlock block) {
        if (kernels::silent(block)) return;
        saved_.write_at(place_of(pair, 0, first), std::as_bytes(std::span(block.left, block.frames)));
        saved_.write_at(place_of(pair, 1, first), std::as_bytes(std::span(block.right, block.frames)));
        const Frame end = first + block.frames;
        Frame known = saved_ends_[pair];
        while (known < end && !saved_ends_[pair].compare_exchange_weak(known, end)) continue;
    });
}

void Premix::restore(const Tracks& tracks) const {
    const Frame first = tracks.frames.begin;
    for_each_pair(tracks, [&](std::size_t pair, StereoBlock block) {
        const Frames frames = std::min(block.frames, saved_ends_[pair] - first);
        if (frames <= 0) return;
        saved_.read_at(place_of(pair, 0, first), std::as_writable_bytes(std::span(block.left, frames)));
        saved_.read_at(place_of(pair, 1, first), std::as_writable_bytes(std::span(block.right, frames)));
    });
}

void Premix::make_and_keep(std::span<BusListener* const> listeners, FrameRange heard, TrackVisitor visit) {
    const std::int64_t all_bytes = place_of(saved_ends_.size(), 0, 0);
    kept_ = all_bytes <= kMostSavedBytes;
    if (kept_ && all_bytes > 0) saved_.reserve(all_bytes);
    make({0, length_}, listeners, heard, [&](TileJob& job, const Tracks& tracks) {
        if (kept_) save(tracks);
        visit(job, tracks);
    });
}

void Premix::again(FrameRange range, TrackVisitor visit) {
    if (!kept_) return make(range, {}, {}, visit);
    Frame next = score_.mastering.limiter ? 0 : range.begin;
    OrderedStage dealing;
    TilePipeline::run(speed_.threads, [&](TileJob& job) {
        FrameRange frames;
        job.in_order(dealing, [&] {
            frames = {next, std::min(next + speed_.block, range.end)};
            next = frames.end;
        });
        if (frames.empty()) return false;
        const auto blocks = blank_blocks(job, 1 + stems_.size(), frames.size());
        const Tracks tracks{frames, blocks.front(), blocks.subspan(1)};
        restore(tracks);
        visit(job, tracks);
        return true;
    });
}

}  // namespace mixdown::render
