#include "jobs/deliver/render.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <set>

#include "audio/output/output_set.h"
#include "base/random.h"
#include "base/text.h"
#include "jobs/deliver/expectations.h"
#include "jobs/deliver/mix_file.h"
#include "jobs/deliver/plan.h"
#include "jobs/deliver/scene_metadata.h"
#include "jobs/deliver/specification.h"
#include "jobs/load/job.h"
#include "render/hasher.h"
#include "render/interleaver.h"
#include "render/length.h"
#include "render/scene_meters.h"
#include "render/sound_file.h"
#include "render/wiring.h"
#include "report/depfile.h"
#include "report/plot.h"
#include "report/quoting.h"
#include "report/report.h"
#include "report/review_page.h"

namespace mixdown::jobs {
namespace {

Path stem_file(const Path& folder, const std::string& bus) {
    const Path name = path_of(bus + ".wav");
    // On Windows a backslash or a drive's colon would lead out of the folder too.
    if (name != name.filename() || bus.find('\0') != std::string::npos)
        throw InputError(
            fmt::format("the bus {} cannot have a stem: its name is no file name", report::json_string(bus)));
    return folder / name;
}

class Delivery {
public:
    /// Opens every output first, so that a bad name fails before any time is spent.
    Delivery(Job& job, const RenderOutputs& wanted)
        : job_(job), score_(job.score()), wanted_(wanted), mix_(plan(job, wanted)), files_(job.files_read()) {
        if (!ships_whole_mix()) job.waive_misses();
        if (score_.delivery.expect.any() && !ships_whole_mix() && !wanted.only_hash())
            job.note(R"("expect" is about the whole mix, so it is not tested on a range or an audition)");
        for (const Path& name : wanted.mixes) mix_files_.emplace_back(job, wanted, name, mix_);
        job.enforce_strictness();

        made_stem_folder_ = !wanted.stems.empty() && !platform::status_of(wanted.stems);
        if (!wanted.stems.empty()) files_.make_folder(wanted.stems);
        std::vector<audio::OutputFile*> outputs;
        outputs.reserve(wanted.mixes.size());
        for (const Path& name : wanted.mixes)
            outputs.push_back(wanted.track != nullptr ? &wanted.track->sound : &add_shipped(name));
        if (!wanted.report.empty()) report_ = &files_.add(wanted.report);
        if (!wanted.plot.empty()) plot_ = &files_.add(wanted.plot);
        add_listeners();
        if (!wanted.stems.empty()) open_stems();
        if (!wanted.depfile.empty())
            add_shipped(wanted.depfile).write(report::depfile_text(wanted.mixes, job.files_read()));
        if (!wanted.captions.empty()) {
            add_shipped(wanted.captions)
                .write(
                    captions_file(job, render::cues_of(score_, mix_.length, mix_.range), mix_.range, wanted.captions));
        }
        // Last, since a header that has gone down a pipe cannot be taken back.
        for (std::size_t index = 0; index < outputs.size(); ++index)
            mix_.mix.push_back(&mix_files_[index].start(*outputs[index], may_miss() || outputs.size() > 1));
    }

    RenderResult run() {
        const render::MixOutcome outcome = run_mix(score_, mix_);
        job_.add(outcome);
        job_.collect_late_warnings();
        if (stray_voices_) job_.warn({"voices that play directly on the master are in no stem"});
        for (render::SoundFile& file : stem_files_) file.finish();
        job_.enforce_strictness();
        for (MixFile& file : mix_files_)
            file.finish(reports() || inspects_levels(), ships_whole_mix() ? outcome.reached_lufs : std::nullopt);
        if (inspects()) inspect(outcome);
        job_.enforce_strictness();
        if (job_.misses().empty()) std::ranges::for_each(mix_files_, &MixFile::ship);
        sum_up(outcome);
        job_.enforce_strictness();
        job_.check_inputs_unchanged();
        if (!job_.misses().empty()) refuse();
        files_.commit();
        return std::move(result_);
    }

private:
    static render::MixJob plan(Job& job, const RenderOutputs& wanted) {
        const Frames length = render::length_of(job.score());
        const FrameRange range = job.range(length);
        warn_of_lost_chapters(job, length);
        return {.length = length,
                .range = range,
                .speed = job.request().speed,
                .progress = job.request().progress,
                .audition = render::plan_audition(job.score(), wanted.audition)};
    }

