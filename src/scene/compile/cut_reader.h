#pragma once

#include <optional>

#include "mixer/clip_view.h"
#include "scene/time/context.h"

namespace mixdown::scene {

/// Reads the places that a voice names in one clip.
class CutReader {
public:
    CutReader(const Context& context, const Object& voice, const mixer::ClipFormat& clip)
        : context_(context), voice_(voice), clip_(clip) {}

    /// From `from` to `to`.
    [[nodiscard]] FrameRange part() const;

    /// `own_loop` is the file's.
    [[nodiscard]] mixer::Cut with_loop(FrameRange part, const std::optional<FrameRange>& own_loop) const;

    /// Whether the voice asks for the clip's last frame only because it is the last, or for frames beyond it.
    [[nodiscard]] bool reaches_end(const mixer::Cut& cut) const;

    /// The frame that `sync` names, which has to lie in `part`.
    [[nodiscard]] std::optional<Frame> sync(FrameRange part) const;

private:
    [[nodiscard]] std::optional<Frame> place(const Entry& entry) const;
    [[nodiscard]] std::optional<Frame> place_inside(const Entry& entry) const;
    /// Where a loop can lie: play may begin inside one, but never goes past the end of the part that it runs toward.
    [[nodiscard]] FrameRange reach(const mixer::Cut& cut) const;
    [[nodiscard]] FrameRange written_loop(const Entry& entry, const mixer::Cut& cut) const;

    const Context& context_;
    const Object& voice_;
    mixer::ClipFormat clip_;
};

}  // namespace mixdown::scene
