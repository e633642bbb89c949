// The report is written as it is made, since a million cues would not fit a DOM in the memory that a render may take.
#include "render/report.h"

#include <fmt/core.h>

#include <utility>

#include "audio/sha256.h"
#include "render/quoting.h"

namespace mixdown::render {
namespace {

class ReportWriter {
public:
    explicit ReportWriter(audio::OutputFile& file) : file_(file) {}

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
            if (text_.size() >= kFlushBytes) file_.write(std::exchange(text_, {}));
        }
        text_ += items.empty() ? "]" : "\n  ]";
    }

    void finish() { file_.write(text_ + "\n}\n"); }

private:
    audio::OutputFile& file_;
    std::string text_;
    const char* separator_ = "{";
};

std::string id_or_null(const std::string& id) { return id.empty() ? "null" : json_string(id); }

}  // namespace

void write_report(audio::OutputFile& file, const Findings& findings, const std::string& sha256,
                  std::span<const std::string> warnings) {
    const scene::Score& score = findings.score;
    const auto peak = findings.meters.true_peak.peak();
    ReportWriter report(file);
    report.field("frames", findings.range.size());
    report.field("first_frame", findings.range.begin);
    report.field("rate", score.setup.rate.hz);
    report.field("channels", score.mastering.channels);
    report.field("sha256", json_string(sha256));
    report.level("lufs", findings.meters.loudness.integrated());
    report.level("loudness_range", findings.meters.loudness.loudness_range());
    report.level("true_peak_db", peak ? std::optional(peak->value) : std::nullopt);
    report.level("loudness_gain_db", findings.outcome.loudness_gain.value);
    report.field("clipped_samples", findings.outcome.clipped_samples);
    report.list("inputs", score.inputs, [](const auto& input) {
        return fmt::format(R"({{"path": {}, "sha256": "{}", "portable": {}}})", json_string(input->path.string()),
                           audio::file_digest(input->path), input->portable);
    });
    report.list("cues", findings.cues, [&](const Cue& cue) {
        const scene::VoiceLabel label = score.label(cue.tag);
        return fmt::format(R"({{"id": {}, "source": {}, "bus": {}, "start": {}, "end": {}}})", id_or_null(label.id),
                           json_string(label.source), json_string(score.buses[cue.bus].name), cue.frames.begin,
                           cue.frames.end);
    });
    report.list("streams", score.streams, [](const scene::StreamInfo& stream) {
        return fmt::format(R"({{"id": {}, "source": {}, "consumed": {}, "starved": {}}})", id_or_null(stream.id),
                           json_string(stream.source), stream.counters.consumed, stream.counters.starved);
    });
    report.list("warnings", warnings, json_string);
    report.finish();
}

}  // namespace mixdown::render
