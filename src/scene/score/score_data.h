// What a Score keeps to itself.
#pragma once

#include "audio/ffmpeg/picture.h"
#include "scene/compose/compose.h"
#include "scene/compose/vars.h"
#include "scene/score/overrides.h"
#include "scene/score/prepared_uses.h"
#include "scene/score/schedule.h"
#include "scene/score/score.h"
#include "scene/score/store.h"

namespace mixdown::scene {

struct ScoreData {
    /// Throws SceneError.
    ScoreData(Document parsed, Path scene_folder, Overrides options);

    Overrides overrides;
    Path folder;
    std::optional<audio::VideoFacts> video;
    Vars vars;
    std::vector<SourceFile> sources;
    std::vector<Fault> reading_messages;  ///< From its tables, its timelines and its migration.
    Document document;

    TimeBase clock;
    Names names;
    Schedule schedule;
    PreparedUses prepared;
    Store store;
    bool standard_input_taken = false;  ///< By the scene, or by the rows of a batch.
    bool follows_words = false;         ///< It has a duck with a threshold, so its clips have been measured.

    // The events have the first tags. Then each bus's set-up has one, and then the listener's.
    [[nodiscard]] std::uint32_t tag_of_bus(std::uint32_t bus) const { return document.event_count() + bus; }
    [[nodiscard]] std::uint32_t tag_of_listener() const { return tag_of_bus(names.buses.size()); }
    /// The root, for a tag that stands for no event and no bus.
    [[nodiscard]] Node node_of(std::uint32_t tag) const {
        if (tag < document.event_count()) return document.event(tag);
        const Node bus = tag < tag_of_listener() ? names.buses[tag - document.event_count()] : Node();
        return bus ? bus : document.root();
    }

private:
    /// Takes the picture from the scene's `video`, unless there is one. Throws InputError.
    void open_video(std::string_view written);
    PictureClock picture_clock(std::string_view written);
};

VoiceLabel label_of(Node event, const Sounds& sounds);

}  // namespace mixdown::scene
