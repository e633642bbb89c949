// Writes a scene again, with the control events that were played.
#pragma once

#include "scene/control.h"
#include "scene/script.h"

namespace mixdown::scene {

class Record {
public:
    /// `seed` is the one that pins the event's start, if any does.
    void compiled(std::uint32_t tag, std::shared_ptr<const Document> event, std::optional<std::uint64_t> seed);
    void applied(std::uint32_t tag, Frame frame);

    /// Throws InputError for a name or a path that is not UTF-8.
    [[nodiscard]] std::string text(const Script& script, std::uint64_t seed, const RecordSettings& settings) const;

private:
    struct Line {
        std::shared_ptr<const Document> event;
        std::optional<std::uint64_t> seed;
        std::int64_t applied = 0;
    };
    struct Application {
        std::uint32_t tag;
        Frame frame;
        std::int64_t repeat;
    };

    std::map<std::uint32_t, Line> lines_;
    std::vector<Application> applications_;
};

}  // namespace mixdown::scene
