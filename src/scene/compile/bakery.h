// Does once what the voices of a much played clip would each do again. That changes no bit.
#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "mixer/commands.h"

namespace mixdown::scene {

class Bakery {
public:
    /// For a start that happens `times` times.
    void count(const std::shared_ptr<mixer::ClipSet>& clips, const mixer::Start& start, std::int64_t times);
    /// Converts and reverses views, and makes their copies for `sinc` pitches: the most played first, within budgets.
    void bake(int threads);

private:
    struct Uses {
        std::shared_ptr<mixer::ClipSet> clips;
        std::int64_t plays = 0;
        /// How many times over each band's copy would be made.
        std::vector<std::pair<const dsp::PitchBand*, double>> copies;
    };

    void bake_views();
    void bake_copies(int threads);

    std::vector<Uses> uses_;
    std::unordered_map<const mixer::ClipSet*, std::size_t> places_;
};

}  // namespace mixdown::scene
