// The sound of every bus and of the mix, boiled down to a fixed number of columns for the plot.
#pragma once

#include <vector>

#include "render/listener.h"
#include "scene/score/score.h"

namespace mixdown::report {

class Overview final : public render::BusListener, public render::SoundListener {
public:
    static constexpr int kColumns = 1040;  ///< Of the SVG plot.

    struct Column {
        float peak = 0;
        float duck = 1;     ///< The lowest gain that ducking gave.
        double energy = 0;  ///< Half of the sum over the channels, so a plain voice draws alike in every layout.
    };
    /// Empty for a bus that was neither heard nor ducked.
    using Lane = std::vector<Column>;

    Overview(std::size_t buses, FrameRange range, int columns = kColumns)
        : range_(range), columns_(columns), buses_(buses) {}

    void hear(render::TileJob& job, mixer::Tile& tile, FrameRange part) override;
    void hear(render::TileJob& job, Frame first, const AudioBlock& block) override;

    [[nodiscard]] bool hears_limiter() const override { return true; }
    void hear_limiter(render::TileJob& job, Frame first, std::span<const float> gains) override;

    [[nodiscard]] const Lane& bus(mixer::BusId id) const { return buses_[id]; }
    [[nodiscard]] const Lane& mix() const { return mix_; }
    /// Only its ducks are set, to the limiter's gain. Empty if there is no limiter.
    [[nodiscard]] const Lane& limiter() const { return limiter_; }
    /// Never empty: in a very short range, neighbours share a frame.
    [[nodiscard]] FrameRange frames_of(int column) const;
    [[nodiscard]] double rms(const Lane& lane, int column) const;
    /// The highest peak of the mix, and of the buses after `gain`. It is above 0.
    [[nodiscard]] double full_scale(double gain) const;

private:
    /// Visits each column that `frames` touches, with its share counted from the first of them.
    void for_each_column(Lane& lane, FrameRange frames, FunctionRef<void(Column&, FrameRange)> visit) const;
    void add_sound(Lane& lane, Frame first, const AudioBlock& block) const;
    void add_gains(Lane& lane, Frame first, std::span<const float> gains) const;

    FrameRange range_;
    int columns_;
    std::vector<Lane> buses_;
    Lane mix_;
    Lane limiter_;
    render::OrderedStage buses_stage_;
    render::OrderedStage mix_stage_;
    render::OrderedStage limiter_stage_;
};

float highest_peak(const Overview::Lane& lane);

/// Those beside the master that get a lane.
std::vector<mixer::BusId> buses_shown(const scene::Score& score, const Overview& overview);

}  // namespace mixdown::report
