// Renders scenes that a test writes out, and keeps the sound in memory.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <sstream>
#include <string>

#include "render/cues.h"
#include "render/mix_job.h"
#include "support/catch.h"
#include "support/scratch_folder.h"

namespace mixdown::test {

inline constexpr double kPi = 3.14159265358979323846;

/// `text` with the values in place of its "@"s.
template <typename... Values>
std::string with(std::string text, const Values&... values) {
    const auto put = [&](const auto& value) {
        std::ostringstream spelt;
        spelt.precision(12);
        spelt << value;
        text.replace(text.find('@'), 1, spelt.str());
    };
    (put(values), ...);
    return text;
}

inline std::span<const float> part(const Signal& signal, std::size_t begin, std::size_t end) {
    return std::span(signal).subspan(begin, std::min(end, signal.size()) - begin);
}

/// How far `frame` is through the `frames` from `begin`, from 0 to 1.
inline double progress(double frame, double begin, double frames) {
    return std::clamp((frame - begin) / frames, 0.0, 1.0);
}

struct Sound {
    Signal left;
    Signal right;
};

struct Mix : Sound {
    render::MixOutcome outcome;
    std::map<std::string, Sound> stems;
};

struct Take {
    render::SpeedOptions speed;
    std::optional<FrameRange> range;
    bool stems = false;
    audio::ClipLibrary::Budget budget;
};

/// Its folder starts with dc.wav (4 s of 0.5), click.wav (one frame of 0.5), noise.wav (1 s) and ten.wav (i / 16).
class Studio {
public:
    Studio();

    /// `events` are the elements of that list, and `fields` the scene's other members.
    [[nodiscard]] Mix render(const std::string& events, const std::string& fields = "", const Take& take = {}) const;
    [[nodiscard]] Signal left(const std::string& events, const std::string& fields = "") const {
        return render(events, fields).left;
    }
    [[nodiscard]] std::vector<render::Cue> cues(const std::string& events, const std::string& fields = "") const;

    /// Formulas are simplest with hard edges and a clamp, so scenes get `"declick": 0` and no guard unless this is
    /// unset.
    bool plain = true;
    ScratchFolder folder;
    Signal noise = test::noise(kRate);

private:
    std::unique_ptr<scene::Score> load(const std::string& events, const std::string& fields,
                                       audio::ClipLibrary& library) const;
};

}  // namespace mixdown::test
