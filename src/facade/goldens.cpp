#include "facade/goldens.h"

#include <fmt/format.h>

#include "audio/output/output_set.h"
#include "facade/expectations.h"
#include "facade/job.h"
#include "golden/capture.h"
#include "golden/explain.h"
#include "golden/places.h"

namespace mixdown::facade {
namespace {

struct FreshGolden {
    golden::Golden golden;
    std::vector<Path> files_read;
    std::vector<Fault> misses;  ///< Of the scene's `expect`.
};

FreshGolden render_golden(Request request, const std::optional<golden::Golden>& kept) {
    scene::Overrides& overrides = request.overrides;
    if (kept) {
        if (!overrides.seed) overrides.seed = kept->options.seed;
        if (!overrides.duration) overrides.duration = kept->options.duration;
        if (!overrides.channels) overrides.channels = kept->options.channels;
        overrides.vars.insert(kept->options.vars.begin(), kept->options.vars.end());
    }
    Job job(request);
    const scene::Score& score = job.score();
    const scene::Expectations& expect = score.delivery.expect;
    std::optional<render::Meters> meters;
    if (expect.lufs || expect.rms_db || expect.loudness_range || expect.true_peak_db || expect.noise_floor_db)
        meters.emplace(score.setup.rate, score.mastering.channels);
    render::Meters* const listener = meters ? &*meters : nullptr;
    golden::Capture made = golden::capture(score, request.scene.file.parent_path(), request.speed, listener);
    std::vector<Fault> misses = missed_expectations(score, made.golden.frames, listener);
    made.golden.options = {overrides.seed, overrides.duration, overrides.vars, overrides.channels};
    job.warn(made.outcome.warnings);
    job.collect_late_warnings();
    job.enforce_strictness();
    return {std::move(made.golden), job.files_read(), std::move(misses)};
}

}  // namespace

GoldenUpdate update_golden(const Request& request, const Path& folder) {
    GoldenUpdate update{golden::golden_path(request.scene.file, folder)};
    std::optional<golden::Golden> kept;
    try {
        kept = golden::read_golden(update.golden);
    } catch (const InputError&) {
        update.was_unreadable = true;
    }
    const FreshGolden fresh = render_golden(request, kept);
    if (kept != fresh.golden) {
        audio::OutputSet outputs(fresh.files_read);
        outputs.make_folder(update.golden.parent_path());
        outputs.add(update.golden).write(golden::to_json(fresh.golden));
        outputs.commit();
    }
    if (kept) {
        update.change =
            golden::matches(*kept, fresh.golden) ? GoldenUpdate::Change::same : GoldenUpdate::Change::changed;
    }
    for (const golden::GoldenInput& input : fresh.golden.inputs) {
        if (!input.portable) update.unportable.push_back(input.path);
    }
    return update;
}

GoldenCheck check_golden(const Request& request, const Path& folder) {
    const Path path = golden::golden_path(request.scene.file, folder);
    const std::optional<golden::Golden> kept = golden::read_golden(path);
    FreshGolden fresh = render_golden(request, kept);
    GoldenCheck check{.files_read = std::move(fresh.files_read)};
    if (!kept) {
        check.differences = {fmt::format(R"(there is no "{}": "mixdown golden update" makes it)", text_of(path))};
    } else if (!golden::matches(*kept, fresh.golden)) {
        check.differences = golden::explain(*kept, fresh.golden);
    }
    for (const Fault& miss : fresh.misses) check.differences.push_back(miss.text());
    return check;
}

}  // namespace mixdown::facade
