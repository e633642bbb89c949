// Every level of a render.
#pragma once

#include "render/dialog_lead.h"
#include "render/meters.h"
#include "render/mix_job.h"

namespace mixdown::render {

class SceneMeters {
public:
    /// Adds its listeners to `job`. The levels of dialog take an analysis of its files.
    SceneMeters(const scene::Score& score, MixJob& job, bool of_dialog);

    [[nodiscard]] const Meters& mix() const { return mix_; }
    /// `file` has heard the mix as a file holds it, or is mix().
    [[nodiscard]] mastering::Levels levels(const Meters& file, const MixOutcome& outcome) const;

private:
    Frames frames_;
    Meters mix_;
    std::optional<Dialog> dialog_;
    std::optional<DialogLeadMeter> lead_;
};

}  // namespace mixdown::render
