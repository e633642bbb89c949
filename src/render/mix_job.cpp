#include "render/mix_job.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>

#include "base/assert.h"
#include "base/text.h"
#include "effects/loudness_search.h"
#include "kernels/samples.h"
#include "render/premix.h"

namespace mixdown::render {
namespace {

void tell(const Progress& progress, std::string_view pass, Frame reached, Frame end) {
    if (progress)
        progress(pass, std::min(static_cast<double>(reached) / static_cast<double>(std::max<Frame>(end, 1)), 1.0));
}

/// Takes one track of the premix through Mastering, and hands what lies in a range to its listeners.
class Finisher {
public:
    Finisher(const effects::MasteringSettings& settings, SampleRate rate, FrameRange range,
             std::vector<SoundListener*> listeners)
        : mastering_(settings, rate), stateful_(settings.limiter), range_(range), listeners_(std::move(listeners)) {}

    [[nodiscard]] Frames latency() const { return mastering_.latency(); }
    [[nodiscard]] std::int64_t clipped() const { return clipped_; }
    [[nodiscard]] bool silent() const { return !heard_; }

    void take(TileJob& job, FrameRange frames, StereoBlock block) {
        effects::MasteredPart part;
        const auto master = [&] { part = mastering_.process_range(block, frames.begin, range_); };
        if (stateful_) {
            job.in_order(stage_, master);
        } else {
            master();
        }
        clipped_ += part.clamped;
        if (!heard_ && !kernels::silent(part.sound)) heard_ = true;
        for (SoundListener* listener : listeners_) listener->hear(job, part.first, part.sound);
    }

private:
    effects::Mastering mastering_;
    bool stateful_;
    FrameRange range_;
    std::vector<SoundListener*> listeners_;
    OrderedStage stage_;
    std::atomic<std::int64_t> clipped_ = 0;
    std::atomic<bool> heard_ = false;
};

/// The first pass of a score with a loudness.
MixOutcome measure(const scene::Score& score, const MixJob& mix, Premix& premix) {
    effects::LoudnessSearch search(*score.loudness, score.mastering, score.setup.rate);
    OrderedStage measuring;
    premix.make_and_keep(mix.buses, mix.range, [&](TileJob& job, const Tracks& tracks) {
        job.in_order(measuring, [&] {
            search.add(tracks.mix);
            tell(mix.progress, "mixing", tracks.frames.end, mix.length);
        });
    });
    const auto result = search.finish([&](FunctionRef<void(StereoBlock)> listen) {
        OrderedStage replaying;
        premix.again({0, mix.length}, [&](TileJob& job, const Tracks& tracks) {
            job.in_order(replaying, [&] {
                listen(tracks.mix);
                tell(mix.progress, "measuring", tracks.frames.end, mix.length);
            });
        });
    });

    MixOutcome outcome{result.gain};
    if (!result.lufs) {
        outcome.warnings.push_back(fmt::format(
            "the mix cannot be brought to {} LUFS: it is too quiet, or shorter than 400 ms, to have a loudness",
            *score.loudness));
    } else if (!result.reached) {
        outcome.warnings.push_back(fmt::format("the mix cannot reach {} LUFS within its peaks: it comes to {:.1f} LUFS",
                                               *score.loudness, *result.lufs));
    }
    return outcome;
}

/// The finishers of the mix and of its stems.
class Finishers {
public:
    Finishers(const scene::Score& score, const MixJob& mix, Decibels gain)
        : score_(score), mix_job_(mix), mix_(with_gain(score.mastering, gain), score.setup.rate, mix.range, mix.mix) {
        const effects::MasteringSettings plain{.channels = score.mastering.channels, .gain = gain};
        for (const Stem& stem : mix.stems) {
            stems_.push_back(
                std::make_unique<Finisher>(plain, score.setup.rate, mix.range, std::vector{stem.listener}));
        }
    }

    /// What they need of the premix.
    [[nodiscard]] FrameRange input() const { return {mix_job_.range.begin, mix_job_.range.end + mix_.latency()}; }

    void take(TileJob& job, const Tracks& tracks) {
        mix_.take(job, tracks.frames, tracks.mix);
        for (std::size_t i = 0; i < stems_.size(); ++i) stems_[i]->take(job, tracks.frames, tracks.stems[i]);
        if (!mix_job_.progress) return;
        job.in_order(telling_, [&] {
            const Frame start = score_.mastering.limiter ? 0 : mix_job_.range.begin;
            tell(mix_job_.progress, "rendering", std::max(tracks.frames.end - start, Frame{0}),
                 mix_job_.range.end - start);
        });
    }

    void conclude(MixOutcome& outcome) const {
        outcome.clipped_samples = mix_.clipped();
        if (mix_.clipped() > 0) outcome.warnings.push_back(clipping_warning(mix_.clipped()));
        // A silent stretch is nothing unusual, and must not fail a strict render in chunks.
        if (mix_.silent() && mix_job_.range.size() == mix_job_.length)
            outcome.warnings.emplace_back("the mix is silent");
        for (std::size_t i = 0; i < stems_.size(); ++i) {
            if (stems_[i]->clipped() == 0) continue;
            outcome.warnings.push_back(fmt::format("the stem \"{}\" clips on {}",
                                                   score_.buses[mix_job_.stems[i].bus].name,
                                                   counted(stems_[i]->clipped(), "sample")));
        }
    }

private:
    static effects::MasteringSettings with_gain(effects::MasteringSettings settings, Decibels gain) {
        settings.gain = gain;
        return settings;
    }

    const scene::Score& score_;
    const MixJob& mix_job_;
    Finisher mix_;
    std::vector<std::unique_ptr<Finisher>> stems_;
    OrderedStage telling_;
};

}  // namespace

std::string clipping_warning(std::int64_t samples) {
    return fmt::format(R"(the mix clips on {}: lower a gain, or give the master a "limiter")",
                       counted(samples, "sample"));
}

MixOutcome run_mix(const scene::Score& score, const MixJob& mix) {
    MIXDOWN_EXPECTS(0 <= mix.range.begin && mix.range.begin <= mix.range.end && mix.range.end <= mix.length);
    std::vector<mixer::BusId> stems;
    for (const Stem& stem : mix.stems) stems.push_back(stem.bus);
    Premix premix(score, mix.length, std::move(stems), mix.speed);

    MixOutcome outcome = score.loudness ? measure(score, mix, premix) : MixOutcome{};
    Finishers finishers(score, mix, outcome.loudness_gain);
    const auto finish = [&](TileJob& job, const Tracks& tracks) { finishers.take(job, tracks); };
    if (score.loudness) {
        premix.again(finishers.input(), finish);
    } else {
        premix.make(finishers.input(), mix.buses, mix.range, finish);
    }
    finishers.conclude(outcome);
    return outcome;
}

MixOutcome find_loudness_gain(const scene::Score& score, Frames length, SpeedOptions speed, const Progress& progress) {
    if (!score.loudness) return {};
    Premix premix(score, length, {}, speed);
    return measure(score, {.length = length, .progress = progress}, premix);
}

}  // namespace mixdown::render
