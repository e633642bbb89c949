// What Resolve, Premiere and the FCP XML converter say about an item's sound, each in its own metadata.
#pragma once

#include "scene/import/edit.h"

namespace mixdown::scene::otio {

struct Retiming {
    Rational speed = 1;  ///< Above 0.
    bool reversed = false;
    bool frozen = false;

    [[nodiscard]] bool plain() const { return speed == 1 && !reversed; }
};

Retiming read_retiming(Node item);

/// How the times in an item's effects come to lie on the timeline.
struct ItemClock {
    Period slot;            ///< Without handles.
    Rational source_start;  ///< The item's own time at the start of its slot.
    Rational outer_speed;   ///< Of what it lies in.
    Rational fps;
    bool retimed = false;
};

bool is_switched_on(Node item);

/// Adds the item's effects to `mix`, and warns of each that it cannot carry over.
void read_item_mix(Node item, const ItemClock& clock, ClipMix& mix, ImportLog& log);

std::vector<SourceChannel> read_source_channels(Node clip);

/// The editor's name for it, which may be empty.
std::string_view curve_name_of(Node transition);
/// Nothing for a curve whose course is not known.
std::optional<dsp::Shape> shape_of_curve(std::string_view name);

}  // namespace mixdown::scene::otio
