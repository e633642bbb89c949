// Where a clip's samples live: in memory, in their own file, or in a temporary one.
#pragma once

#include <memory>
#include <string>

#include "audio/bytes/scratch_file.h"
#include "audio/clips/clip_reader.h"
#include "audio/clips/sample_arena.h"
#include "base/function_ref.h"
#include "mixer/clip.h"

namespace mixdown::audio {

/// Fills a block with the next frames, falling short only at the end. Mono fills the left side alone.
using Producer = FunctionRef<Frames(StereoBlock)>;

/// Frames that a Producer is asked for at a time.
inline constexpr Frames kProducedFrames = 8192;

/// Appends all that `produce` gives to `spool`, and returns it as a plain source. Throws InputError past 100 hours.
std::shared_ptr<const ClipSource> spool_source(const std::shared_ptr<ScratchFile>& spool, const std::string& name,
                                               PcmFormat format, SampleRate rate, Producer produce);

/// Reads the whole of a source whose length is known.
std::shared_ptr<const mixer::Clip> hold_source(SampleArena& arena, const ClipSource& source);
/// Throws InputError if that is longer than any scene can be.
void check_length(const std::string& name, Frames frames, SampleRate rate);

/// A Producer that reads any clip from its start. It may write kOverrun values too many.
class ClipProducer {
public:
    explicit ClipProducer(const mixer::Clip& clip) : clip_(clip) {}
    Frames read(StereoBlock to);

private:
    const mixer::Clip& clip_;
    Frame position_ = 0;
};

}  // namespace mixdown::audio
