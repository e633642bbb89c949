#include "audio/ffmpeg/picture.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>

#include "audio/ffmpeg/container_size.h"
#include "audio/ffmpeg/frame_rate.h"
#include "audio/ffmpeg/run.h"
#include "base/text.h"

namespace mixdown::audio {
namespace {

using ProbeJson = nlohmann::json;

void check_probe(const FfmpegResult& result, const std::string& name) {
    if (!result.found) throw_unreadable(name, "a video needs ffmpeg and ffprobe on the PATH");
    if (!result.succeeded) throw_unreadable(name, "it is damaged or not a video (ffprobe: " + result.complaint + ")");
}

/// ffprobe writes some numbers as strings.
std::string member_text(const ProbeJson& object, const char* key) {
    const auto member = object.find(key);
    return member == object.end() ? "" : member->is_string() ? member->get<std::string>() : member->dump();
}

/// Nothing for ffprobe's "N/A", and for a number that no sum of times could hold.
std::optional<std::int64_t> picture_number(std::string_view text) {
    std::int64_t number = 0;
    if (std::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc()) return std::nullopt;
    return -kNever < number && number < kNever ? std::optional(number) : std::nullopt;
}

std::optional<Rational> picture_fraction(const std::string& text) {
    const std::int64_t numerator = picture_number(text).value_or(0);
    const std::int64_t denominator = picture_number(text.substr(text.find('/') + 1)).value_or(0);
    if (numerator <= 0 || denominator <= 0) return std::nullopt;
    return Rational(numerator, denominator);
}

ProbeJson describe_video(FfmpegCall call, const std::string& name) {
    call.add({"-show_streams", "-show_format", "-show_chapters", "-of", "json"});
    std::string text;
    check_probe(FfmpegProcess(call).finish(text), name);
    ProbeJson description = ProbeJson::parse(text, nullptr, false);
    if (!description.is_object()) throw_unreadable(name, "ffprobe's description of it is no JSON object");
    return description;
}

ProbedTags tags_in(ProbeJson& owner) {
    ProbedTags tags;
    for (const auto& tag : owner["tags"].items()) {
        if (tag.value().is_string()) tags[lower_case(tag.key())] = tag.value().get<std::string>();
    }
    return tags;
}

ProbedStream stream_in(ProbeJson& stream, int index) {
    ProbedStream probed{.index = index,
                        .type = member_text(stream, "codec_type"),
                        .codec = member_text(stream, "codec_name"),
                        .codec_tag = member_text(stream, "codec_tag_string"),
                        .is_cover = member_text(stream["disposition"], "attached_pic") == "1",
                        .tags = tags_in(stream)};
    for (const ProbeJson& side_data : stream["side_data_list"]) {
        probed.side_data.insert(member_text(side_data, "side_data_type"));
        const std::optional<std::int64_t> degrees = picture_number(member_text(side_data, "rotation"));
        if (degrees) probed.rotation = static_cast<int>((*degrees % 360 + 360) % 360);
    }
    return probed;
}

VideoContents contents_in(ProbeJson& description, const std::string& name) {
    VideoContents contents{.tags = tags_in(description["format"]), .chapters = description["chapters"].size()};
    std::vector<ProbedStream>& streams = contents.streams;
    for (ProbeJson& stream : description["streams"]) {
        streams.push_back(stream_in(stream, static_cast<int>(streams.size())));
    }
    const auto is_picture = [](const ProbedStream& stream) { return stream.type == "video" && !stream.is_cover; };
    contents.picture = std::ranges::find_if(streams, is_picture) - streams.begin();
    if (contents.picture == streams.size()) throw_unreadable(name, "it has no picture");

    const auto look_in = [&](const ProbedTags& tags) {
        if (!contents.timecode && tags.contains("timecode")) contents.timecode = tags.at("timecode");
    };
    look_in(streams[contents.picture].tags);
    look_in(contents.tags);
    for (const ProbedStream& stream : streams) look_in(stream.tags);
    return contents;
}

/// In the stream's ticks.
struct FrameTimes {
    std::vector<std::int64_t> shown;  ///< In order.
    std::vector<std::int64_t> hidden;
    std::int64_t last_duration = 0;  ///< 0 if the container does not say.
};

void for_each_line(const FfmpegCall& call, const std::string& name, FunctionRef<void(std::string_view)> take_line) {
    std::string line;
    const auto take_bytes = [&](std::span<const std::byte> bytes) {
        for (const std::byte byte : bytes) {
            if (byte == std::byte{'\n'}) {
                take_line(trimmed(std::exchange(line, {})));
            } else {
                line += static_cast<char>(byte);
            }
        }
    };
    check_probe(FfmpegProcess(call).finish(take_bytes), name);
}

[[noreturn]] void refuse_cut_short(const std::string& name) {
    throw_unreadable(name, "it ends early: the file is truncated, or is still being copied");
}

/// It takes a pass over the file, though nothing is decoded.
FrameTimes read_frame_times(const std::string& name, std::size_t stream) {
    FfmpegCall call("ffprobe");
    call.add({"-fflags", "+genpts", "-select_streams", std::to_string(stream), "-of", "default=noprint_wrappers=1"});
    call.add({"-show_entries", "packet=pts,dts,duration,flags"});
    call.add_local_input(name);

    FrameTimes times;
    std::optional<std::int64_t> time;
    std::int64_t duration = 0;
    std::int64_t latest = -kNever;
    const auto take_line = [&](std::string_view line) {
        const std::string_view value = line.substr(line.find('=') + 1);
        if (line.starts_with("pts=") || (line.starts_with("dts=") && !time)) time = picture_number(value);
        if (line.starts_with("duration=")) duration = picture_number(value).value_or(0);
        if (!line.starts_with("flags=") || !time) return;
        const bool discarded = value.find('D') != std::string_view::npos;
        (discarded ? times.hidden : times.shown).push_back(*time);
        if (discarded || *time < latest) return;
        latest = *time;
        times.last_duration = duration;
    };
    for_each_line(call, name, take_line);
    std::ranges::sort(times.shown);
    return times;
}

/// Reads the rate, the start and the length of one stream.
class PictureTiming {
public:
    PictureTiming(const ProbeJson& stream, const std::string& container, VideoFacts& video)
        : stream_(stream),
          indexed_(container.starts_with("mov")),
          declares_length_(container == "mxf"),
          video_(video),
          name_(text_of(video.path)),
          declared_(picture_fraction(member_text(stream, "r_frame_rate"))),
          ticks_(number("duration_ts").value_or(0)),
          start_(number("start_pts")) {
        const std::optional<Rational> tick = picture_fraction(member_text(stream, "time_base"));
        if (!tick) throw_unreadable(name_, "its picture has no frame rate");
        tick_ = *tick;
    }

