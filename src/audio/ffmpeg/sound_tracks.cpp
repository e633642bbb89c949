#include "audio/ffmpeg/sound_tracks.h"

#include <nlohmann/json.hpp>
#include <sstream>

namespace mixdown::audio {
namespace {

/// ffprobe prints some numbers as text, and leaves out those that it does not know.
std::optional<double> probed_number(const nlohmann::json& object, const char* key) {
    const auto found = object.find(key);
    if (found == object.end()) return std::nullopt;
    if (found->is_number()) return found->get<double>();
    std::istringstream text(found->is_string() ? found->get<std::string>() : "");
    text.imbue(std::locale::classic());
    std::int64_t numerator = 0;
    std::int64_t denominator = 1;
    if (!(text >> numerator) || (text.get() == '/' && !(text >> denominator)) || denominator <= 0) return std::nullopt;
    return static_cast<double>(numerator) / static_cast<double>(denominator);
}

/// The tag is hexadecimal numbers: zero, the priming, the padding and the frames between them.
std::optional<std::int64_t> frames_in_gapless_tag(const std::string& tag) {
    std::istringstream text(tag);
    text.imbue(std::locale::classic());
    std::int64_t number = 0;
    for (int field = 0; field < 4; ++field) text >> std::hex >> number;
    return text && number > 0 ? std::optional(number) : std::nullopt;
}

}  // namespace

SoundTracks probe_sound_tracks(const Path& path) {
    FfmpegCall call("ffprobe");
    call.add_local_input(text_of(path));
    call.add({"-of", "json", "-show_entries",
              "stream=codec_type,codec_name,sample_rate,channels,time_base,start_pts,duration_ts,avg_frame_rate,r_"
              "frame_rate:"
              "stream_tags=timecode:"
              "stream_disposition=attached_pic:format=format_name,probe_score:format_tags=iTunSMPB,timecode"});
    std::string text;
    SoundTracks file{.outcome = FfmpegProcess(call).finish(text)};
    const auto probed = nlohmann::json::parse(text, nullptr, false);
    if (!file.outcome.succeeded || !probed.is_object()) return file;

    const auto none = nlohmann::json::object();
    const auto format = probed.value("format", none);
    constexpr double kConvincingScore = 25;  // ffmpeg's own bound for a warning.
    file.is_guess = probed_number(format, "probe_score").value_or(0) < kConvincingScore;
    file.gapless_frames = frames_in_gapless_tag(format.value("tags", none).value("iTunSMPB", ""));
    file.timecode = format.value("tags", none).value("timecode", "");
    // Other containers' lengths are estimates, or include the padding.
    const bool declares_length = format.value("format_name", "").starts_with("mov,");
    for (const nlohmann::json& stream : probed.value("streams", nlohmann::json::array())) {
        const std::string type = stream.value("codec_type", "");
        const double tick = probed_number(stream, "time_base").value_or(0);
        const std::optional<double> start = probed_number(stream, "start_pts");
        const bool is_cover = probed_number(stream.value("disposition", none), "attached_pic").value_or(0) != 0;
        if (type == "video" && !is_cover && start && !file.picture_start) file.picture_start = *start * tick;
        if (file.timecode.empty()) file.timecode = stream.value("tags", none).value("timecode", "");
        const std::string rate = stream.value(type == "video" ? "r_frame_rate" : "avg_frame_rate", "0/0");
        if (file.frame_rate.empty() && !is_cover && !rate.starts_with("0/")) file.frame_rate = rate;
        if (type != "audio") continue;
        SoundTrack track{stream.value("codec_name", ""),
                         static_cast<std::int64_t>(probed_number(stream, "sample_rate").value_or(0)),
                         static_cast<std::int64_t>(probed_number(stream, "channels").value_or(0)), tick};
        const std::optional<double> duration = probed_number(stream, "duration_ts");
        // Lossless packets are as long as the sound, so there is nothing to cut, and a rounded length would cut sound.
        if (declares_length && !track.lossless() && start && duration) track.end = (*start + *duration) * tick;
        file.tracks.push_back(std::move(track));
    }
    return file;
}

}  // namespace mixdown::audio
