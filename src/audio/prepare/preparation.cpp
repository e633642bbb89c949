#include "audio/prepare/preparation.h"

#include <algorithm>

#include "audio/prepare/trim.h"
#include "base/limits.h"
#include "effects/chain.h"

namespace mixdown::audio {
namespace {

Frames at_tempo(Frames frames, double tempo) {
    return std::max<Frames>(math::nearest(static_cast<double>(frames) / tempo), 1);
}

class PreparationPlanner {
public:
    PreparationPlanner(const ClipPairs& dry, Preparation asked, SampleRate mixer_rate)
        : dry_(dry),
          asked_(std::move(asked)),
          cut_(asked_.cut),
          rate_(dry.front()->format().rate),
          mixer_rate_(mixer_rate),
          recipe_{.time = spliced(TimeMap(in_splices(cut_.part))),
                  .drift = asked_.drift,
                  .analysis = asked_.analysis,
                  .neighbours = std::move(asked_.neighbours)} {
        if (!cut_.loop) recipe_.tail = within_limit(effects::tail(asked_.effects, rate_));
    }

    PreparationPlan plan() && {
        choose_pace();
        add_fades();
        declick();
        choose_loudness();
        const bool stretches = plan_.pace.tempo != 1 || asked_.transpose != 1;
        const bool plain = !asked_.splices && asked_.drift.excess == 0 && !stretches && !recipe_.loudness;
        if (plain && recipe_.stages.empty() && asked_.effects.empty()) {
            plan_.cut = cut_;
            return std::move(plan_);
        }
        add_effects();
        cut_.loop ? unroll(*cut_.loop, stretches) : play_once();
        plan_.recipe = std::move(recipe_);
        return std::move(plan_);
    }

private:
    [[nodiscard]] FrameRange in_splices(FrameRange file) const {
        return asked_.splices
                   ? FrameRange{asked_.splices->spliced_at(file.begin), asked_.splices->spliced_at(file.end)}.within(
                         {0, asked_.splices->spliced_frames()})
                   : file;
    }

    /// For a map of frames that are in_splices().
    [[nodiscard]] TimeMap spliced(const TimeMap& time) const {
        return asked_.splices ? asked_.splices->played_by(time) : time;
    }

    [[nodiscard]] Frames within_limit(Frames frames) const { return std::min(frames, limits::kSeconds * rate_.hz); }

    /// Before the tempo. A tail counts only if it is played first, backward.
    [[nodiscard]] Frames sounding_frames() const {
        return recipe_.time.spliced_frames() + (cut_.reverse ? recipe_.tail : 0);
    }

    /// The frames, before the tempo, that play before the sync point.
    [[nodiscard]] Frames lead() const {
        if (!asked_.sync) return 0;
        if (!cut_.reverse) return recipe_.time.spliced_at(*asked_.sync);
        return sounding_frames() - 1 - recipe_.time.spliced_at(std::min(*asked_.sync, asked_.untrimmed.end - 1));
    }

    void choose_pace() {
        const FitAnswer& pace = plan_.pace =
            asked_.fit ? solve_fit({*asked_.fit, sounding_frames(), lead(), rate_, mixer_rate_})
                       : FitAnswer{asked_.tempo};
        plan_.sync = pace.exact && asked_.fit ? static_cast<double>(pace.exact->lead) * asked_.fit->pitch
                                              : static_cast<double>(lead() * mixer_rate_.hz) / rate_.hz / pace.tempo;
    }

    /// The part, in the frames that its fades count in.
    [[nodiscard]] FrameRange faded_part() const {
        return cut_.loop ? cut_.part : FrameRange{0, recipe_.time.spliced_frames()};
    }

    void fade_in(Frames frames) {
        const Frame begin = faded_part().begin;
        recipe_.stages.emplace_back(
            stage::Fade{dsp::Ramp::over({begin, begin + frames}, 0, 1, dsp::Shape::smooth), cut_.loop.has_value()});
    }

    void fade_out(Frames frames, dsp::Shape shape = dsp::Shape::smooth) {
        const Frame end = faded_part().end;
        recipe_.stages.emplace_back(
            stage::Fade{dsp::Ramp::over({end - frames, end}, 1, 0, shape), cut_.loop.has_value()});
    }

    void declick() {
        const FrameRange part = cut_.part;
        const bool cut_begin = part.begin > 0 && part.begin == asked_.untrimmed.begin;
        const bool cut_end = part.end < dry_.front()->format().frames && part.end == asked_.untrimmed.end;
        const mixer::Edges bare = part.empty() ? mixer::Edges{} : asked_.declick.bare;
        const mixer::Edges raw{bare.in && (cut_.reverse ? cut_end : cut_begin),
                               bare.out && !cut_.loop && (cut_.reverse ? cut_begin : cut_end)};
        // A fade in the samples would come round with each pass of a loop.
        if (cut_.loop || (asked_.effects.empty() && !asked_.declick.in_samples)) {
            plan_.raw_edges = raw;
            return;
        }
        const Frames frames =
            std::min(rate_.frames({asked_.declick.length.value * plan_.pace.tempo}), faded_part().size() / 2);
        if (cut_.reverse ? raw.out : raw.in) fade_in(frames);
        if (cut_.reverse ? raw.in : raw.out) fade_out(frames);
    }

