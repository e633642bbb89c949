#include "cli/commands.h"
#include "jobs/load/job.h"
#include "jobs/measure/measure.h"

namespace mixdown::cli {
namespace {

Exit measure_files(const Arguments& options, Console& console) {
    std::vector<Path> places;
    places.reserve(options.operands.size());
    for (const std::string& operand : options.operands) places.push_back(path_of(operand));
    console.status("measuring");
    const jobs::Measurements measured = jobs::measure(places, options.measure, options.request.speed.threads);

    if (options.json) {
        std::string list;
        for (const report::Measurement& file : measured.files)
            list += (list.empty() ? "\n  " : ",\n  ") + report::measurement_json(file);
        console.print('[' + list + "\n]\n");
    } else if (!measured.files.empty() && options.measure.sheet != "-") {
        console.print(report::measurement_table(measured.files));
    }

    Exit status = measured.errors.empty() ? Exit::done : Exit::bad_input;
    std::vector<Fault> warnings;
    for (const report::Measurement& file : measured.files) {
        for (const Fault& warning : jobs::warnings_of(file)) console.show(warnings.emplace_back(warning));
        for (const Fault& miss : file.misses) console.message(miss);
        if (!file.misses.empty()) status = std::max(status, Exit::mismatch);
    }
    for (const Fault& error : measured.errors) console.message(error);
    if (console.strict) jobs::refuse_warnings(warnings);
    return status;
}

}  // namespace

void add_measure(CLI::App& app, Call& call) {
    call.add(app, "measure", "Print the levels of finished files, and check them", jobs::command::kMeasure,
             {"FILE", "Sound or video files, or folders of them"}, measure_files);
}

}  // namespace mixdown::cli
