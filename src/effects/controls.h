// How parameters that move, and key inputs, reach an effect.
#pragma once

#include <initializer_list>
#include <optional>
#include <span>
#include <string_view>

#include "base/audio_block.h"
#include "base/partner.h"
#include "dsp/ramp.h"

namespace mixdown::effects {

/// A movable parameter that does move: it has keys, or its effect has an id.
struct MovingParameter {
    std::size_t effect = 0;  ///< Its place in the list.
    std::string_view name;
    std::size_t element = 0;  ///< Which of an ObjectList's objects it belongs to, if any.
};

/// What steers a Chain over one block.
struct Controls {
    /// One for each MovingParameter, in its own unit. Each either is steady or moves throughout the block.
    std::span<const dsp::Ramp> ramps;
    /// By KeyInput index, the same frames of each key bus. One with no channels, or one that is missing, is silent.
    std::span<const AudioBlock> keys;
    Partner* partner = nullptr;
};

/// The greatest size of each MovingParameter.
using ParameterPeaks = std::span<const double>;

/// What an effect works on in one call.
struct Piece {
    AudioBlock sound;  ///< One pair, or every channel for an effect whose channels are linked.
    AudioBlock key;    ///< What a detector follows: the key input, or else `sound`.
    Frame first = 0;
    std::span<const dsp::Ramp> ramps;
    Partner* partner = nullptr;

    [[nodiscard]] FrameRange frames() const { return {first, first + sound.frames}; }
};

/// An effect's hold on one of its movable parameters.
class Control {
public:
    /// `index` is its place among the MovingParameters, if it is one.
    Control(double setting, std::optional<std::size_t> index) : setting_(setting), index_(index) {}

    [[nodiscard]] bool can_move() const noexcept { return index_.has_value(); }

    /// Its course through `piece`. If it stands still there, `from` and `to` are equal.
    [[nodiscard]] dsp::Ramp over(const Piece& piece) const noexcept {
        if (!index_ || *index_ >= piece.ramps.size()) return dsp::Ramp::steady(setting_);
        const dsp::Ramp& ramp = piece.ramps[*index_];
        return ramp.moves_at(piece.first) ? ramp : dsp::Ramp::steady(ramp.to);
    }

    [[nodiscard]] double peak(ParameterPeaks peaks) const noexcept {
        return index_ && *index_ < peaks.size() ? peaks[*index_] : setting_;
    }

private:
    double setting_;
    std::optional<std::size_t> index_;
};

/// For a ramp from Control::over().
inline bool moves(const dsp::Ramp& ramp) { return ramp.from != ramp.to; }

/// The frames around `frame` over which costly coefficients run in one straight line: its cell on the timeline's grid,
/// cut where any of `ramps` starts or ends. So no block's edge has a say in it.
inline FrameRange glide_around(Frame frame, Frames cell_frames, std::initializer_list<dsp::Ramp> ramps) {
    FrameRange glide{frame - frame % cell_frames, frame - frame % cell_frames + cell_frames};
    for (const dsp::Ramp& ramp : ramps) {
        if (!moves(ramp)) continue;
        for (const Frame corner : {ramp.origin, ramp.end()})
            glide = glide.within(corner <= frame ? FrameRange{corner, kNever} : FrameRange{0, corner});
    }
    return glide;
}

}  // namespace mixdown::effects
