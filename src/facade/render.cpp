#include "facade/render.h"

#include <fmt/format.h>

#include <deque>

#include "audio/ffmpeg/video.h"
#include "audio/output/output_set.h"
#include "base/random.h"
#include "facade/job.h"
#include "render/hasher.h"
#include "render/interleaver.h"
#include "render/length.h"
#include "render/sound_file.h"
#include "render/wiring.h"
#include "report/depfile.h"
#include "report/plot.h"
#include "report/quoting.h"
#include "report/report.h"

namespace mixdown::facade {
namespace {

/// The scene takes the picture's length, and its frame rate if it has none.
void follow_video(const Path& video, scene::Overrides& overrides) {
    const auto [rate, length] = audio::probe_video(video);
    overrides.picture = {rate, length};
}

class Delivery {
public:
    /// Opens every output first, so that a bad name fails before any time is spent.
    Delivery(Job& job, const RenderOutputs& wanted)
        : job_(job), score_(job.score()), wanted_(wanted), mix_(plan(job)), files_(inputs()) {
        const int channels = score_.mastering.channels;
        if (!wanted.stems.empty()) files_.make_folder(wanted.stems);
        audio::OutputFile* mix_file = wanted.mix.empty() ? nullptr : &files_.add(wanted.mix);
        if (!wanted.report.empty()) report_ = &files_.add(wanted.report);
        if (!wanted.plot.empty()) {
            plot_ = &files_.add(wanted.plot);
            mix_.buses.push_back(&overview_.emplace(score_.setup.buses, mix_.range));
            mix_.mix.push_back(&*overview_);
        }
        if (wanted.sha256 || reports()) mix_.mix.push_back(&hasher_.emplace(channels));
        if (plot_ != nullptr || reports()) mix_.mix.push_back(&meters_.emplace(score_.setup.rate, channels));
        if (wanted.samples) {
            result_.samples.resize(mix_.range.size() * channels);
            mix_.mix.push_back(&interleaver_.emplace(result_.samples, channels, mix_.range.begin));
        }
        if (!wanted.stems.empty()) open_stems();
        if (!wanted.depfile.empty()) files_.add(wanted.depfile).write(report::depfile_text(wanted.mix, inputs()));
        // Last, since a header that has gone down a pipe cannot be taken back.
        if (mix_file != nullptr) start_mix(mix_file);
    }

    RenderResult run() {
        const render::MixOutcome outcome = run_mix(score_, mix_);
        job_.warn(outcome.warnings);
        job_.collect_late_warnings();
        if (stray_voices_) job_.warn({"voices that play directly on the master are in no stem"});
        for (render::SoundFile& file : sound_files_) file.finish();
        if (video_ != nullptr) audio::mux_video(wanted_.video, video_wav_->file(), *video_);

        result_.rate = score_.setup.rate;
        result_.channels = score_.mastering.channels;
        result_.range = mix_.range;
        result_.target_lufs = score_.loudness;
        result_.loudness_gain = outcome.loudness_gain;
        result_.stems = mix_.stems.size();
        if (hasher_) result_.sha256 = hasher_->hex();
        if (meters_) describe(outcome);
        job_.enforce_strictness();
        files_.commit();
        return std::move(result_);
    }

private:
    static render::MixJob plan(const Job& job) {
        const Frames length = render::length_of(job.score());
        const FrameRange range = job.range(length);
        job.enforce_strictness();
        return {.length = length, .range = range, .speed = job.request().speed, .progress = job.request().progress};
    }

    [[nodiscard]] bool reports() const { return report_ != nullptr || wanted_.report_json; }

    [[nodiscard]] std::vector<Path> inputs() const {
        std::vector<Path> files = job_.files_read();
        if (!wanted_.video.empty()) files.push_back(wanted_.video);
        return files;
    }

    void start_mix(audio::OutputFile* file) {
        if (!wanted_.video.empty()) video_ = std::exchange(file, &video_wav_.emplace(platform::File::scratch()));
        const SoundFormat& format = wanted_.format;
        mix_.mix.push_back(&sound_files_.emplace_back(*file, format.settings(score_, wanted_.mix, mix_.range),
                                                      format.dither_seed(score_)));
    }

    void open_stems() {
        const render::Wiring wiring(score_);
        stray_voices_ = wiring.plays_on_master();
        SoundFormat format = wanted_.format;
        format.raw = false;
        for (const mixer::BusId bus : wiring.stems()) {
            const std::string& name = score_.buses[bus].name;
            if (name.find_first_of(std::string_view("/\0", 2)) != std::string::npos) {
                throw InputError(
                    fmt::format("the bus {} cannot have a stem: its name is no file name", report::json_string(name)));
            }
            audio::OutputFile& file = files_.add(wanted_.stems / path_of(name + ".wav"));
            // Equal dither in every stem would add up in step.
            auto seed = format.dither_seed(score_);
            if (seed) seed = RandomKey{*seed}.with(name).bits;
            mix_.stems.push_back(
                {bus, &sound_files_.emplace_back(file, format.settings(score_, file.path(), mix_.range), seed)});
        }
    }

    void describe(const render::MixOutcome& outcome) {
        result_.lufs = meters_->loudness.integrated();
        const std::vector<render::Cue> cues = render::cues_of(score_, mix_.length, mix_.range);
        const report::RenderFacts facts{score_, mix_.range, outcome, *meters_, cues, job_.faults()};
        if (plot_ != nullptr) {
            const Path& scene = job_.request().scene.file;
            plot_->write(report::plot(scene == "-" ? "standard input" : text_of(scene.filename()), facts, *overview_));
        }
        if (!reports()) return;
        const auto write = [&](std::string_view text) {
            if (report_ != nullptr) report_->write(text);
            if (wanted_.report_json) result_.report_json += text;
        };
        report::write_report(write, facts, result_.sha256);
    }

    Job& job_;
    const scene::Score& score_;
    const RenderOutputs& wanted_;
    render::MixJob mix_;
    RenderResult result_;

    audio::OutputSet files_;
    audio::OutputFile* report_ = nullptr;
    audio::OutputFile* plot_ = nullptr;
    audio::OutputFile* video_ = nullptr;
    std::optional<audio::OutputFile> video_wav_;
    bool stray_voices_ = false;

    std::deque<render::SoundFile> sound_files_;
    std::optional<render::Hasher> hasher_;
    std::optional<render::Meters> meters_;
    std::optional<render::Interleaver> interleaver_;
    std::optional<report::Overview> overview_;
};

}  // namespace

RenderResult render_scene(Request request, const RenderOutputs& outputs) {
    if (!outputs.video.empty()) follow_video(outputs.video, request.overrides);
    Job job(request);
    return Delivery(job, outputs).run();
}

}  // namespace mixdown::facade
