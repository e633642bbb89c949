// A scene's events and objects as flat lists of texts, which goldens keep and compare.
#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "scene/format/quantities.h"
#include "scene/score/score.h"
#include "scene/score/score_data.h"

namespace mixdown::scene {
namespace {

/// One spelling for each value, so that "0dB" and 1 are the same gain.
std::string written_value(Node node) {
    if (node.is(Kind::list) || node.is(Kind::object)) return json_text(node);
    if (const std::optional<double> gain = node.key() == Key::gain ? read_gain(node.text()) : std::nullopt) {
        if (*gain == 0) return "-inf dB";
        return fmt::format("{} dB", static_cast<double>(math::nearest(1000 * Decibels::from_gain(*gain).value)) / 1000);
    }
    if (node.is(Kind::number)) return fmt::format("{}", to_number(node.text()).value_or(0));
    return std::string(node.text());
}

bool is_list_of_objects(Node node) {
    return node.is(Kind::list) && node.begin() != node.end() && (*node.begin()).is(Kind::object);
}

/// A member inside another has a key such as "effects/0/mix".
void flatten(Node node, const std::string& prefix, WrittenFields& fields) {
    std::size_t index = 0;
    for (const Node member : node) {
        const std::string key = prefix + (node.is(Kind::list) ? std::to_string(index++) : std::string(member.name()));
        if (member.key() == Key::note) continue;
        if ((member.is(Kind::object) && member.begin() != member.end()) || is_list_of_objects(member)) {
            flatten(member, key + '/', fields);
        } else {
            fields.emplace_back(key, written_value(member));
        }
    }
}

WrittenFields written_fields(Node object) {
    WrittenFields fields;
    flatten(object, "", fields);
    std::ranges::sort(fields);
    return fields;
}

}  // namespace

bool names_a_verb(std::string_view key) { return is_verb(key_spelled(key)); }

std::uint32_t Score::event_count() const { return data_->document.event_count(); }

WrittenFields Score::written_event(std::uint32_t tag) const { return written_fields(data_->document.event(tag)); }

std::vector<WrittenObject> Score::written_objects() const {
    const Node scene = data_->document.root();
    std::vector<WrittenObject> objects;
    for (const auto& [key, kind] : {std::pair(Key::sounds, "sound"), {Key::buses, "bus"}}) {
        for (const Node named : scene.find(key)) {
            if (named.is(Kind::object)) objects.push_back({kind, std::string(named.name()), written_fields(named)});
        }
    }
    WrittenObject whole{"settings", "scene"};
    for (const Node member : scene) {
        const Key key = member.key();
        if (key == Key::master || key == Key::listener) {
            objects.push_back({"settings", std::string(spelling(key)), written_fields(member)});
        } else if (key == Key::version || key == Key::seed || key == Key::bpm || key == Key::fps ||
                   key == Key::arithmetic || key == Key::declick) {
            whole.fields.emplace_back(member.name(), written_value(member));
        }
    }
    objects.push_back(std::move(whole));
    return objects;
}

}  // namespace mixdown::scene
