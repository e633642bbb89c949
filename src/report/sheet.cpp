// The sheet that `measure --plot` writes.
#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "report/levels.h"
#include "report/measurement.h"
#include "report/quoting.h"
#include "report/ruler.h"

namespace mixdown::report {
namespace {

constexpr std::string_view kSheetHead = R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>Measurements</title>
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2128; max-width: 46rem; margin: 2rem auto; padding: 0 1rem }
section { margin-top: 2rem; break-inside: avoid }
h2 { font-size: 1.1rem; margin: 0; overflow-wrap: anywhere }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
th { overflow-wrap: anywhere } a { color: inherit }
th, td { text-align: left; padding: .2rem .6rem .2rem 0; border-bottom: 1px solid #d8dee4; font-weight: normal }
thead th, p { color: #57606a }
svg { width: 100%; margin-top: .8rem; font-size: 11px }
.met { color: #116329; font-weight: 600 } .miss { color: #b3261e; font-weight: 600 } .doubt { color: #8a6100; font-weight: 600 }
</style>
<h1>Measurements</h1>
)";

std::string verdict_cell(bool met) { return met ? R"(<td class="met">met)" : R"(<td class="miss">missed)"; }

std::string level_rows(const Measurement& measured) {
    std::string rows;
    for (const mastering::LevelKind& kind : mastering::kLevelKinds) {
        if (kind.needs_scene) continue;
        const mastering::Reading& reading = measured.levels[kind.level];
        const std::optional<scene::ExpectedRange>& limit = measured.limits[kind.level];
        rows += fmt::format("<tr><th>{}<td>{}<td>{}<td>{}{}\n", kind.title,
                            reading.value ? fmt::format("{} {}", level_text(reading.value), kind.unit) : "none",
                            reading.at ? clock_text(measured.rate.frames(*reading.at), measured.rate, 1) : "",
                            limit ? limit_in_words(*limit) : "",
                            limit ? verdict_cell(meets(kind.level, reading, *limit)) : "<td>");
    }
    return rows;
}

/// The short-term loudness, with a line at each miss and each finding that has a time.
std::string loudness_chart(const Measurement& measured) {
    constexpr double kLeft = 30;
    constexpr double kWidth = 680;
    const auto y = [](double lufs) { return 8 - 2 * std::clamp(lufs, -60.0, 0.0); };
    if (measured.loudness.size() < 2) return "";
    std::string chart = R"(<svg viewBox="0 0 720 148" role="img" aria-label="Short-term loudness">)";
    for (int lufs = 0; lufs >= -60; lufs -= 20)
        chart += fmt::format(R"(<path d="M{} {}h{}" stroke="#d8dee4"/><text x="24" y="{}" text-anchor="end">{}</text>)",
                             kLeft, y(lufs), kWidth, y(lufs) + 4, lufs);
    chart += R"(<polyline fill="none" stroke="#0b5cad" points=")";
    for (std::size_t point = 0; point < measured.loudness.size(); ++point)
        chart +=
            fmt::format("{:.1f},{:.1f} ",
                        kLeft + kWidth * static_cast<double>(point) / static_cast<double>(measured.loudness.size() - 1),
                        y(measured.loudness[point]));
    chart += R"("/>)";
    const auto mark = [&](Frame frame, std::string_view colour) {
        if (frame > 0)
            chart +=
                fmt::format(R"(<path d="M{:.1f} 8v120" stroke="{}"/>)",
                            kLeft + kWidth * static_cast<double>(frame) / static_cast<double>(measured.frames), colour);
    };
    for (const mastering::Finding& finding : measured.findings) mark(measured.rate.frames(finding.start), "#bf8700");
    for (const Fault& miss : measured.misses) mark(miss.frame.value_or(0), "#b3261e");
    return chart +
           fmt::format(
               R"(<text x="{}" y="143">Short-term loudness, in LUFS</text><text x="{}" y="143" text-anchor="end">{}</text></svg>)",
               kLeft, kLeft + kWidth, clock_text(measured.frames, measured.rate, 0));
}

std::string verdict_of(const Measurement& measured) {
    std::string verdict = !measured.judged          ? ""
                          : measured.misses.empty() ? R"(<span class="met">passes</span>)"
                                                    : R"(<span class="miss">does not pass</span>)";
    if (measured.findings.empty()) return verdict;
    return fmt::format(R"({}{}<span class="doubt">{}</span>)", verdict, verdict.empty() ? "" : ", with ",
                       counted(std::ssize(measured.findings), "finding"));
}

std::string summary_of(std::span<const Measurement> files) {
    std::string rows;
    for (std::size_t index = 0; index < files.size(); ++index) {
        const Measurement& measured = files[index];
        const auto level = [&](mastering::Level which) {
            return measured.levels[which].value ? level_text(measured.levels[which].value) : "none";
        };
        rows += fmt::format("<tr><th><a href=\"#{}\">{}</a><td>{}<td>{}<td>{}\n", index + 1, xml_text(measured.name()),
                            level(mastering::Level::lufs), level(mastering::Level::true_peak_db), verdict_of(measured));
    }
    return "<table><thead><tr><th>File<th>LUFS<th>dBTP<th></thead>\n" + rows + "</table>\n";
}

/// As its publisher writes it.
std::string_view title_of(std::string_view specification) {
    for (const auto& [key, title] :
         {std::pair("r128", "EBU R 128"), {"r128s1", "EBU R 128 s1"}, {"a85", "ATSC A/85"}, {"acx", "ACX"}}) {
        if (specification == key) return title;
    }
    return specification;
}

std::string section_of(const Measurement& measured, std::size_t number) {
    std::string remarks;
    for (const Fault& miss : measured.misses)
        remarks += fmt::format("<li><span class=\"miss\">Missed:</span> {}\n", xml_text(miss.message));
    for (const mastering::Finding& finding : measured.findings)
        remarks += fmt::format("<li>At {}: {}\n", clock_text(measured.rate.frames(finding.start), measured.rate),
                               xml_text(finding.message));
    const std::string verdict =
        measured.judged || !measured.findings.empty() ? " &middot; " + verdict_of(measured) : "";
    return fmt::format(
        "<section id=\"{}\"><h2>{}</h2>\n<p>{} &middot; {} Hz &middot; "
        "{}{}</p>\n<table><thead><tr><th>Level<th>Measured<th>At<th>Limit<th></thead>\n{}</table>\n{}\n<ul>{}</ul></"
        "section>\n",
        number, xml_text(measured.name()), clock_text(measured.frames, measured.rate), measured.rate.hz,
        counted(measured.channels, "channel"), verdict, level_rows(measured), loudness_chart(measured), remarks);
}

}  // namespace

std::string measurement_sheet(std::span<const Measurement> files, std::span<const Fault> unreadable,
                              std::string_view specification) {
    std::string page(kSheetHead);
    page += "<p>Loudness and true peak follow ITU-R BS.1770-4, and EBU Tech 3341 and 3342.";
    if (std::ranges::any_of(files, &Measurement::judged)) {
        const auto passed = std::ranges::count_if(files, [](const Measurement& one) { return one.misses.empty(); });
        const bool has_tracks = std::ranges::any_of(files, [](const Measurement& one) { return one.tracks > 1; });
        page += fmt::format(" Checked against <strong>{}</strong>. Within the limits: {} of {}.",
                            xml_text(title_of(specification)), passed,
                            counted(std::ssize(files) + std::ssize(unreadable), has_tracks ? "sound track" : "file"));
    }
    page += "</p>\n";
    for (const Fault& error : unreadable)
        page += fmt::format("<p><span class=\"miss\">Not measured:</span> {}</p>\n", xml_text(error.message));
    if (files.size() > 1) page += summary_of(files);
    for (std::size_t index = 0; index < files.size(); ++index) page += section_of(files[index], index + 1);
    return page;
}

}  // namespace mixdown::report
