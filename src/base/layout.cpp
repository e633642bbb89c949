#include "base/layout.h"

#include <algorithm>
#include <numbers>

#include "base/assert.h"
#include "base/text.h"

namespace mixdown {
namespace {

constexpr double kHalfPower = std::numbers::sqrt2 / 2;

SpeakerGains to_stereo(Speaker speaker) {
    using enum Speaker;
    switch (speaker) {
        case left:
        case left_of_centre: return {1, 0};
        case right:
        case right_of_centre: return {0, 1};
        case centre: return {kHalfPower, kHalfPower};
        case back_left:
        case side_left:
        case top_front_left:
        case top_back_left: return {kHalfPower, 0};
        case back_right:
        case side_right:
        case top_front_right:
        case top_back_right: return {0, kHalfPower};
        case back_centre:
        case top_centre:
        case top_front_centre:
        case top_back_centre: return {0.5, 0.5};
        case lfe:
        case none: break;
    }
    return {};
}

/// A height channel plays on the speaker below it, at half power.
SpeakerGains to_surround(Layout layout, Speaker speaker, bool two_surround_pairs) {
    using enum Speaker;
    const auto onto = [&](std::initializer_list<Speaker> targets, double gain) {
        SpeakerGains gains{};
        for (const Speaker target : targets) {
            if (const std::optional<int> channel = layout.channel_of(target)) gains[*channel] = gain;
        }
        return gains;
    };
    // A source's only pair of surrounds is 5.1's, whether it calls them sides or backs, and 7.1 plays those on its
    // sides.
    const bool has_sides = layout.channel_of(side_left).has_value();
    const bool stays_back = two_surround_pairs && (speaker == back_left || speaker == back_right);
    const bool on_sides = has_sides && !stays_back;
    const double surround_gain = two_surround_pairs && !has_sides ? kHalfPower : 1;
    switch (speaker) {
        case left_of_centre: return onto({left}, 1);
        case right_of_centre: return onto({right}, 1);
        case back_left:
        case side_left: return onto({on_sides ? side_left : back_left}, surround_gain);
        case back_right:
        case side_right: return onto({on_sides ? side_right : back_right}, surround_gain);
        case back_centre: return onto({back_left, back_right}, kHalfPower);
        case top_front_left: return onto({left}, kHalfPower);
        case top_front_right: return onto({right}, kHalfPower);
        case top_centre:
        case top_front_centre: return onto({centre}, kHalfPower);
        case top_back_left: return onto({back_left}, kHalfPower);
        case top_back_right: return onto({back_right}, kHalfPower);
        case top_back_centre: return onto({back_left, back_right}, 0.5);
        default: return onto({speaker}, 1);
    }
}

}  // namespace

std::span<const Layout> Layout::all() {
    static constexpr auto kAll = [] {
        std::array<Layout, kRows.size()> layouts;
        for (std::size_t row = 0; row < layouts.size(); ++row) layouts[row] = Layout(static_cast<std::uint8_t>(row));
        return layouts;
    }();
    return kAll;
}

std::optional<Layout> Layout::named(std::string_view name) {
    for (const Layout layout : all()) {
        if (name == layout.name() || name == layout.key()) return layout;
    }
    return std::nullopt;
}

std::optional<Layout> Layout::with_channels(std::int64_t channels) {
    const auto found = std::ranges::find(all(), channels, &Layout::channels);
    return found != all().end() ? std::optional(*found) : std::nullopt;
}

Layout Layout::of(int channels) {
    MIXDOWN_EXPECTS(with_channels(channels));
    return with_channels(channels).value_or(Layout());
}

std::string Layout::keys_in_words() {
    std::vector<std::string_view> keys;
    for (const Layout layout : all()) keys.push_back(layout.key());
    return alternatives(keys);
}

std::uint32_t Layout::mask() const {
    std::uint32_t bits = 0;
    for (const Channel& channel : speakers()) bits |= 1U << static_cast<unsigned>(channel.speaker);
    return bits;
}

std::optional<int> Layout::channel_of(Speaker speaker) const {
    const auto found = std::ranges::find(speakers(), speaker, &Channel::speaker);
    return found != speakers().end() ? std::optional(static_cast<int>(found - speakers().begin())) : std::nullopt;
}

SpeakerGains Layout::gains_from(Speaker speaker, bool two_surround_pairs) const {
    MIXDOWN_EXPECTS(channels() > 1);
    return surround() ? to_surround(*this, speaker, two_surround_pairs) : to_stereo(speaker);
}

SpeakerGains Layout::gains_from(Layout source, int channel) const {
    return gains_from(source.speakers()[channel].speaker, source.channel_of(Speaker::side_left).has_value());
}

}  // namespace mixdown
