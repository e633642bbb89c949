// Brings music to a length as an editor would: by leaving out or repeating passages where it matches itself.
#pragma once

#include <optional>

#include "audio/analysis/music_jumps.h"

namespace mixdown::audio {

/// A part of a sound, with the jumps that it offers.
class MusicEditor {
public:
    static constexpr Seconds kKeptStart{1};
    static constexpr Seconds kKeptEnd{4};
    static constexpr Seconds kCrossfade{0.02};
    static constexpr Seconds kLongestPart{1800};
    /// A change of tempo by this share makes up what whole bars cannot.
    static constexpr double kMostTempoChange = 0.03;

    /// `sound` must outlive it.
    MusicEditor(const ClipPairs& sound, FrameRange part);

    /// The passages to play in turn, whose length is within kMostTempoChange of `frames`. Nothing if no edit is clean.
    [[nodiscard]] std::optional<std::vector<FrameRange>> edit(Frames frames) const;
    /// A whole number of seconds, within a few of `length`, that has an edit.
    [[nodiscard]] std::optional<Seconds> nearest_length(Seconds length) const;

private:
    const ClipPairs& sound_;
    FrameRange part_;
    Frames hop_ = 0;
    std::vector<MusicJump> jumps_;
};

}  // namespace mixdown::audio
