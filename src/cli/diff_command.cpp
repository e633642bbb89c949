#include <fmt/core.h>

#include <cmath>

#include "audio/output/output_set.h"
#include "cli/commands.h"
#include "golden/difference.h"
#include "jobs/deliver/file_names.h"
#include "jobs/load/job.h"
#include "report/comparison_page.h"
#include "report/ruler.h"

namespace mixdown::cli {
namespace {

using golden::Difference;

std::string place_text(const Difference::Place& place, const Difference::Shape& shape) {
    std::string channel = shape.channels == 1 ? "" : fmt::format(", channel {}", place.channel);
    if (shape.channels == 2) channel = place.channel == 0 ? ", left" : ", right";
    return fmt::format("frame {} ({}){}: {} and {}", place.frame, report::clock_text(place.frame, shape.rate), channel,
                       place.a, place.b);
}

std::string differences_text(const Difference& found) {
    const auto& [a, b] = std::tie(found.a, found.b);
    std::string text;
    if (a.rate != b.rate) text += fmt::format("rates differ: {} and {} Hz\n", a.rate.hz, b.rate.hz);
    if (a.channels != b.channels) text += fmt::format("channels differ: {} and {}\n", a.channels, b.channels);
    if (!text.empty()) return text;

    if (found.first && found.largest) {
        const double apart = std::abs(double{found.largest->a} - found.largest->b);
        const std::string level =
            std::isfinite(apart) ? fmt::format(" ({:.1f} dBFS)", Decibels::from_gain(apart).value) : "";
        text += fmt::format("first difference: {}\n", place_text(*found.first, a));
        text += fmt::format("largest difference: {:.6g}{} at {}\n", apart, level, place_text(*found.largest, a));
        text +=
            fmt::format("samples that differ: {} of {}\n", found.samples, std::min(a.frames, b.frames) * a.channels);
    } else {
        text += fmt::format("first difference: frame {}, where the shorter file ends\n", std::min(a.frames, b.frames));
    }
    if (a.frames != b.frames) text += fmt::format("lengths differ: {} and {} frames\n", a.frames, b.frames);
    return text;
}

Exit diff_files(const Arguments& options, Console& console) {
    const Path a = path_of(options.operands[0]);
    const Path b = path_of(options.operands[1]);
    const Path& plot = options.outputs.plot;
    if (plot == "-") throw InputError("--plot needs a file: the differences go to standard output");
    jobs::check_name(plot, "a comparison", ".html .htm");
    audio::OutputSet outputs({a, b});
    audio::OutputFile* page = plot.empty() ? nullptr : &outputs.add(plot);

    report::Comparison comparison;
    const Difference found = golden::compare_files(a, b, page != nullptr ? &comparison : nullptr);
    std::vector<Fault> warnings;
    for (const std::string& warning : found.warnings) console.show(warnings.emplace_back(Fault{.message = warning}));
    if (console.strict) jobs::refuse_warnings(warnings);
    if (page != nullptr) {
        page->write(report::comparison_page(comparison, a, b, plot));
        outputs.commit();
    }
    if (!found.none()) {
        console.print(differences_text(found));
        return Exit::mismatch;
    }
    console.say(fmt::format("the samples are equal, in all {}", counted(found.a.frames, "frame")));
    return Exit::done;
}

}  // namespace

void add_diff(CLI::App& app, Call& call) {
    call.add(app, "diff", "Show where two sound files differ", jobs::command::kDiff, {"FILE", "Two sound files", 2},
             diff_files);
}

}  // namespace mixdown::cli
