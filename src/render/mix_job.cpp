#include "render/mix_job.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <iterator>

#include "base/assert.h"
#include "base/text.h"
#include "kernels/dynamics.h"
#include "mastering/loudness_search.h"
#include "mixer/stem_stage.h"
#include "render/dialog.h"
#include "render/finisher.h"
#include "render/premix.h"

namespace mixdown::render {
namespace {

/// In LU. Further from its target than this, a master is a miss.
constexpr double kLoudnessTolerance = 0.5;

void tell(const Progress& progress, std::string_view pass, Frame reached, Frame end) {
    if (progress)
        progress(pass, std::min(static_cast<double>(reached) / static_cast<double>(std::max<Frame>(end, 1)), 1.0));
}

/// The first pass of a score with a loudness.
MixOutcome measure(const scene::Score& score, const MixJob& mix, Premix& premix) {
    audio::Spans steps{{0, kNever}};
    if (score.loudness_is_of_dialog) {
        const Dialog dialog(score, mix.length, {0, mix.length}, premix.speed().threads);
        steps = dialog.steps(dialog.spoken(), score.setup.rate);
    }
    mastering::LoudnessSearch search(*score.loudness, score.mastering, score.setup.rate, std::move(steps));
    OrderedStage measuring;
    premix.make_and_keep(mix.buses, mix.range, [&](TileJob& job, const Tracks& tracks) {
        job.in_order(measuring, [&] {
            search.add(tracks.mix);
            tell(mix.progress, "mixing", tracks.frames.end, mix.length);
        });
    });
    const auto result = search.finish([&](FunctionRef<void(const AudioBlock&)> listen) {
        OrderedStage replaying;
        premix.again({0, mix.length}, [&](TileJob& job, const Tracks& tracks) {
            job.in_order(replaying, [&] {
                listen(tracks.mix);
                tell(mix.progress, "measuring", tracks.frames.end, mix.length);
            });
        });
    });

    MixOutcome outcome{.loudness_gain = result.gain, .reached_lufs = result.reached ? score.loudness : result.lufs};
    const auto miss = [&](const std::string& message) {
        Fault& fault = outcome.misses.emplace_back(score.loudness_spot);
        fault.message += message;
        fault.severity = Severity::miss;
    };
    if (!result.lufs && score.loudness_is_of_dialog) {
        miss(R"(there is no speech on the bus "dialog" to bring to this level; give the master a "loudness" instead)");
    } else if (!result.lufs) {
        outcome.warnings.push_back(fmt::format(
            "the mix cannot be brought to {} LUFS: it is too quiet, or shorter than 400 ms, to have a loudness",
            *score.loudness));
    } else if (!result.reached) {
        const std::string message = fmt::format(
            "the mix cannot reach {} LUFS within its peaks: it comes to {:.1f} LUFS", *score.loudness, *result.lufs);
        if (std::abs(*result.lufs - *score.loudness) <= kLoudnessTolerance) {
            outcome.warnings.push_back(message);
        } else {
            miss(message);
        }
    }
    return outcome;
}

void check_stems_can_follow(const scene::Score& score) {
    const auto refuse = [](std::string_view what) {
        throw InputError(fmt::format(
            "limited stems cannot add up through the master's {}: do without it there, or write the stems unlimited",
            what));
    };
    if (score.mastering.soft_limit) refuse("soft_limit");
    score.for_each_action([&](const mixer::Action& action, std::int64_t /*times*/) {
        const auto* feed = std::get_if<mixer::SetValue>(&action);
        if (feed != nullptr && feed->control == mixer::ScalarControl::lfe && feed->target.index == mixer::kMaster &&
            score.setup.layout.surround() && (feed->value.constant != 0 || feed->value.keys != nullptr))
            refuse("lfe");
        const auto* set = std::get_if<mixer::SetEffects>(&action);
        if (set == nullptr || set->bus != mixer::kMaster) return;
        for (effects::EffectSettings effect : set->plan->list) {
            if (!mixer::stems_can_follow(effect)) refuse(effects::descriptor_of(effect).name);
        }
    });
}

/// The finishers of the mix and of its stems.
class Finishers {
public:
    Finishers(const scene::Score& score, const MixJob& mix, Decibels gain, SpeedOptions speed)
        : score_(score), mix_job_(mix), mix_(with_gain(score.mastering, gain), score.setup.rate, mix.range, mix.mix) {
        const mastering::MasteringSettings plain{
            .layout = score.mastering.layout, .gain = gain, .clamps = mix.clamp_stems};
        for (const Stem& stem : mix.stems)
            stems_.emplace_back(plain, score.setup.rate, mix.range, std::vector{stem.listener});
        if (!score.mastering.reduces()) return;
        while (mix.stems_limited && delays_.size() < stems_.size())
            delays_.emplace_back(score.setup.layout.channels(), mix_.latency());
        std::ranges::copy_if(mix.mix, std::back_inserter(limiter_listeners_), &SoundListener::hears_limiter);
        if (delays_.empty() && limiter_listeners_.empty()) return;
        for (int worker = 0; worker < speed.threads; ++worker) gains_.emplace_back(speed.block);
    }

