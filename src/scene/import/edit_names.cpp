#include "scene/import/edit_names.h"

#include <fmt/core.h>

#include "base/limits.h"
#include "base/text.h"
#include "scene/time/times.h"

namespace mixdown::scene::otio {
namespace {

/// Why the markers of one name cannot be had; empty if they can.
std::string objection_to(std::string_view name, const std::vector<EditMarker>& namesakes) {
    const Rational& at = namesakes.front().at;
    // The picture and the sound of one clip each carry its markers.
    if (std::any_of(namesakes.begin(), namesakes.end(), [&](const EditMarker& other) { return other.at != at; }))
        return fmt::format("{} markers have that name", namesakes.size());
    if (name != trimmed(name)) return "its name begins or ends with a space";
    if (name == spelling(Key::note)) return "a scene takes that name for a comment";
    if (reads_as_time(name, {})) return "its name reads as a time";
    if (!Period{-limits::kSeconds, limits::kSeconds}.holds(at)) return "it lies too far from the timeline's start";
    return "";
}

}  // namespace

void EditNames::add_marker(const EditMarker& marker, bool of_timeline) {
    Claims<EditMarker>& claims = markers_[marker.name];
    (of_timeline ? claims.first : claims.second).push_back(marker);
}

void EditNames::add_shot(const EditShot& shot, bool is_clip) {
    if (shot.name.empty()) return;
    Claims<EditShot>& claims = shots_[shot.name];
    (is_clip ? claims.first : claims.second).push_back(shot);
}

std::vector<EditMarker> EditNames::markers(ImportLog& log) const {
    std::vector<EditMarker> kept;
    for (const auto& [name, claims] : markers_) {
        if (name.empty()) {
            // Those of a clip are the marks that anyone leaves in footage.
            for (const EditMarker& marker : claims.first)
                log.warn(marker.node,
                         fmt::format("the marker at {:.3f} s is left out: it has no name", marker.at.to_double()));
            continue;
        }
        const EditMarker& marker = claims.best().front();
        if (const std::string objection = objection_to(name, claims.best()); !objection.empty()) {
            log.warn(claims.best().back().node,
                     fmt::format("the marker {} is left out: {}", in_quotes(name), objection));
            continue;
        }
        kept.push_back(marker);
        const auto other = std::find_if(claims.second.begin(), claims.second.end(),
                                        [&](const EditMarker& one) { return one.at != marker.at; });
        if (other != claims.second.end()) {
            log.warn(other->node,
                     fmt::format("a clip's marker {} is left out: the timeline has one of that name", in_quotes(name)));
        }
    }
    std::stable_sort(kept.begin(), kept.end(), [](const auto& a, const auto& b) { return a.at < b.at; });
    return kept;
}

std::vector<EditShot> EditNames::shots() const {
    std::vector<EditShot> kept;
    for (const auto& named : shots_) {
        if (named.second.best().size() == 1) kept.push_back(named.second.best().front());
    }
    std::stable_sort(kept.begin(), kept.end(),
                     [](const auto& a, const auto& b) { return a.shown.begin < b.shown.begin; });
    return kept;
}

}  // namespace mixdown::scene::otio
