// Speaker layouts (ITU-R BS.775), and the one fold-down between them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace mixdown {

inline constexpr int kMaxMixChannels = 8;

/// Where a channel belongs, in the order of the bits of a WAVE_FORMAT_EXTENSIBLE channel mask.
enum class Speaker : std::uint8_t {
    left,
    right,
    centre,
    lfe,
    back_left,
    back_right,
    left_of_centre,
    right_of_centre,
    back_centre,
    side_left,
    side_right,
    top_centre,
    top_front_left,
    top_front_centre,
    top_front_right,
    top_back_left,
    top_back_centre,
    top_back_right,
    none  ///< A channel beyond those that a mask names.
};

/// What one channel gives to each channel of a layout.
using SpeakerGains = std::array<double, kMaxMixChannels>;

/// The speakers of a mix, in a WAV file's order. That makes them pairs, (L, R), (C, LFE) and then the surrounds, so the
/// stereo kernels serve every layout. No two layouts have the same number of channels, so a block's count names its
/// own.
class Layout {
public:
    struct Channel {
        Speaker speaker = Speaker::none;
        double degrees = 0;  ///< Clockwise from the front, below 360.
    };

    static constexpr int kLfeChannel = 3;
    /// It holds C and the LFE. Every other pair has one channel on each side.
    static constexpr int kCentrePair = 1;

    /// Stereo.
    constexpr Layout() = default;
    static constexpr Layout mono() { return Layout(0); }
    static constexpr Layout stereo() { return {}; }
    /// From the narrowest.
    static std::span<const Layout> all();
    /// By its name() or its key().
    static std::optional<Layout> named(std::string_view name);
    static std::optional<Layout> with_channels(std::int64_t channels);
    /// For a count that is known to be a layout's.
    static Layout of(int channels);
    /// Such as "1, 2, 5.1 or 7.1", for messages.
    static std::string keys_in_words();

    /// Such as "stereo" or "5.1".
    [[nodiscard]] constexpr std::string_view name() const { return kRows[row_].name; }
    /// As `channels` has it: "2" or "5.1".
    [[nodiscard]] constexpr std::string_view key() const { return kRows[row_].key; }
    [[nodiscard]] constexpr int channels() const { return kRows[row_].count; }
    [[nodiscard]] constexpr int pairs() const { return (channels() + 1) / 2; }
    [[nodiscard]] constexpr std::span<const Channel> speakers() const {
        return std::span(kRows[row_].channels).first(channels());
    }
    [[nodiscard]] constexpr bool surround() const { return channels() > 2; }
    /// The layout that the mixer works in: a mono mix is made in stereo, and summed afterward.
    [[nodiscard]] constexpr Layout mixed() const { return channels() == 1 ? stereo() : *this; }
    /// The dwChannelMask of WAVE_FORMAT_EXTENSIBLE.
    [[nodiscard]] std::uint32_t mask() const;
    [[nodiscard]] std::optional<int> channel_of(Speaker speaker) const;

    /// The fold-down: what `speaker` gives to each channel of this layout, which is not mono. `two_surround_pairs` says
    /// that its source has both sides and backs.
    [[nodiscard]] SpeakerGains gains_from(Speaker speaker, bool two_surround_pairs = false) const;
    /// The same for a channel of another layout.
    [[nodiscard]] SpeakerGains gains_from(Layout source, int channel) const;

    constexpr auto operator<=>(const Layout&) const = default;

private:
    struct Row {
        std::string_view name;
        std::string_view key;
        int count;
        std::array<Channel, kMaxMixChannels> channels;
    };

    static const std::array<Row, 4> kRows;

    explicit constexpr Layout(std::uint8_t row) : row_(row) {}

    std::uint8_t row_ = 1;
};

// clang-format off
inline constexpr std::array<Layout::Row, 4> Layout::kRows{{
    {"mono",   "1",   1, {{{Speaker::centre, 0}}}},
    {"stereo", "2",   2, {{{Speaker::left, 330}, {Speaker::right, 30}}}},
    {"5.1",    "5.1", 6, {{{Speaker::left, 330}, {Speaker::right, 30}, {Speaker::centre, 0}, {Speaker::lfe, 0},
                           {Speaker::back_left, 250}, {Speaker::back_right, 110}}}},
    {"7.1",    "7.1", 8, {{{Speaker::left, 330}, {Speaker::right, 30}, {Speaker::centre, 0}, {Speaker::lfe, 0},
                           {Speaker::back_left, 210}, {Speaker::back_right, 150},
                           {Speaker::side_left, 270}, {Speaker::side_right, 90}}}},
}};
// clang-format on

}  // namespace mixdown