    /// What they need of the premix.
    [[nodiscard]] FrameRange input() const {
        return {std::max<Frame>(mix_job_.range.begin - mix_.pre_roll(), 0), mix_job_.range.end + mix_.latency()};
    }

    void take(TileJob& job, const Tracks& tracks) {
        float* gains = gains_.empty() ? nullptr : gains_[job.worker()].data();
        const mastering::MasteredPart heard = mix_.take(job, tracks.frames.begin, tracks.mix, gains);
        const bool limits = score_.mastering.limiter || heard.lowest_gain < 1;
        for (SoundListener* listener : limiter_listeners_)
            listener->hear_limiter(job, heard.first, std::span(gains, limits ? heard.sound.frames : 0));
        for (std::size_t i = 0; i < stems_.size(); ++i) {
            if (delays_.empty()) {
                stems_[i].take(job, tracks.frames.begin, tracks.stems[i]);
                continue;
            }
            delays_[i].process(job, tracks.stems[i]);
            const AudioBlock part =
                tracks.stems[i].part(heard.first + mix_.latency() - tracks.frames.begin, heard.sound.frames);
            for (int pair = 0; pair < part.pairs(); ++pair)
                kernels::scale_frames(part.pair(pair), gains, part.pair(pair));
            stems_[i].take(job, heard.first, part);
        }
        if (!mix_job_.progress) return;
        job.in_order(telling_, [&] {
            const Frame start = score_.mastering.limiter ? 0 : mix_job_.range.begin;
            tell(mix_job_.progress, "rendering", std::max(tracks.frames.end - start, Frame{0}),
                 mix_job_.range.end - start);
        });
    }

    void conclude(MixOutcome& outcome) const {
        if (mix_.lowest_gain() < 1) outcome.limiter_reduction = {-Decibels::from_gain(mix_.lowest_gain()).value};
        outcome.clipped_samples = mix_.clipped();
        outcome.first_over = mix_.overs().any() ? mix_.overs().first : mix_.first_clipped();
        outcome.over_warning = over_warning(mix_.clipped(), mix_.overs(), score_.setup.rate);
        if (outcome.over_warning) outcome.warnings.push_back(*outcome.over_warning);
        // A silent stretch is nothing unusual, and must not fail a strict render in chunks.
        if (mix_.silent() && mix_job_.range.size() == mix_job_.length)
            outcome.warnings.emplace_back("the mix is silent");
        for (std::size_t i = 0; i < stems_.size(); ++i) {
            if (stems_[i].clipped() == 0) continue;
            outcome.warnings.push_back(fmt::format("the stem \"{}\" clips on {}",
                                                   score_.buses[mix_job_.stems[i].bus].name,
                                                   counted(stems_[i].clipped(), "sample")));
        }
    }

private:
    static mastering::MasteringSettings with_gain(mastering::MasteringSettings settings, Decibels gain) {
        settings.gain = gain;
        return settings;
    }

    const scene::Score& score_;
    const MixJob& mix_job_;
    Finisher mix_;
    std::deque<Finisher> stems_;
    std::deque<StemDelay> delays_;  ///< One for each stem, if they are limited.
    std::vector<SoundListener*> limiter_listeners_;
    std::vector<Buffer<float>> gains_;  ///< The limiter's, for each thread, if anyone wants them.
    OrderedStage telling_;
};

}  // namespace

std::optional<std::string> over_warning(std::int64_t clipped, const mastering::Overs& overs, SampleRate rate) {
    constexpr std::string_view kCure = R"(lower a gain, or give the master a "limiter")";
    if (clipped > 0) return fmt::format("the mix clips on {}: {}", counted(clipped, "sample"), kCure);
    if (!overs.any()) return std::nullopt;
    const double first = rate.seconds(overs.first).value;
    const double highest = rate.seconds(overs.highest).value;
    return fmt::format("the mix goes {:.2f} dB over full scale at {:.3f} s{}, and is turned down there: {}",
                       Decibels::from_gain(overs.peak).value, highest,
                       highest - first > 0.1 ? fmt::format(" (first at {:.3f} s)", first) : "", kCure);
}

MixOutcome run_mix(const scene::Score& score, const MixJob& mix) {
    MIXDOWN_EXPECTS(0 <= mix.range.begin && mix.range.begin <= mix.range.end && mix.range.end <= mix.length);
    if (mix.stems_limited) check_stems_can_follow(score);
    std::vector<mixer::BusId> stems;
    stems.reserve(mix.stems.size());
    for (const Stem& stem : mix.stems) stems.push_back(stem.bus);
    Premix premix(score, mix.length, {std::move(stems), mix.stems_limited}, mix.speed, mix.audition);

    // What the search measures is what will be heard, unless this is an audition.
    const bool replays = score.loudness && !mix.audition.narrows();
    MixOutcome outcome =
        replays ? measure(score, mix, premix) : find_loudness_gain(score, mix.length, mix.speed, mix.progress);
    Finishers finishers(score, mix, outcome.loudness_gain, premix.speed());
    const auto finish = [&](TileJob& job, const Tracks& tracks) { finishers.take(job, tracks); };
    if (replays) {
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