    void read() {
        if (indexed_ && declared_ && start_ && frames_in(ticks_, *declared_) == number("nb_frames").value_or(-1)) {
            video_.frame_rate = standard_frame_rate(*declared_);
        } else {
            read_frames();
        }
        if (ticks_ <= 0 || seconds(ticks_).to_double() > 1e9)
            throw_unreadable(name_, "its picture has no usable length");
        video_.start = seconds(start_.value_or(0));
        const std::optional<std::int64_t> frames = frames_in(ticks_, video_.frame_rate);
        video_.duration = frames ? Rational(*frames) / video_.frame_rate : seconds(ticks_);
    }

private:
    [[nodiscard]] std::optional<std::int64_t> number(const char* key) const {
        return picture_number(member_text(stream_, key));
    }

    /// The count of ticks alone may be more than a Rational holds.
    [[nodiscard]] Rational seconds(std::int64_t ticks) const {
        const auto [whole, rest] = std::div(ticks, static_cast<std::int64_t>(tick_.denominator()));
        return (Rational(whole) + Rational(rest, static_cast<std::int64_t>(tick_.denominator()))) *
               static_cast<std::int64_t>(tick_.numerator());
    }

    /// Containers round times, often to milliseconds. A length that close to a whole number of frames is that number.
    [[nodiscard]] std::optional<std::int64_t> frames_in(std::int64_t ticks, const Rational& rate) const {
        const std::int64_t frames = (seconds(ticks) * rate).nearest();
        const double miss = (seconds(ticks) - Rational(frames) / rate).to_double();
        return frames > 0 && std::abs(miss) <= 0.002 ? std::optional(frames) : std::nullopt;
    }

