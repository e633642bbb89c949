#include "audio/ffmpeg/track_timing.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "audio/codecs/core_audio_layout.h"

namespace mixdown::audio {
namespace {

/// A smaller step in the timestamps is rounding, or a recorder's clock. Vorbis is stamped a quarter block either way.
Frames gap_tolerance(const SoundTrack& track, SampleRate rate) {
    const Frames rounding = frames_in_seconds(std::max(0.005, 2 * track.tick), rate.hz);
    return track.codec == "vorbis" ? std::max<Frames>(rounding, 512) : rounding;
}

/// A line is a comment, or "stream, dts, pts, duration, bytes, checksum", with times in frames.
std::optional<std::array<std::int64_t, 5>> stamp_fields(std::string_view line) {
    std::array<std::int64_t, 5> fields{};
    for (std::int64_t& field : fields) {
        line.remove_prefix(std::min(line.find_first_not_of(", "), line.size()));
        const std::from_chars_result parsed = std::from_chars(line.data(), line.data() + line.size(), field);
        if (parsed.ec != std::errc()) return std::nullopt;
        line.remove_prefix(parsed.ptr - line.data());
    }
    return fields;
}

void read_stamps(const Bytes& stamps, int channels, GapFinder& finder) {
    constexpr std::size_t kPieceBytes = 64 << 10;
    Frame decoded = 0;
    for (std::int64_t at = 0; at < stamps.size;) {
        const std::string piece = stamps.text(at, kPieceBytes);
        std::size_t begin = 0;
        for (std::size_t end = 0; (end = piece.find('\n', begin)) != std::string::npos; begin = end + 1) {
            const auto fields = stamp_fields(std::string_view(piece).substr(begin, end - begin));
            if (!fields) continue;
            finder.add(decoded, (*fields)[2]);
            decoded += (*fields)[4] / channels;
        }
        at += static_cast<std::int64_t>(begin > 0 ? begin : piece.size());
    }
}

/// How much later than the picture the sound starts, unless that is only rounding.
Frames lead_over_picture(Frame first_stamp, double picture_start, const SoundTrack& track, SampleRate rate) {
    const Frames lead = first_stamp - frames_in_seconds(picture_start, rate.hz);
    const Frames rounding = frames_in_seconds(std::min(track.tick, 0.001), rate.hz);
    // Before version 6, ffmpeg moved a Matroska file's picture by Opus's 6.5 ms of priming, and not the sound.
    const Frames priming = track.codec == "opus" && track.tick >= 0.001 ? 312 : 0;
    return lead > rounding || lead < -rounding - priming ? lead : 0;
}

}  // namespace

std::optional<Timing> caf_timing(const Sound& decoded, const Bytes& file) {
    const std::string table = caf_chunk(file, "pakt");
    if (table.size() < 24 || !decoded.frames) return std::nullopt;
    const auto valid = static_cast<Frames>(big_endian(table.substr(8, 8)));
    const auto priming = static_cast<Frames>(big_endian(table.substr(16, 4)));
    const auto padding = static_cast<Frames>(big_endian(table.substr(20, 4)));
    if (valid <= 0 || valid >= *decoded.frames || *decoded.frames - valid > priming + padding) return std::nullopt;
    const bool has_priming = *decoded.frames - valid > padding;
    return Timing{.lead = has_priming ? -priming : 0, .length = valid};
}

Timing track_timing(const Sound& decoded, const Bytes& stamps, const SoundTracks& file, const SoundTrack& track) {
    GapFinder finder(gap_tolerance(track, decoded.rate));
    read_stamps(stamps, decoded.channels, finder);
    Timing timing{.gaps = finder.finish()};
    const Frame first = finder.first_offset();
    if (file.picture_start) timing.lead = lead_over_picture(first, *file.picture_start, track, decoded.rate);

    if (!track.end) return timing;
    Frames whole = decoded.frames.value_or(0);
    for (const Gap& gap : timing.gaps) whole += gap.frames;
    const Frames declared = file.gapless_frames.value_or(frames_in_seconds(*track.end, decoded.rate.hz) - first);
    // A length that is further off than any encoder's padding is not this track's whole length.
    constexpr Frames kMostPadding = 8192;
    if (declared > 0 && declared < whole && whole - declared <= kMostPadding) timing.length = timing.lead + declared;
    return timing;
}

}  // namespace mixdown::audio
