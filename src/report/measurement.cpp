#include "report/measurement.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "report/json_writer.h"
#include "report/levels.h"
#include "report/ruler.h"

namespace mixdown::report {

std::string measurement_json(const Measurement& measured) {
    const auto finding_json = [](const mastering::Finding& finding) {
        return fmt::format(R"({{"kind": "{}", "start_seconds": {:.3f}, "message": {}}})", finding.kind,
                           finding.start.value, json_string(finding.message));
    };
    return fmt::format(
        R"({{"file": {}, "track": {}, "rate": {}, "channels": {}, "frames": {}, {}, "missed": {}, "findings": {}}})",
        json_string(measured.file), measured.track, measured.rate.hz, measured.channels, measured.frames,
        level_fields(measured.levels, false),
        inline_list(measured.misses, [](const Fault& miss) { return json_string(miss.message); }),
        inline_list(measured.findings, finding_json));
}

std::string measurement_table(std::span<const Measurement> files) {
    // In the order of the levels.
    constexpr std::array kHeadings{"LUFS", "range", "peak", "RMS", "floor", "max S", "max M", "mono", "head", "tail"};
    std::string text =
        fmt::format("{:>7}{:>12}{:>7}{:>3}  {}\n", fmt::join(kHeadings, ""), "length", "rate", "ch", "file");
    for (const Measurement& measured : files) {
        for (std::size_t column = 0; column < kHeadings.size(); ++column) {
            const std::optional<double> value = measured.levels.values.at(column).value;
            const std::string figure = value ? level_text(value) : "-";
            text += fmt::format("{:>7}", figure.size() > 6 ? fmt::format("{:.1f}", value.value_or(0)) : figure);
        }
        const char* verdict = !measured.judged ? "" : measured.misses.empty() ? ": passes" : ": MISSES";
        text += fmt::format("{:>12}{:>7}{:>3}  {}{}\n", clock_text(measured.frames, measured.rate, 2), measured.rate.hz,
                            measured.channels, printable(measured.name()), verdict);
    }
    return text;
}

}  // namespace mixdown::report
