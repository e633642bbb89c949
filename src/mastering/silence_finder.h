// Finds digital silence: 10 ms or more of zeros in every channel.
#pragma once

#include <optional>

#include "base/audio_block.h"

namespace mixdown::mastering {

class SilenceFinder {
public:
    explicit SilenceFinder(SampleRate rate) : shortest_(rate.milliseconds(10)) {}

    /// The longest block that add() takes. No silence fits inside one, so only its ends need a look.
    [[nodiscard]] Frames piece() const { return shortest_ + 1; }

    /// Returns the silence that has ended in `block`, if one has.
    std::optional<FrameRange> add(const AudioBlock& block) noexcept;

    /// Where the last silence has ended, or has got to. 0 if there has been none.
    [[nodiscard]] Frame last_end() const { return frame_ - zeros_from_ >= shortest_ ? frame_ : last_end_; }

private:
    Frames shortest_;
    Frame frame_ = 0;
    Frame zeros_from_ = 0;
    Frame last_end_ = 0;
};

}  // namespace mixdown::mastering