    [[nodiscard]] bool reports() const { return report_ != nullptr || wanted_.report_json; }

    [[nodiscard]] bool plots_a_page() const {
        const std::string extension = extension_of(wanted_.plot);
        return extension == ".html" || extension == ".htm";
    }

    /// False for a hash, a range and an audition.
    [[nodiscard]] bool ships_whole_mix() const {
        return !wanted_.only_hash() && !job_.asks_for_range() && !wanted_.audition.narrows();
    }
    [[nodiscard]] bool inspects() const { return score_.delivery.expect.any() && ships_whole_mix(); }
    [[nodiscard]] bool may_miss() const {
        return inspects() || !job_.misses().empty() || (score_.loudness && ships_whole_mix());
    }
    [[nodiscard]] bool inspects_levels() const { return inspects() && score_.delivery.expect.of_levels(); }

    /// Of the first file that has been measured, or null.
    [[nodiscard]] const render::Meters* delivered() const {
        const auto measured = std::ranges::find_if(mix_files_, &MixFile::delivered);
        return measured != mix_files_.end() ? measured->delivered() : nullptr;
    }

    /// For a file that a miss holds back.
    audio::OutputFile& add_shipped(const Path& path) { return *shipped_.emplace_back(&files_.add(path)); }

    void add_listeners() {
        const int channels = score_.mastering.layout.channels();
        if (plot_ != nullptr) {
            const int columns =
                plots_a_page() ? report::review_columns(score_, mix_.range) : report::Overview::kColumns;
            mix_.buses.push_back(&overview_.emplace(score_.setup.buses, mix_.range, columns));
            mix_.mix.push_back(&*overview_);
        }
        if (wanted_.listener != nullptr) mix_.mix.push_back(wanted_.listener);
        if (wanted_.sha256 || reports()) mix_.mix.push_back(&hasher_.emplace(channels));
        // 24 bits with no dither move no level above -120 dB by a digit that `expect` looks at.
        const bool coarse = wanted_.format.dither || wanted_.format.encoding == audio::Encoding::s16;
        for (MixFile& file : mix_files_) {
            if (render::SoundListener* rounded = coarse && inspects_levels() ? file.measure_rounded() : nullptr)
                mix_.mix.push_back(rounded);
        }
        if (plot_ != nullptr || reports() || inspects_levels())
            meters_.emplace(score_, mix_, reports() || (inspects() && score_.delivery.expect.of_dialog()));
        if (wanted_.samples) {
            result_.samples.resize(array_size<float>(mix_.range.size() * channels));
            mix_.mix.push_back(&interleaver_.emplace(result_.samples, channels, mix_.range.begin));
        }
    }

    void open_stems() {
        const render::Wiring wiring(score_);
        stray_voices_ = wiring.plays_on_master();
        const audio::SoundFileSettings settings = wanted_.format.stem_settings(score_, mix_.range);
        mix_.stems_limited = wanted_.stems_limited;
        mix_.clamp_stems = !settings.format.floating();
        for (const mixer::BusId bus : wiring.stems()) {
            const std::string& name = score_.buses[bus].name;
            audio::OutputFile& file = add_shipped(stem_file(wanted_.stems, name));
            // Equal dither in every stem would add up in step.
            auto seed = wanted_.format.dither_seed(score_);
            if (seed) seed = RandomKey{*seed}.with(name).bits;
            mix_.stems.push_back({bus, &stem_files_.emplace_back(file, settings, seed)});
        }
    }

    /// Each file is judged as it is. A miss that several have in common is told once.
    void inspect(const render::MixOutcome& outcome) {
        const scene::Expectations& expect = score_.delivery.expect;
        std::set<std::string> told;
        const auto tell = [&](std::vector<Fault> misses, const Path& file) {
            for (Fault& miss : misses) {
                if (!told.insert(miss.text()).second) continue;
                if (mix_files_.size() > 1 && !file.empty()) miss.message += ", in " + in_quotes(text_of(file));
                job_.add(std::move(miss));
            }
        };
        const auto judge = [&](const render::Meters* heard, const Path& file) {
            if (!meters_ || !expect.of_levels()) return;
            tell(missed_levels(expect, meters_->levels(heard != nullptr ? *heard : meters_->mix(), outcome),
                               mix_.length, score_.setup.rate),
                 file);
        };
        if (mix_files_.empty()) judge(nullptr, {});
        for (const MixFile& file : mix_files_) {
            judge(file.delivered(), file.name());
            tell(missed_coding(expect, file.coding()), file.name());
        }
        tell(missed_expectations(score_, mix_.length, nullptr), {});
    }

