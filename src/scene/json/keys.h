// Every key that the format knows. A document stores these in one byte, so that no later step compares their text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace mixdown::scene {

// clang-format off
#define MIXDOWN_SCENE_KEYS(X) \
    X(album) X(album_artist) X(align) X(amount) X(arithmetic) X(artist) X(at) X(attack) X(automix) X(azimuth) \
    X(beats_per_bar) X(borrow) X(bpm) X(bus) X(buses) X(by) \
    X(capacity) X(ceiling_db) X(channels) X(chapters) X(comment) X(complete) X(count) X(cover) X(crossfade) X(curve) \
    X(chapter) X(composer) X(copyright) X(cut) X(cut_tails) \
    X(date) X(decay) X(declick) X(defaults) X(depth_db) X(doppler) X(duck) X(duration) \
    X(description) X(dialog_lead) X(dialog_loudness) X(dialog_lufs) \
    X(each) X(effects) X(enabled) X(end) X(envelope) X(events) X(every) X(expect) \
    X(fade) X(fade_in) X(fade_out) X(fade_shape) X(file) X(fit) X(format) X(fps) X(from) \
    X(gain) X(gain_jitter) X(gap) X(genre) \
    X(head) X(highpass) X(hold) X(hz) \
    X(id) X(include) \
    X(lfe) X(limiter) X(listener) X(live) X(lookahead) X(loop) X(loudness) X(loudness_range) X(lowpass) X(lufs) \
    X(markers) X(master) X(max_distance) X(max_voices) X(media) X(min_distance) X(mode) X(music) X(mute) \
    X(limiter_reduction_db) X(max_delay) X(max_momentary) X(max_pause) X(max_short_term) X(mono_loss) \
    X(no_overlap) X(noise_floor_db) X(note) \
    X(over) X(overflow) \
    X(pad) X(pan) X(parent) X(pause) X(pitch) X(pitch_jitter) X(play) X(position) X(priority) \
    X(queue) \
    X(rate) X(release) X(resample) X(resume) X(reverse) X(right) X(rms_db) X(rolloff) X(rolloff_scale) \
    X(seed) X(sends) X(set) X(shape) X(shots) X(soft_limit) X(sound) X(sounds) X(spread) X(standard) X(start) \
    X(start_timecode) X(steal) X(steal_fade) X(stop) X(stream) X(stretch) X(sustain) X(sync) \
    X(tags) X(take) X(tempo) X(tempo_range) X(threshold_db) X(title) X(to) X(tone) X(track) X(transpose) X(trim) \
    X(tail) X(text) X(transcript) X(true_peak_db) X(type) \
    X(underrun) X(units_per_metre) X(until) X(up) X(use_channels) \
    X(vars) X(velocity) X(version) X(video)
// clang-format on

/// The values after `none` are the names of effects' parameters that have no enumerator. key_spelled() finds them.
enum class Key : std::uint8_t {
#define MIXDOWN_SCENE_ENUMERATOR(name) name,
    MIXDOWN_SCENE_KEYS(MIXDOWN_SCENE_ENUMERATOR)
#undef MIXDOWN_SCENE_ENUMERATOR
        lasting,  ///< "for"
    condition,    ///< "if"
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
