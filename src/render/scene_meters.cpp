#include "render/scene_meters.h"

#include <algorithm>

namespace mixdown::render {

SceneMeters::SceneMeters(const scene::Score& score, MixJob& job, bool of_dialog)
    : frames_(job.range.size()), mix_(score.setup.rate, score.mastering.layout) {
    job.mix.push_back(&mix_);
    if (!of_dialog) return;
    const Dialog& dialog = dialog_.emplace(score, job.length, job.range, job.speed.threads);
    // An integer scene's voices go straight to the master.
    if (!dialog.lines().empty() && score.setup.arithmetic == mixer::Arithmetic::floating)
        job.buses.push_back(&lead_.emplace(score, dialog));
}

mastering::Levels SceneMeters::levels(const Meters& file, const MixOutcome& outcome) const {
    using enum mastering::Level;
    mastering::Levels found = file.levels();
    found[limiter_reduction_db] = {outcome.limiter_reduction.value};
    if (lead_) found[dialog_lead] = lead_->worst();
    if (!dialog_) return found;
    found[dialog_lufs] = {dialog_->loudness(file.loudness, file.rate())};
    found.speech_share =
        static_cast<double>(audio::total_frames(dialog_->spoken())) / static_cast<double>(std::max<Frames>(frames_, 1));
    return found;
}

}  // namespace mixdown::render
