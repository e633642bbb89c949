// Writes a scene again, with the control events that were played.
#pragma once

#include "scene/control/control_compiler.h"
#include "scene/score/score_data.h"

namespace mixdown::scene {

class Record {
public:
    /// `seeds` are those of the event's start, if it is pinned.
    void compiled(std::uint32_t tag, std::shared_ptr<const Document> event, std::optional<RepeatSeeds> seeds);
    void applied(std::uint32_t tag, Frame frame);

    /// Throws InputError for a name or a path that is not UTF-8.
    [[nodiscard]] std::string text(const ScoreData& data, std::uint64_t seed, const RecordSettings& settings) const;

private:
    struct Line {
        std::shared_ptr<const Document> event;
        std::optional<RepeatSeeds> seeds;
    };
    struct Application {
        std::uint32_t tag;
        Frame frame;
        std::optional<std::uint64_t> seed;
    };

    std::map<std::uint32_t, Line> lines_;
    std::vector<Application> applications_;
};

}  // namespace mixdown::scene
