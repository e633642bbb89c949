#include "render/delivery.h"

#include <fmt/core.h>

#include <deque>

#include "audio/video.h"
#include "render/hasher.h"
#include "render/outputs.h"
#include "render/plot.h"
#include "render/quoting.h"
#include "render/report.h"
#include "render/sound_file.h"
#include "render/wiring.h"

namespace mixdown::render {
namespace {

namespace fs = std::filesystem;

/// Each input is a target too, so that Make does not stop when one has been taken out of the scene and deleted.
std::string depfile_text(const fs::path& target, const std::vector<fs::path>& inputs) {
    std::string rule = make_word(target) + ":";
    std::string empty_rules;
    for (const fs::path& input : inputs) {
        if (input == "-") continue;
        const std::string word = make_word(input);
        rule += " \\\n  " + word;
        // Make would take these for patterns, and Ninja refuses their escaped form as an output that it does not know.
        if (word.find('%') == std::string::npos) empty_rules += word + ":\n";
    }
    return rule + "\n" + empty_rules;
}

class Delivery {
public:
    /// Opens every output first, so that a bad name fails before any time is spent.
    Delivery(const scene::Score& score, const Order& order)
        : score_(score),
          order_(order),
          outputs_(inputs()),
          performance_{.length = order.length, .range = order.range, .speed = order.speed, .progress = order.progress} {
        if (!order.stems.empty()) outputs_.make_folder(order.stems);
        audio::OutputFile* mix = order.output.empty() ? nullptr : &outputs_.add(order.output);
        if (!order.report.empty()) {
            report_ = &outputs_.add(order.report);
            performance_.mix.push_back(&hasher_.emplace(score.mastering.channels));
        }
        if (!order.plot.empty()) {
            plot_ = &outputs_.add(order.plot);
            performance_.buses.push_back(&sketch_.emplace(score.setup.buses, order.range));
            performance_.mix.push_back(&*sketch_);
        }
        if (report_ != nullptr || plot_ != nullptr) {
            performance_.mix.push_back(&meters_.emplace(score.setup.rate, score.mastering.channels));
        }
        if (!order.stems.empty()) open_stems();
        if (!order.depfile.empty()) outputs_.add(order.depfile).write(depfile_text(order.output, inputs()));
        // Last, since a header that has gone down a pipe cannot be taken back.
        if (mix != nullptr) start_mix(mix);
    }

    Delivered run(const audio::Library& library, FunctionRef<void(const Delivered&)> approve) {
        Delivered delivered{.outcome = perform(score_, performance_), .stems = performance_.stems.size()};
        std::vector<std::string>& warnings = delivered.outcome.warnings;
        for (std::string& warning : library.late_warnings()) warnings.push_back(std::move(warning));
        if (stray_voices_) warnings.emplace_back("voices that play directly on the master are in no stem");

        for (SoundFile& file : sound_files_) file.finish();
        if (video_ != nullptr) audio::mux_video(order_.video, video_sound_, *video_);
        if (meters_) {
            delivered.lufs = meters_->loudness.integrated();
            describe(delivered.outcome);
        }
        approve(delivered);
        outputs_.commit();
        return delivered;
    }

private:
    [[nodiscard]] std::vector<fs::path> inputs() const {
        std::vector<fs::path> files = files_read(order_.scene, score_);
        if (!order_.video.empty()) files.push_back(order_.video);
        return files;
    }

    void start_mix(audio::OutputFile* file) {
        if (!order_.video.empty()) video_ = std::exchange(file, &video_wav_.emplace(video_sound_));
        performance_.mix.push_back(&sound_files_.emplace_back(
            *file, order_.format.settings(score_, order_.output, order_.range), order_.format.dither_seed(score_)));
    }

    void open_stems() {
        const Wiring wiring(score_);
        stray_voices_ = wiring.plays_on_master();
        SoundFormat format = order_.format;
        format.raw = false;
        for (const mixer::BusId bus : wiring.stems()) {
            const std::string& name = score_.buses[bus].name;
            if (name.find_first_of(std::string_view("/\0", 2)) != std::string::npos) {
                throw InputError(
                    fmt::format("the bus {} cannot have a stem: its name is no file name", json_string(name)));
            }
            audio::OutputFile& file = outputs_.add(order_.stems / (name + ".wav"));
            // Equal dither in every stem would add up in step.
            auto seed = format.dither_seed(score_);
            if (seed) seed = RandomKey{*seed}.with(name).bits;
            performance_.stems.push_back(
                {bus, &sound_files_.emplace_back(file, format.settings(score_, file.path(), order_.range), seed)});
        }
    }

    void describe(const Outcome& outcome) {
        const std::vector<Cue> cues = cues_of(score_, order_.length, order_.range);
        const Findings findings{score_, order_.range, outcome, *meters_, cues};
        if (plot_ != nullptr) {
            plot_->write(
                plot(order_.scene == "-" ? "standard input" : order_.scene.filename().string(), findings, *sketch_));
        }
        if (report_ != nullptr) {
            std::vector<std::string> warnings = order_.warnings;
            warnings.insert(warnings.end(), outcome.warnings.begin(), outcome.warnings.end());
            write_report(*report_, findings, hasher_->hex(), warnings);
        }
    }

    const scene::Score& score_;
    const Order& order_;
    Outputs outputs_;
    audio::OutputFile* report_ = nullptr;
    audio::OutputFile* plot_ = nullptr;
    audio::OutputFile* video_ = nullptr;
    audio::Spool video_sound_;
    std::optional<audio::OutputFile> video_wav_;
    bool stray_voices_ = false;

    std::deque<SoundFile> sound_files_;
    std::optional<Hasher> hasher_;
    std::optional<Meters> meters_;
    std::optional<Sketch> sketch_;
    Performance performance_;
};

}  // namespace

audio::SoundFileSettings SoundFormat::settings(const scene::Score& score, const fs::path& path,
                                               FrameRange range) const {
    const bool integer = score.setup.arithmetic == mixer::Arithmetic::int16;
    audio::SoundFileSettings settings{
        .container = raw ? audio::Container::raw : audio::container_for(path),
        .format = {encoding.value_or(integer ? audio::Encoding::s16 : audio::Encoding::s24), score.mastering.channels},
        .rate = score.setup.rate};
    if (range.end != kNever) settings.frames = range.size();
    if (score.ruler.start_timecode) settings.time_reference = *score.ruler.start_timecode + range.begin;
    for (const scene::Marker& marker : score.markers) settings.cues.push_back({marker.at - range.begin, marker.name});
    return settings;
}

Delivered deliver(const scene::Score& score, const audio::Library& library, const Order& order,
                  FunctionRef<void(const Delivered&)> approve) {
    return Delivery(score, order).run(library, approve);
}

}  // namespace mixdown::render
