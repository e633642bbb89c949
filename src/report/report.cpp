// The report is written as it is made, since a million cues would not fit a DOM in the memory that a render may take.
#include "report/report.h"

#include <fmt/core.h>

#include <functional>
#include <utility>

#include "audio/bytes/sha256.h"
#include "report/quoting.h"

namespace mixdown::report {
namespace {

std::string level_text(std::optional<double> value) { return value ? fmt::format("{:.2f}", *value) : "null"; }
std::string level_text(std::optional<Decibels> level) { return level ? level_text(level->value) : "null"; }

class ReportWriter {
public:
    explicit ReportWriter(TextSink write) : write_(write) {}

    template <typename Value>
    void field(std::string_view name, const Value& value) {
        text_ += fmt::format("{}\n  \"{}\": {}", std::exchange(separator_, ","), name, value);
    }

    /// An item to a line.
    template <typename Items, typename Describe>
    void list(std::string_view name, const Items& items, const Describe& describe) {
        constexpr std::size_t kFlushBytes = 1 << 16;
        field(name, '[');
        const char* separator = "";
        for (const auto& item : items) {
            text_ += fmt::format("{}\n    {}", std::exchange(separator, ","), describe(item));
            if (text_.size() >= kFlushBytes) write_(std::exchange(text_, {}));
        }
        text_ += items.empty() ? "]" : "\n  ]";
    }

    void finish() { write_(text_ + "\n}\n"); }

private:
    TextSink write_;
    std::string text_;
    const char* separator_ = "{";
};

std::vector<std::string> texts_of(std::span<const Fault> faults, Severity severity) {
    std::vector<std::string> texts;
    for (const Fault& fault : faults) {
        if (fault.severity == severity) texts.push_back(fault.listed_text());
    }
    return texts;
}

std::string delivered_levels(const render::Meters& meters) {
    return fmt::format(
        R"({{"lufs": {}, "loudness_range": {}, "true_peak_db": {}, "rms_db": {}, "noise_floor_db": {}}})",
        level_text(meters.loudness.integrated()), level_text(meters.loudness.loudness_range()),
        level_text(meters.true_peak.peak()), level_text(meters.rms_db()), level_text(meters.noise_floor_db()));
}

std::vector<std::string> listed_inputs(const scene::Score& score) {
    std::vector<std::string> inputs;
    const auto add = [&](const Path& path, const std::string& sha256, bool portable) {
        inputs.push_back(fmt::format(R"({{"path": {}, "sha256": "{}", "portable": {}}})", json_string(text_of(path)),
                                     sha256, portable));
    };
    for (const auto& input : score.inputs) add(input->path, audio::file_digest(input->path), input->portable);
    if (!score.delivery.cover.empty()) add(score.delivery.cover, audio::file_digest(score.delivery.cover), true);
    for (const scene::SourceFile& source : score.sources) add(source.path, source.sha256, true);
    return inputs;
}

std::string id_or_null(const std::string& id) { return id.empty() ? "null" : json_string(id); }

}  // namespace

void write_report(TextSink write, const RenderFacts& facts, const std::string& sha256) {
    const scene::Score& score = facts.score;
    const render::Meters& meters = facts.meters;
    ReportWriter report(write);
    report.field("frames", facts.range.size());
    report.field("first_frame", facts.range.begin);
    report.field("rate", score.setup.rate.hz);
    report.field("channels", score.mastering.layout.channels());
    report.field("sha256", json_string(sha256));
    report.field("lufs", level_text(meters.loudness.integrated()));
    report.field("loudness_range", level_text(meters.loudness.loudness_range()));
    report.field("true_peak_db", level_text(meters.true_peak.peak()));
    report.field("rms_db", level_text(meters.rms_db()));
    report.field("noise_floor_db", level_text(meters.noise_floor_db()));
    report.field("loudness_gain_db", level_text(facts.outcome.loudness_gain));
    report.field("limiter_reduction_db", level_text(facts.outcome.limiter_reduction));
    report.field("clipped_samples", facts.outcome.clipped_samples);
    if (facts.delivered != nullptr) report.field("delivered", delivered_levels(*facts.delivered));
    report.list("inputs", listed_inputs(score), std::identity());
    report.list("cues", facts.cues, [&](const render::Cue& cue) {
        const scene::VoiceLabel label = score.label(cue.tag);
        return fmt::format(
            R"({{"id": {}, "source": {}, "bus": {}, "start": {}, "end": {}, "tempo": {}, "loudness_gain_db": {}}})",
            id_or_null(label.id), json_string(label.source), json_string(score.buses[cue.bus].name), cue.frames.begin,
            cue.frames.end, cue.tempo(), level_text(cue.loudness_gain()));
    });
    report.list("streams", score.streams, [](const scene::StreamInfo& stream) {
        return fmt::format(R"({{"id": {}, "source": {}, "consumed": {}, "starved": {}}})", id_or_null(stream.id),
                           json_string(stream.source), stream.counters.consumed, stream.counters.starved);
    });
    report.list("warnings", texts_of(facts.faults, Severity::warning), json_string);
    report.list("notes", texts_of(facts.faults, Severity::note), json_string);
    report.list("missed", texts_of(facts.misses, Severity::miss), json_string);
    report.finish();
}

}  // namespace mixdown::report
