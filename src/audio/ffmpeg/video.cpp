#include "audio/ffmpeg/video.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <optional>
#include <sstream>

#include "audio/ffmpeg/run.h"
#include "base/text.h"
#include "base/units.h"

namespace mixdown::audio {
namespace {

namespace fs = std::filesystem;

/// ffmpeg's name for the container, or nothing.
std::string muxer_for(const Path& path) {
    const std::string extension = lower_case(text_of(path.extension()));
    if (extension == ".mkv") return "matroska";
    return extension == ".mp4" || extension == ".mov" ? extension.substr(1) : "";
}

/// Calls `visit` with each of the first picture's `entries`, as a key and a value. Cover art is not a picture.
void for_each_entry(const Path& video, const char* entries,
                    FunctionRef<void(const std::string&, const std::string&)> visit) {
    FfmpegCall command("ffprobe");
    command.add({"-select_streams", "V:0", "-show_entries", entries, "-of", "default=noprint_wrappers=1"});
    command.add_local_input(text_of(video));
    std::stringstream text;
    const FfmpegResult outcome = FfmpegProcess(command).finish([&](std::span<const std::byte> bytes) {
        text.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
    });
    if (!outcome.found) throw_unreadable(text_of(video), "a video needs ffmpeg and ffprobe on the PATH");
    if (!outcome.succeeded)
        throw_unreadable(text_of(video), "it is damaged or not a video (ffprobe: " + outcome.complaint + ")");
    for (std::string key, value; std::getline(text, key, '=') && std::getline(text, value);) visit(key, value);
}

std::map<std::string, std::string> picture_facts(const Path& video) {
    std::map<std::string, std::string> facts;
    for_each_entry(video, "stream=r_frame_rate,avg_frame_rate,time_base,duration_ts,start_time",
                   [&](const std::string& key, const std::string& value) { facts[key] = value; });
    if (facts.empty()) throw_unreadable(text_of(video), "it has no picture");
    return facts;
}

/// Nothing for ffprobe's "N/A".
std::optional<std::int64_t> probed_number(std::string_view text) {
    std::int64_t number = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc()) return std::nullopt;
    return number;
}

std::optional<Rational> probed_fraction(const std::string& text) {
    const std::int64_t numerator = probed_number(text).value_or(0);
    const std::int64_t denominator = probed_number(text.substr(text.find('/') + 1)).value_or(0);
    if (numerator <= 0 || denominator <= 0) return std::nullopt;
    return Rational(numerator, denominator);
}

/// From the first frame's start to the last one's end, for containers such as Matroska that do not record it.
std::int64_t ticks_from_packets(const Path& video, std::int64_t frame_ticks) {
    std::int64_t first = kNever;
    std::int64_t last = -kNever;
    std::optional<std::int64_t> start;
    for_each_entry(video, "packet=pts,duration", [&](const std::string& key, const std::string& value) {
        if (key == "pts") start = probed_number(value);
        if (key != "duration" || !start || *start < -kNever || *start > kNever) return;
        first = std::min(first, *start);
        last = std::max(last, *start + std::min(probed_number(value).value_or(frame_ticks), kNever));
    });
    return last - first;
}

}  // namespace

bool is_video_name(const Path& path) { return !muxer_for(path).empty(); }

VideoTiming probe_video(const Path& video) {
    const std::string name = Bytes::of_file(video).name;  // Refuses what is not a plain file.
    auto facts = picture_facts(video);
    const std::optional<Rational> tick = probed_fraction(facts["time_base"]);
    const std::optional<Rational> average = probed_fraction(facts["avg_frame_rate"]);
    std::optional<Rational> rate = probed_fraction(facts["r_frame_rate"]);
    // The base rate counts the fields of interlaced video, and can be a mere clock where frames come unevenly.
    if (!rate || (average && rate->to_double() > 1.5 * average->to_double())) rate = average;
    if (!rate || !tick) throw_unreadable(name, "its picture has no frame rate");

    const double frame_ticks = 1 / (rate->to_double() * tick->to_double());
    std::int64_t ticks = probed_number(facts["duration_ts"]).value_or(0);
    if (ticks <= 0) ticks = ticks_from_packets(video, math::nearest(frame_ticks));
    if (ticks <= 0 || ticks > kNever / tick->numerator() / rate->denominator() / rate->numerator()) {
        throw_unreadable(name, "its picture has no usable length");
    }

    // Containers round times, often to milliseconds. A length that close to a whole number of frames is that number.
    const std::int64_t frames = math::nearest(static_cast<double>(ticks) / frame_ticks);
    const double miss =
        std::abs(static_cast<double>(ticks) - static_cast<double>(frames) * frame_ticks) * tick->to_double();
    if (frames > 0 && miss <= 0.002) return {*rate, Rational(frames) / *rate};
    // The count of ticks alone may be more than a Rational holds.
    return {*rate, Rational(static_cast<std::int64_t>(ticks * tick->numerator()),
                            static_cast<std::int64_t>(tick->denominator()))};
}

void mux_video(const Path& video, const platform::File& wav, OutputFile& output) {
    const std::string muxer = muxer_for(output.path());
    if (muxer.empty()) output.fail("a video's name must end in .mp4, .mov or .mkv");

    // Left to itself, ffmpeg counts from the start of whichever track comes first, which may be the old sound.
    const std::string start = picture_facts(video)["start_time"];
    const std::string shift = !probed_number(start) ? "0" : start.starts_with('-') ? start.substr(1) : "-" + start;
    FfmpegCall command("ffmpeg");
    command.add({"-nostdin", "-y", "-copyts", "-itsoffset", shift});
    command.add_local_input(text_of(video));
    command.add_local_input(command.share(wav));
    command.add({"-map", "0:V:0", "-map", "1:a:0", "-c", "copy", "-fflags", "+bitexact", "-flags:a", "+bitexact"});
    command.add({"-map_chapters", "0"});  // Or the WAV file's cue points would become chapters.
    if (muxer == "mp4") command.add({"-c:a", "aac", "-b:a", "320k"});
    if (muxer != "matroska") command.add({"-movflags", "+faststart"});

    // These containers are finished by going back, which a FIFO cannot do.
    const ScratchFile staging;
    const platform::File& written = output.seekable() ? output.file() : staging.file();
    command.add({"-f", muxer, "file:" + command.share(written)});
    const FfmpegResult outcome = FfmpegProcess(command).finish([](std::span<const std::byte> /*nothing*/) {});
    if (!outcome.found) output.fail("a video needs ffmpeg on the PATH");
    // ffmpeg 5 exits with 0 even when it could not write the end of the file.
    const bool unfinished = outcome.complaint.find("Error writing") != std::string::npos;
    if (!outcome.succeeded || unfinished) output.fail("ffmpeg: " + outcome.complaint);
    if (!output.seekable() && !platform::copy_contents(written, output.file())) output.fail(platform::last_error());
}

}  // namespace mixdown::audio
