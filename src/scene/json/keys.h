// Every key that the format knows. A document stores these in one byte, so that no later step compares their text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace mixdown::scene {

// clang-format off
#define MIXDOWN_SCENE_KEYS(X) \
    X(amount) X(arithmetic) X(at) X(attack) \
    X(beats_per_bar) X(bpm) X(bus) X(buses) X(by) \
    X(capacity) X(ceiling_db) X(channels) X(count) X(crossfade) X(curve) X(cut_tails) \
    X(decay) X(depth_db) X(doppler) X(duck) X(duration) \
    X(effects) X(enabled) X(end) X(envelope) X(events) X(every) \
    X(fade) X(fade_in) X(fade_out) X(fade_shape) X(file) X(format) X(fps) X(from) \
    X(gain) X(gain_jitter) \
    X(highpass) X(hold) X(hz) \
    X(id) \
    X(limiter) X(listener) X(live) X(lookahead) X(loop) X(loudness) X(lowpass) \
    X(markers) X(master) X(max_distance) X(max_voices) X(min_distance) X(mode) X(music) X(mute) \
    X(note) \
    X(over) X(overflow) \
    X(pan) X(parent) X(pause) X(pitch) X(pitch_jitter) X(play) X(position) X(priority) \
    X(rate) X(release) X(resample) X(resume) X(reverse) X(right) X(rolloff) X(rolloff_scale) \
    X(seed) X(sends) X(set) X(shape) X(soft_limit) X(sounds) X(start) X(start_timecode) X(steal) X(steal_fade) \
    X(stop) X(stream) X(sustain) X(sync) \
    X(to) X(tone) X(type) \
    X(underrun) X(units_per_metre) X(until) X(use_channels) \
    X(vars) X(velocity) X(version)
// clang-format on

/// The values after `none` are the names of effects' parameters that have no enumerator. key_spelled() finds them.
enum class Key : std::uint8_t {
#define MIXDOWN_SCENE_ENUMERATOR(name) name,
    MIXDOWN_SCENE_KEYS(MIXDOWN_SCENE_ENUMERATOR)
#undef MIXDOWN_SCENE_ENUMERATOR
        lasting,  ///< "for"
    schema,       ///< "$schema"
    other,        ///< Any other text.
    none,         ///< An element of a list, or the root.
};

/// The size of a table that any key can index.
inline constexpr std::size_t kKeyCount = 256;

constexpr std::size_t index_of(Key key) { return static_cast<std::size_t>(key); }

/// Empty for `other` and `none`.
std::string_view spelling(Key key);
/// `other` for a text that is no key.
Key key_spelled(std::string_view text);

}  // namespace mixdown::scene
