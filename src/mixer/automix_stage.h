// Takes a bus's children into it through an automixer.
#pragma once

#include "dsp/automixer.h"
#include "mixer/tile.h"

namespace mixdown::mixer {

/// It must see the tiles in order, each once the children have run. It does not allocate once it is made.
class AutomixStage {
public:
    explicit AutomixStage(const Setup& setup);

    void run(Tile& tile, BusId bus) noexcept;

private:
    void add(Tile& tile, const Route& route, FrameRange frames) noexcept;

    dsp::Automixer automixer_;
    std::vector<dsp::Automixer::Input> inputs_;
    Buffer<float> gains_;
};

}  // namespace mixdown::mixer
