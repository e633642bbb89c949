// What a voice plays and how: the parts of a start that many starts can share.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "dsp/automation.h"
#include "dsp/space.h"
#include "mixer/clip_view.h"

namespace mixdown::mixer {

/// Below Setup::buses.
using BusId = std::uint16_t;
inline constexpr BusId kMaster = 0;

enum class Source : std::uint8_t { clip, sine, square, saw, white, pink };
enum class Resampler : std::uint8_t { sinc, cubic, linear };

/// What a voice may play. With several clips, each start picks one, never the same twice running.
struct ClipSet {
    /// For each file in turn, one for each of its `pairs` of channels.
    std::vector<ClipView> views;
    double pitch_shift = 1;   ///< The product of the voice's pitch_shift effects.
    bool faded_out = false;   ///< The voice's fade-out is in their samples already.
    bool carried_on = false;  ///< Another voice goes on from where its `for` ends, so that is no edge.
    std::uint8_t pairs = 1;   ///< More for surround clips.

    [[nodiscard]] std::uint32_t files() const { return static_cast<std::uint32_t>(views.size() / pairs); }
    [[nodiscard]] std::span<const ClipView> of_file(std::uint32_t file) const {
        return std::span(views).subspan(std::size_t{file} * pairs, pairs);
    }
};

/// x, y and z. Either all have keys or none has.
using VectorValue = std::array<dsp::ControlValue, 3>;

/// The mixer makes attack and release last at least 2 ms.
struct Envelope {
    Frames attack = 0;
    Frames decay = 0;
    double sustain = 1;
    Frames release = 0;
    dsp::Shape shape = dsp::Shape::linear;  ///< Or approach.
    bool operator==(const Envelope&) const = default;
};

struct DistanceModel {
    dsp::Falloff falloff;
    bool doppler = true;
    bool operator==(const DistanceModel&) const = default;
};

struct VoiceCap {
    enum class Steal : std::uint8_t { oldest, quietest };
    std::int32_t voices = 0;
    Steal steal = Steal::oldest;
    Frames fade = 0;
    bool operator==(const VoiceCap&) const = default;
};

struct Send {
    BusId to = kMaster;
    dsp::ControlValue gain{1};
    dsp::Shape shape = dsp::Shape::linear;  ///< Of a bus's move to a constant gain.
};

struct Patch {
    static constexpr std::size_t kMostSends = 16;

    Source source = Source::clip;
    Resampler resampler = Resampler::sinc;
    dsp::Shape fade_shape = dsp::Shape::equal_power;
    bool fixed_pitch = false;  ///< For streams: nothing changes the speed.
    float spread = 30;         ///< How many degrees a stereo clip's sides lie from its azimuth.
    std::span<const Send> sends;

    // The named sound's, which multiply the start's.
    dsp::ControlValue gain{1};
    dsp::ControlValue pitch{1};

    Semitones pitch_jitter;
    double gain_jitter = 0;
    std::optional<VoiceCap> cap;

    std::optional<Envelope> envelope;
    DistanceModel distance;
};

}  // namespace mixdown::mixer
