// The report is written as it is made, since a million cues would not fit a DOM in the memory that a render may take.
#include "report/report.h"

#include <fmt/core.h>

#include <utility>

#include "audio/codecs/sha256.h"
#include "report/quoting.h"

namespace mixdown::report {
namespace {

class ReportWriter {
public:
    explicit ReportWriter(TextSink write) : write_(write) {}

    template <typename Value>
    void field(std::string_view name, const Value& value) {
        text_ += fmt::format("{}\n  \"{}\": {}", std::exchange(separator_, ","), name, value);
    }

    void level(std::string_view name, std::optional<double> value) {
        field(name, value ? fmt::format("{:.2f}", *value) : "null");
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

std::string id_or_null(const std::string& id) { return id.empty() ? "null" : json_string(id); }

}  // namespace

void write_report(TextSink write, const RenderFacts& facts, const std::string& sha256) {
    const scene::Score& score = facts.score;
    const auto peak = facts.meters.true_peak.peak();
    ReportWriter report(write);
    report.field("frames", facts.range.size());
    report.field("first_frame", facts.range.begin);
    report.field("rate", score.setup.rate.hz);
    report.field("channels", score.mastering.channels);
    report.field("sha256", json_string(sha256));
    report.level("lufs", facts.meters.loudness.integrated());
    report.level("loudness_range", facts.meters.loudness.loudness_range());
    report.level("true_peak_db", peak ? std::optional(peak->value) : std::nullopt);
    report.level("loudness_gain_db", facts.outcome.loudness_gain.value);
    report.field("clipped_samples", facts.outcome.clipped_samples);
    report.list("inputs", score.inputs, [](const auto& input) {
        return fmt::format(R"({{"path": {}, "sha256": "{}", "portable": {}}})", json_string(text_of(input->path)),
                           audio::file_digest(input->path), input->portable);
    });
    report.list("cues", facts.cues, [&](const render::Cue& cue) {
        const scene::VoiceLabel label = score.label(cue.tag);
        return fmt::format(R"({{"id": {}, "source": {}, "bus": {}, "start": {}, "end": {}}})", id_or_null(label.id),
                           json_string(label.source), json_string(score.buses[cue.bus].name), cue.frames.begin,
                           cue.frames.end);
    });
    report.list("streams", score.streams, [](const scene::StreamInfo& stream) {
        return fmt::format(R"({{"id": {}, "source": {}, "consumed": {}, "starved": {}}})", id_or_null(stream.id),
                           json_string(stream.source), stream.counters.consumed, stream.counters.starved);
    });
    report.list("warnings", texts_of(facts.faults, Severity::warning), json_string);
    report.list("notes", texts_of(facts.faults, Severity::note), json_string);
    report.finish();
}

}  // namespace mixdown::report