    /// Leaves the report and the plot, which show what went wrong.
    [[noreturn]] void refuse() {
        mix_files_.clear();
        stem_files_.clear();
        for (const audio::OutputFile* file : shipped_) files_.withdraw(*file);
        if (report_ != nullptr || plot_ != nullptr) files_.commit();
        std::error_code holds_the_report;
        if (made_stem_folder_) std::filesystem::remove(wanted_.stems, holds_the_report);
        throw MissError(job_.misses());
    }

    void sum_up(const render::MixOutcome& outcome) {
        result_.rate = score_.setup.rate;
        result_.layout = score_.mastering.layout;
        result_.range = mix_.range;
        result_.target_lufs = score_.loudness;
        result_.loudness_gain = outcome.loudness_gain;
        result_.stems = mix_.stems.size();
        if (hasher_) result_.sha256 = hasher_->hex();
        if (meters_) result_.lufs = meters_->mix().loudness.integrated();
        if (delivered() != nullptr) {
            result_.delivered_lufs = delivered()->loudness.integrated();
            result_.delivered_true_peak = delivered()->true_peak.peak();
        }
        if (plot_ != nullptr || reports()) describe(outcome);
    }

    [[nodiscard]] report::ReviewFiles review_files() const {
        report::ReviewFiles files{.page = wanted_.plot};
        const Path name = wanted_.first_mix();
        const std::optional<platform::FileStatus> mix = platform::status_of(name);
        const bool piped = name == "-" || (mix && mix->kind != platform::FileStatus::Kind::regular);
        if (!name.empty() && !piped && !wanted_.format.raw)
            files.sound = {name, {-score_.setup.rate.seconds(mix_.range.begin).value}};
        if (!job_.video()) return files;
        // A video that has the mix under it is the one file that has to go with the page.
        const bool muxed = files.sound && audio::is_video_name(name) && job_.misses().empty();
        files.picture =
            muxed ? *files.sound : report::ReviewFiles::Medium{job_.video()->path, {job_.video()->start.to_double()}};
        return files;
    }

    void describe(const render::MixOutcome& outcome) {
        const std::vector<render::Cue> cues = render::cues_of(score_, mix_.length, mix_.range);
        const mastering::Levels levels = meters_->levels(meters_->mix(), outcome);
        const report::RenderFacts facts{
            .score = score_,
            .range = mix_.range,
            .outcome = outcome,
            .meters = meters_->mix(),
            .levels = levels,
            .cues = cues,
            .faults = job_.faults(),
            .delivered = delivered() != nullptr ? std::optional(meters_->levels(*delivered(), outcome)) : std::nullopt,
            .misses = job_.misses(),
            .audition = wanted_.audition.text()};
        if (plot_ != nullptr) {
            const Path& scene = job_.request().scene.file;
            const std::string title = scene == "-" ? "standard input" : text_of(scene.filename());
            plot_->write(plots_a_page() ? report::review_page(title, facts, *overview_, review_files())
                                        : report::plot(title, facts, *overview_));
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
    std::vector<audio::OutputFile*> shipped_;
    std::deque<MixFile> mix_files_;
    std::deque<render::SoundFile> stem_files_;
    bool made_stem_folder_ = false;
    bool stray_voices_ = false;

    std::optional<render::Hasher> hasher_;
    std::optional<render::SceneMeters> meters_;
    std::optional<render::Interleaver> interleaver_;
    std::optional<report::Overview> overview_;
};

}  // namespace

std::vector<Path> stem_files(const scene::Score& score, const Path& folder) {
    const render::Wiring wiring(score);
    std::vector<Path> files;
    for (const mixer::BusId bus : wiring.stems()) files.push_back(stem_file(folder, score.buses[bus].name));
    return files;
}

RenderResult render_scene(const Request& request, const RenderOutputs& outputs) {
    Job job(request);
    return render_job(job, outputs);
}

RenderResult render_job(Job& job, const RenderOutputs& outputs) { return Delivery(job, outputs).run(); }

}  // namespace mixdown::jobs
