// Which of a timeline's markers and shots can be named in a time.
#pragma once

#include <map>

#include "scene/import/edit.h"

namespace mixdown::scene::otio {

class EditNames {
public:
    /// One of the timeline itself goes before any of a clip that has its name.
    void add_marker(const EditMarker& marker, bool of_timeline);
    /// A clip goes before a compound clip that has its name.
    void add_shot(const EditShot& shot, bool is_clip);

    /// In order of time. It warns of those that it leaves out.
    [[nodiscard]] std::vector<EditMarker> markers(ImportLog& log) const;
    [[nodiscard]] std::vector<EditShot> shots() const;

private:
    template <typename Thing>
    struct Claims {
        std::vector<Thing> first;
        std::vector<Thing> second;

        [[nodiscard]] const std::vector<Thing>& best() const { return first.empty() ? second : first; }
    };

    std::map<std::string_view, Claims<EditMarker>> markers_;
    std::map<std::string_view, Claims<EditShot>> shots_;
};

}  // namespace mixdown::scene::otio