    void add_fades() {
        const FrameRange part = cut_.part;
        const Frames edge = std::min(rate_.milliseconds(5), faded_part().size() / 2);
        if (part.begin != asked_.untrimmed.begin) fade_in(edge);
        if (part.end != asked_.untrimmed.end) fade_out(edge);

        if (!asked_.fade_out || cut_.loop || cut_.reverse) return;
        const Preparation::FadeOut& fade = *asked_.fade_out;
        const double tempo = plan_.pace.tempo;
        if (fade.voice_frames && math::nearest(*fade.voice_frames * tempo * fade.pitch) < faded_part().size()) return;
        fade_out(math::nearest(fade.frames * tempo), fade.shape);
        plan_.faded_out = true;
    }

    void add_effects() {
        for (const effects::EffectSettings& effect : asked_.effects) {
            std::vector<RecipeStage>& stages = recipe_.stages;
            if (const auto* denoise = std::get_if<effects::DenoiseSettings>(&effect)) {
                stages.emplace_back(stage::Denoise{denoise->reduction});
            } else if (const auto* leveler = std::get_if<effects::LevelerSettings>(&effect)) {
                stages.emplace_back(stage::Leveler{leveler->range});
            } else {
                if (stages.empty() || !std::holds_alternative<stage::Effects>(stages.back()))
                    stages.emplace_back(stage::Effects{});
                std::get<stage::Effects>(stages.back()).list.push_back(effect);
            }
        }
    }

    void choose_loudness() {
        if (!asked_.loudness) return;
        const FrameRange loop = cut_.loop.value_or(cut_.part);
        const FrameRange heard{std::min(cut_.part.begin, loop.begin), std::max(cut_.part.end, loop.end)};
        plan_.silent = is_silent(dry_, heard.within({0, dry_.front()->format().frames}));
        if (!plan_.silent) recipe_.loudness = asked_.loudness;
    }

    void stretch_to(TimeScale scale) {
        if (scale.from == 0 || (scale.from == scale.to && asked_.transpose == 1)) return;
        recipe_.time.set_scale(scale);
        recipe_.stages.emplace_back(stage::Tempo{asked_.method, asked_.transpose, asked_.guide});
    }

    void play_once() {
        const FitAnswer& pace = plan_.pace;
        stretch_to({sounding_frames(), pace.exact ? pace.exact->clip_frames : at_tempo(sounding_frames(), pace.tempo)});
        plan_.cut = {{0, recipe_.frames()}, cut_.reverse};
    }

    /// The recipe plays the loop until its effects have settled, and one pass from there is what is looped; so a tail
    /// wraps round.
    void unroll(FrameRange file_loop, bool stretches) {
        const FrameRange loop = in_splices(file_loop);
        const FrameRange way_in = in_splices(cut_.part);
        // A stretch works on windows, which need sound on both sides of the pass that is looped.
        const Frames margin = stretches ? rate_.milliseconds(300) : 0;
        const Frames settling =
            within_limit(effects::memory(asked_.effects, rate_)) + seam_frames(rate_, loop) + margin + 1;

        Frame first = way_in.begin;
        Frame looped = settling;  // The spliced frame on which that pass begins.
        FrameRange part;
        if (cut_.reverse) {
            // Effects run forward, so the passes that settle them come before the loop, and the way into it after.
            first = loop.end - 1 - (settling - 1) % loop.size();
            part = {settling, settling + way_in.end - loop.begin};
        } else {
            looped += std::max<Frames>(loop.begin - first, 0);
            part = {0, looped + loop.size()};
        }
        const bool has_way_in = part.end > looped + loop.size();
        const Frames looping = looped + loop.size() + (has_way_in ? 0 : margin);
        const Frames frames = std::max(looping, part.end);

        TimeMap passes({first, loop.end});
        passes.append(loop, (looping - passes.spliced_frames() - 1) / loop.size());
        passes.append({loop.begin, loop.begin + frames - passes.spliced_frames()});
        const TimeMap& time = recipe_.time = spliced(passes);
        stretch_to({frames, at_tempo(frames, plan_.pace.tempo)});

        const Frame begin = time.played_at(looped);
        const FrameRange pass{begin, std::min(begin + at_tempo(loop.size(), plan_.pace.tempo), recipe_.frames())};
        recipe_.stages.emplace_back(stage::LoopSeam{pass});
        recipe_.loop = file_loop;
        const Frame end = cut_.reverse ? std::max(time.played_at(part.end), begin + 1) : pass.end;
        plan_.cut = {{time.played_at(part.begin), end}, cut_.reverse, pass};
    }

    const ClipPairs& dry_;
    Preparation asked_;
    mixer::Cut cut_;
    SampleRate rate_;
    SampleRate mixer_rate_;
    Recipe recipe_;
    PreparationPlan plan_;
};

}  // namespace

PreparationPlan plan_preparation(const ClipPairs& dry, Preparation asked, SampleRate mixer_rate) {
    return PreparationPlanner(dry, std::move(asked), mixer_rate).plan();
}

}  // namespace mixdown::audio
