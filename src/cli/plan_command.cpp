#include "cli/batch_console.h"
#include "cli/commands.h"
#include "jobs/batch/batch_render.h"
#include "jobs/deliver/plan.h"

namespace mixdown::cli {
namespace {

/// A list with a plan for each row, and nothing if any fails.
Exit plan_rows(const Arguments& call, jobs::Request request, Console& console) {
    request.overrides.mixes = false;
    BatchConsole rows(console);
    const jobs::Batch batch(std::move(request), jobs::read_batch_table(call.each), rows.observer());
    std::string plans;
    jobs::write_batch(batch, call.outputs, [&](jobs::Job& job, const jobs::RenderOutputs& outputs) -> jobs::RowEnding {
        return [&plans, plan = jobs::plan_job(job, outputs.captions)] {
            plans.append(plans.empty() ? "[" : ", ").append(plan, 0, plan.size() - 1);
        };
    });
    const Exit status = rows.finish();
    if (status == Exit::done) console.print(plans + "]\n");
    console.say(rows.summary("planned"));
    return status;
}

Exit print_plan(const Arguments& call, Console& console) {
    jobs::Request request = console.connect(call.request);
    request.scene.file = path_of(call.operands.front());
    if (!call.each.empty()) return plan_rows(call, std::move(request), console);
    console.print(jobs::plan_scene(std::move(request), call.outputs.captions));
    return Exit::done;
}

}  // namespace

void add_plan(CLI::App& app, Call& call) {
    call.add(app, "plan", "Print when everything plays, as JSON", jobs::command::kPlan,
             {"SCENE", "The scene, or - for standard input", 1}, print_plan);
}

}  // namespace mixdown::cli
