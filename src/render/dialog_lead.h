// How far each line of dialog stands over everything else.
#pragma once

#include "mixer/bus_stage.h"
#include "render/dialog.h"
#include "render/listener.h"

namespace mixdown::render {

class DialogLeadMeter final : public BusListener {
public:
    /// Both must outlive it.
    DialogLeadMeter(const scene::Score& score, const Dialog& dialog);

    void hear(TileJob& job, mixer::Tile& tile, FrameRange part) override;

    /// Of the worst line. Nothing if nothing else sounds under any.
    [[nodiscard]] mastering::Reading worst() const;

private:
    void split(mixer::Tile& tile, const AudioBlock& speech, const AudioBlock& rest);

    const scene::Score& score_;
    const Dialog& dialog_;
    bool plays_on_master_;
    mastering::LoudnessMeter speech_meter_;
    mastering::LoudnessMeter rest_meter_;
    AudioBuffer speech_;
    AudioBuffer rest_;
    mixer::BusStage::Scratch scratch_;
    OrderedStage stage_;
};

}  // namespace mixdown::render
