#include "golden/junit.h"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>

#include "report/quoting.h"

namespace mixdown::golden {

std::string junit_xml(std::span<const Verdict> verdicts) {
    using report::xml_text;
    const auto count = [&](Verdict::Kind kind) {
        return std::count_if(verdicts.begin(), verdicts.end(),
                             [&](const Verdict& verdict) { return verdict.kind == kind; });
    };
    std::string xml = fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
        "  <testsuite name=\"mixdown golden\" tests=\"{}\" failures=\"{}\" errors=\"{}\">\n",
        verdicts.size(), count(Verdict::Kind::failed), count(Verdict::Kind::broken));
    for (const Verdict& verdict : verdicts) {
        xml += fmt::format(R"(    <testcase classname="golden" name="{0}" file="{0}" time="{1:.3f}")",
                           xml_text(verdict.scene), verdict.seconds);
        if (verdict.kind == Verdict::Kind::passed) {
            xml += "/>\n";
            continue;
        }
        xml += fmt::format(">\n      <{0} message=\"{1}\">{2}</{0}>\n    </testcase>\n",
                           verdict.kind == Verdict::Kind::failed ? "failure" : "error", xml_text(verdict.lines.front()),
                           xml_text(fmt::format("{}", fmt::join(verdict.lines, "\n"))));
    }
    return xml + "  </testsuite>\n</testsuites>\n";
}

}  // namespace mixdown::golden
