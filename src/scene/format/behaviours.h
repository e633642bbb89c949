// What a scene's version decides. No other code looks at the number.
#pragma once

#include <cstdint>

#include "base/fault.h"

namespace mixdown::scene {

inline constexpr std::int64_t kNewestVersion = 2;

/// The defaults are those of version 1.
struct Behaviours {
    bool effects_follow_cut = false;  ///< A voice's effects run over its cut, and not over the whole file.
    bool envelope_set_glides = false;
    bool sends_move = false;  ///< A `set` of sends follows its `over`.
    bool idle_over_is_error = false;
    bool colons_follow_drop_frame = false;  ///< A timecode with colons counts as `start_timecode` does.
    bool picture_gives_timecode = false;
    bool oversampled_distortion = false;
    bool own_decoders = false;  ///< For MP3 and Opus, in place of the system's.
    bool sines_by_rotation = false;
    /// For a message about something that the first release let pass.
    Severity remark = Severity::note;

    static constexpr Behaviours of_version(std::int64_t version) {
        if (version == 1) return {};
        return {.effects_follow_cut = true,
                .envelope_set_glides = true,
                .sends_move = true,
                .idle_over_is_error = true,
                .colons_follow_drop_frame = true,
                .picture_gives_timecode = true,
                .oversampled_distortion = true,
                .own_decoders = true,
                .sines_by_rotation = true,
                .remark = Severity::warning};
    }
};

}  // namespace mixdown::scene
