#include "report/report.h"

#include <fmt/core.h>

#include <functional>
#include <utility>

#include "audio/bytes/sha256.h"
#include "report/levels.h"
#include "report/quoting.h"
#include "report/treatment.h"

namespace mixdown::report {
namespace {

std::string decibel_text(std::optional<Decibels> level) { return level ? level_text(level->value) : "null"; }

std::vector<std::string> texts_of(std::span<const Fault> faults, Severity severity) {
    std::vector<std::string> texts;
    for (const Fault& fault : faults) {
        if (fault.severity == severity) texts.push_back(fault.listed_text());
    }
    return texts;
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

std::string spans_text(const std::vector<std::pair<Seconds, Seconds>>& spans) {
    return inline_list(
        spans, [](const auto& span) { return fmt::format("[{:.3f}, {:.3f}]", span.first.value, span.second.value); });
}

/// Further fields, for a clip that was prepared by its speech or has cuts.
std::string treatment_text(const scene::Score& score, const render::Cue& cue) {
    const Treatment done = treatment_of(score, cue);
    std::string text;
    if (done.analysed)
        text +=
            fmt::format(R"(, "speech": {}, "noise_floor_db": {})", spans_text(done.speech), decibel_text(done.floor));
    if (done.analysed || done.spliced) text += R"(, "removed": )" + spans_text(done.removed);
    if (done.ride) {
        text += R"(, "leveler": )" + inline_list(*done.ride, [](const Treatment::Gain& phrase) {
                    return fmt::format(R"({{"from": {:.3f}, "to": {:.3f}, "gain_db": {:.2f}}})", phrase.from.value,
                                       phrase.to.value, phrase.gain.value);
                });
    }
    return text + alignment_fields(score, cue.tag);
}

}  // namespace

void write_report(TextSink write, const RenderFacts& facts, const std::string& sha256) {
    const scene::Score& score = facts.score;

    JsonWriter report(write);
    report.field("frames", facts.range.size());
    report.field("first_frame", facts.range.begin);
    report.field("rate", score.setup.rate.hz);
    report.field("channels", score.mastering.layout.channels());
    report.field("sha256", json_string(sha256));
    for (const mastering::LevelKind& kind : mastering::kLevelKinds)
        report.field(kind.key, level_text(facts.levels[kind.level].value));
    report.field("loudness_gain_db", decibel_text(facts.outcome.loudness_gain));

    report.field("clipped_samples", facts.outcome.clipped_samples);
    if (facts.delivered) report.field("delivered", '{' + level_fields(*facts.delivered, true) + '}');
    report.list("inputs", listed_inputs(score), std::identity());
    report.list("cues", facts.cues, [&](const render::Cue& cue) {
        const scene::VoiceLabel label = score.label(cue.tag);
        return fmt::format(
            R"({{"id": {}, "source": {}, "bus": {}, "start": {}, "end": {}, "tempo": {}, "loudness_gain_db": {}{}}})",
            text_or_null(label.id), json_string(label.source), json_string(score.buses[cue.bus].name), cue.frames.begin,
            cue.frames.end, cue.tempo(), decibel_text(cue.loudness_gain()), treatment_text(score, cue));
    });
    report.list("streams", score.streams, [](const scene::StreamInfo& stream) {
        return fmt::format(R"({{"id": {}, "source": {}, "consumed": {}, "starved": {}}})", text_or_null(stream.id),
                           json_string(stream.source), stream.counters.consumed, stream.counters.starved);
    });
    report.list("warnings", texts_of(facts.faults, Severity::warning), json_string);
    report.list("notes", texts_of(facts.faults, Severity::note), json_string);
    report.list("missed", texts_of(facts.misses, Severity::miss), json_string);
    report.finish();
}

}  // namespace mixdown::report