    void read_frames() {
        const FrameTimes times = read_frame_times(name_, video_.contents.picture);
        if (times.shown.empty()) throw_unreadable(name_, "its picture has no usable length");
        std::optional<Rational> rate = nominal_frame_rate(times.shown, tick_, declared_);
        if (!rate) throw_unreadable(name_, "its picture has no frame rate");
        // The packets of interlaced video may be fields.
        const std::string order = member_text(stream_, "field_order");
        const bool interlaced = order.starts_with('t') || order.starts_with('b');
        if (interlaced && rate->to_double() > 45) rate = standard_frame_rate(*rate / 2);
        video_.frame_rate = *rate;

        const std::int64_t first = times.shown.front();
        const std::int64_t last = times.shown.back();
        if (!indexed_ || !start_ || ticks_ <= 0) {
            start_ = std::max(start_.value_or(first), first);
            const std::int64_t usual = (Rational(1) / (*rate * tick_)).nearest();
            const std::int64_t found = last + (times.last_duration > 0 ? times.last_duration : usual) - *start_;
            if (declares_length_ && ticks_ > found + 2 * usual) refuse_cut_short(name_);
            // The last frames of an AVI file may have no times to be found.
            ticks_ = std::max(ticks_, found);
        }
        std::int64_t earliest = *start_;
        for (const std::int64_t time : times.hidden) {
            earliest = std::min(earliest, time);
            video_.hidden_after |= time > last;
            video_.hidden_within |= first < time && time <= last;
        }
        video_.hidden_before = seconds(*start_ - earliest);
    }

    const ProbeJson& stream_;
    bool indexed_;          ///< MP4 and QuickTime record the start and the length. For others, ffprobe guesses.
    bool declares_length_;  ///< MXF states its length, though not its size.
    VideoFacts& video_;
    std::string name_;
    Rational tick_;
    std::optional<Rational> declared_;
    std::int64_t ticks_;
    std::optional<std::int64_t> start_;
};

}  // namespace

VideoContents probe_contents(FfmpegCall call, const std::string& name) {
    ProbeJson description = describe_video(std::move(call), name);
    return contents_in(description, name);
}

std::map<int, PacketCount> count_packets(FfmpegCall call, const std::string& name) {
    call.add(
        {"-show_entries", "packet=stream_index,pts_time,duration_time,flags", "-of", "default=noprint_wrappers=1"});
    std::map<int, PacketCount> streams;
    std::map<int, double> starts;
    int index = 0;
    double time = 0;
    double duration = 0;
    for_each_line(call, name, [&](std::string_view line) {
        const std::string_view value = line.substr(line.find('=') + 1);
        if (line.starts_with("stream_index=")) index = static_cast<int>(picture_number(value).value_or(0));
        if (line.starts_with("pts_time=")) time = to_number(value).value_or(0);
        if (line.starts_with("duration_time=")) duration = to_number(value).value_or(0);
        if (!line.starts_with("flags=") || (!value.starts_with('K') && !streams.contains(index))) return;
        PacketCount& stream = streams[index];
        ++stream.packets;
        stream.seconds = std::max(stream.seconds, time + duration - starts.try_emplace(index, time).first->second);
    });
    return streams;
}

VideoFacts probe_video(const Path& video) {
    const Bytes bytes = Bytes::of_file(video);  // Refuses what is not a plain file.
    const std::string& name = bytes.name;
    if (is_cut_short(bytes)) refuse_cut_short(name);
    FfmpegCall call("ffprobe");
    call.add({"-fflags", "+genpts"});
    call.add_local_input(name);
    ProbeJson description = describe_video(std::move(call), name);
    VideoFacts facts{.path = video, .contents = contents_in(description, name)};
    PictureTiming(description["streams"][facts.contents.picture], member_text(description["format"], "format_name"),
                  facts)
        .read();
    return facts;
}

}  // namespace mixdown::audio
