// Cuts a block at fixed places on the timeline, so that what is done there does not depend on the block.
#pragma once

#include <algorithm>

#include "base/assert.h"
#include "base/buffer.h"

namespace mixdown::dsp {

/// Calls `body(piece, its first frame)` for each part of `block` between multiples of `spacing`. `first` is not
/// negative.
template <typename Body>
void for_each_piece(StereoBlock block, Frame first, Frames spacing, const Body& body) {
    MIXDOWN_EXPECTS(first >= 0 && spacing > 0);
    for (Frame done = 0; done < block.frames;) {
        const Frames count = std::min(block.frames - done, spacing - (first + done) % spacing);
        body(block.part(done, count), first + done);
        done += count;
    }
}

}  // namespace mixdown::dsp
