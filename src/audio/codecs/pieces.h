// Sounds that were joined end to end in one file, as streaming services send them and as cat makes them.
#pragma once

#include <vector>

#include "audio/codecs/sound.h"

namespace mixdown::audio {

/// The pieces in order, at the first's rate and with `channels` channels. Mono and stereo pieces are converted.
/// Throws InputError if a piece with more channels would have to be. There is at least one piece.
Sound join_pieces(std::vector<Sound> pieces, int channels);

}  // namespace mixdown::audio
