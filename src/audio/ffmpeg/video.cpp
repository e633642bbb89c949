#include "audio/ffmpeg/video.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "audio/ffmpeg/container_size.h"
#include "audio/ffmpeg/movie_header.h"
#include "audio/ffmpeg/tagging.h"
#include "audio/ffmpeg/version.h"
#include "audio/output/scratch_bytes.h"
#include "base/errors.h"
#include "base/text.h"

namespace mixdown::audio {
namespace {

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

/// Tags that describe the old file and not its content.
bool is_bookkeeping(std::string_view tag) {
    return is_among(tag, {"major_brand", "minor_version", "compatible_brands", "encoder", "duration", "timecode"});
}

/// Whether an MP4 or QuickTime file has a field of its own for the tag. For any other, all go into a list of keys.
bool has_movie_field(std::string_view tag, VideoContainer container) {
    if (is_among(tag, {"title", "artist", "album", "date", "comment", "genre", "copyright", "creation_time", "location",
                       "location-eng", "keywords"})) {
        return true;
    }
    return container == VideoContainer::mp4 &&
           is_among(tag, {"album_artist", "composer", "grouping", "lyrics", "description", "synopsis", "show", "track",
                          "episode_id", "network", "episode_sort", "season_number", "media_type", "disc", "hd_video"});
}

/// "copy", or the codec that it must become. Empty if the container cannot hold it.
std::string subtitle_codec(const std::string& codec, VideoContainer container) {
    const bool text = is_among(codec, {"mov_text", "subrip", "ass", "ssa", "webvtt", "text"});
    if (container == VideoContainer::webm) return codec == "webvtt" ? "copy" : text ? "webvtt" : "";
    if (container != VideoContainer::matroska) return codec == "mov_text" ? "copy" : text ? "mov_text" : "";
    if (codec == "mov_text") return "srt";
    return text || is_among(codec, {"dvd_subtitle", "dvb_subtitle", "hdmv_pgs_subtitle"}) ? "copy" : "";
}

/// "copy", or a codec that the container holds: a lossless one, if it has any.
std::string old_sound_codec(const std::string& codec, VideoContainer container) {
    const bool disc = is_among(codec, {"pcm_bluray", "pcm_dvd", "s302m"});
    if (container == VideoContainer::webm) return is_among(codec, {"opus", "vorbis"}) ? "copy" : "libopus";
    if (container == VideoContainer::matroska) return disc ? "flac" : "copy";
    const bool held = is_among(codec, {"aac", "alac", "ac3", "eac3", "mp2", "mp3", "dts"}) ||
                      (container == VideoContainer::mp4 ? codec == "opus" : codec.starts_with("pcm_") && !disc);
    return held ? "copy" : "alac";
}

/// Of the codecs that cameras, editors and browsers write. ffmpeg itself refuses any other that does not fit.
bool holds_picture(VideoContainer container, const std::string& codec) {
    if (container == VideoContainer::webm) return is_among(codec, {"vp8", "vp9", "av1"});
    if (container == VideoContainer::mov) return !is_among(codec, {"vp8", "vp9", "av1", "theora"});
    return container == VideoContainer::matroska ||
           !is_among(codec, {"vp8", "theora", "prores", "dnxhd", "dvvideo", "cfhd", "huffyuv", "qtrle", "rawvideo"});
}

std::string disposition_of(TrackRole role, bool first) {
    const std::string flag = std::array{"", "dub", "visual_impaired", "comment"}.at(static_cast<std::size_t>(role));
    if (flag.empty()) return first ? "default" : "0";
    return first ? "default+" + flag : flag;
}

/// ffprobe's name for each kind that changes how a picture is shown, and ours.
constexpr std::pair<const char*, const char*> kPictureMetadata[] = {
    {"DOVI configuration record", "Dolby Vision"},
    {"Mastering display metadata", "HDR mastering display"},
    {"Content light level metadata", "HDR light level"},
    {"Ambient viewing environment", "HDR viewing environment"},
    {"Spherical Mapping", "360-degree"},
    {"Stereo 3D", "3D"}};

class VideoMux {
public:
    VideoMux(const VideoFacts& video, const VideoSound& sound, const VideoFormat& format)
        : video_(video),
          sound_(sound),
          format_(format),
          container_(format.container),
          metadata_(sound.metadata),
          rate_(sound.tracks.front().rate),
          sounds_(sound.tracks.size()) {
        metadata_.language.clear();
        // Matroska has no edit lists, so all else waits for the frames that one has hidden.
        if (matroska()) lead_ = video.hidden_before;
        for (Chapter& chapter : metadata_.chapters) {
            chapter.frames = {chapter.frames.begin + lead_frames(rate_), chapter.frames.end + lead_frames(rate_)};
        }
        if (metadata_.cover && (container_ == VideoContainer::mov || webm())) {
            metadata_.cover.reset();
            lacks_room("a cover");
        }
    }

    std::vector<std::string> write(const platform::File& file, const OutputFile& output) {
        // Left to itself, ffmpeg counts from the start of whichever track comes first, which may be the old sound.
        call_.add(
            {"-nostdin", "-y", "-copyts", "-itsoffset", fmt::format("{:.6f}", (lead_ - video_.start).to_double())});
        call_.add({"-fflags", "+genpts"});
        call_.add_local_input(text_of(video_.path));
        // Before release 6, ffmpeg makes room for Opus's pre-skip by moving the picture.
        constexpr double kOpusPreSkip = 0.0065;
        const double offset = lead_.to_double() + (webm() && !ffmpeg_is_at_least(6) ? kOpusPreSkip : 0);
        for (const VideoTrack& track : sound_.tracks) {  // Opus is only copied, so it cannot be given silence in front.
            if (webm()) call_.add({"-itsoffset", fmt::format("{:.6f}", offset)});
            call_.add_local_input(call_.share(track.file));
        }
        const auto attachments = std::ranges::count(contents().streams, "attachment", &ProbedStream::type);
        const Tagging tagging(call_, 1 + static_cast<int>(sound_.tracks.size()),
                              matroska() ? static_cast<int>(attachments) : 1, metadata_, rate_,
                              matroska() ? Tagging::Style::matroska : Tagging::Style::mp4);

        call_.add({"-map", fmt::format("0:{}", contents().picture), "-c", "copy"});
        add_picture_options();
        for (std::size_t track = 0; track < sound_.tracks.size(); ++track) add_track(track);
        for (const ProbedStream& stream : contents().streams) keep(stream);
        add_container_options();
        tagging.add_output_options(call_);
        call_.add({"file:" + call_.share(file)});
        FfmpegProcess(call_).finish_writing(file, output);
        check_whole(file, output);

        if (!matroska()) correct_header(MovieHeader(file));
        note_hidden_frames();
        FfmpegCall probe("ffprobe");
        probe.add_local_input(probe.share(file));
        note_losses(probe_contents(probe, text_of(output.path())));
        return std::move(warnings_);
    }

private:
    [[nodiscard]] const VideoContents& contents() const { return video_.contents; }
    [[nodiscard]] bool webm() const { return container_ == VideoContainer::webm; }
    /// WebM is a part of it.
    [[nodiscard]] bool matroska() const { return container_ == VideoContainer::matroska || webm(); }
    [[nodiscard]] Frames lead_frames(SampleRate rate) const { return (lead_ * rate.hz).nearest(); }

    void lacks_room(std::string_view what) {
        warnings_.push_back(fmt::format("ffmpeg cannot put {} into {}, so that is left out", what, format_.a_file));
    }

    /// ffmpeg succeeds even if it could not write the end of the file, or has dropped frames.
    void check_whole(const platform::File& file, const OutputFile& output) const {
        const auto fail = [&](const std::string& symptom) {
            fail_writing(file, output, "ffmpeg left it unfinished: " + symptom);
        };
        if (is_cut_short(bytes_of_scratch(file))) fail("it ends early");
        FfmpegCall source("ffprobe");
        source.add({"-select_streams", std::to_string(contents().picture)});
        source.add_local_input(text_of(video_.path));
        const std::int64_t frames =
            count_packets(source, text_of(video_.path))[static_cast<int>(contents().picture)].packets;

        FfmpegCall result("ffprobe");
        if (!matroska()) result.add({"-ignore_editlist", "1"});
        result.add_local_input(result.share(file));
        std::map<int, PacketCount> written;
        try {
            written = count_packets(result, text_of(output.path()));
        } catch (const InputError&) {
            fail("it cannot be read");
        }
        if (written[0].packets < frames)
            fail(fmt::format("it has {} of the picture's {} frames", written[0].packets, frames));
        // Matroska may not give the length of its last packet.
        constexpr double kLongestPacket = 0.2;
        for (int track = 1; track <= std::ssize(sound_.tracks); ++track) {
            if (written[track].seconds + kLongestPacket < video_.duration.to_double())
                fail(fmt::format("it has {:.3f} s of the mix's {:.3f} s", written[track].seconds,
                                 video_.duration.to_double()));
        }
    }

    void add_picture_options() {
        // Dolby Vision's and 360-degree video's boxes are not in the MP4 standard.
        call_.add({"-strict", "unofficial"});
        // Apple's players refuse "hev1", which is ffmpeg's own choice.
        const ProbedStream& picture = contents().streams[contents().picture];
        if (picture.codec == "hevc" && !matroska())
            call_.add({"-tag:v:0", picture.codec_tag.starts_with("dvh") ? "dvh1" : "hvc1"});
    }

    void add_track(std::size_t index) {
        const VideoTrack& track = sound_.tracks[index];
        const auto set = [&](std::string_view option, const std::string& value) {
            call_.add({fmt::format("-{}:a:{}", option, index), value});
        };
        call_.add({"-map", fmt::format("{}:a:0", 1 + index)});
        set("disposition", disposition_of(track.role, index == 0));
        if (track.role != TrackRole::main && (container_ == VideoContainer::mov || webm()))
            lacks_room(fmt::format("the role of track {}", index + 1));
        if (!track.language.empty()) set("metadata:s", "language=" + track.language);
        if (!track.title.empty()) set("metadata:s", "title=" + track.title);
        if (!track.title.empty() && !matroska()) set("metadata:s", "handler_name=" + track.title);
        if (container_ != VideoContainer::matroska) return;
        const PcmFormat format = track.format;
        // Matroska's PCM has no layout, and its FLAC has.
        const bool flac = format.channels > 2 && !format.floating();
        const std::string pcm = format.floating()                  ? "pcm_f32le"
                                : format.encoding == Encoding::s16 ? "pcm_s16le"
                                                                   : "pcm_s24le";
        const Frames lead = lead_frames(track.rate);
        if (flac || lead > 0) set("c", flac ? "flac" : pcm);
        if (lead > 0) set("filter", fmt::format("adelay=delays={}S:all=1", lead));
    }

    void keep(const ProbedStream& stream) {
        if (stream.index == static_cast<int>(contents().picture)) return;
        const std::string what = fmt::format("the video's stream {} ({}, {})", stream.index, stream.type,
                                             stream.codec.empty() ? printable(stream.codec_tag) : stream.codec);
        const auto map = [&] { call_.add({"-map", fmt::format("0:{}", stream.index)}); };
        if (stream.type == "audio") {
            if (!sound_.keep_old_sound) return;
            if (!ffmpeg_decodes(stream.codec))
                return warnings_.push_back(what + " is left out: ffmpeg does not know its codec");
            const std::string codec = old_sound_codec(stream.codec, container_);
            map();
            call_.add({fmt::format("-c:a:{}", sounds_), codec, fmt::format("-disposition:a:{}", sounds_), "0"});
            ++sounds_;
            if (codec != "copy")
                warnings_.push_back(fmt::format("{} becomes {}, to fit {}", what, codec, format_.a_file));
        } else if (stream.type == "subtitle") {
            const std::string codec = subtitle_codec(stream.codec, container_);
            if (codec.empty()) return lacks_room(what);
            map();
            call_.add({fmt::format("-c:s:{}", subtitles_++), codec});
            if (codec != "copy" && is_among(stream.codec, {"ass", "ssa"})) lacks_room("the styles of " + what);
        } else if (stream.is_cover) {
            if (metadata_.cover) return;
            has_old_cover_ = container_ == VideoContainer::mp4;
            has_old_cover_ ? map() : lacks_room("the video's cover");
        } else if (stream.type == "attachment") {
            container_ == VideoContainer::matroska ? map() : lacks_room(what);
        } else if (!is_among(stream.codec_tag, {"tmcd", "text"})) {  // The timecode and the chapters are written anew.
            warnings_.push_back(what + " is left out");
        }
    }

    void add_container_options() {
        call_.add({"-fflags", "+bitexact", "-flags:a", "+bitexact"});
        if (metadata_.chapters.empty()) call_.add({"-map_chapters", "0"});
        if (contents().timecode) call_.add({"-metadata", "timecode=" + *contents().timecode});
        bool free_keys = std::ranges::any_of(kTagNames, [&](const TagNames& tag) {
            return !(metadata_.tags.*tag.text).empty() && !has_movie_field(tag.ffmpeg, container_);
        });
        for (const auto& [tag, text] : contents().tags) {
            if (is_bookkeeping(tag) && tag != "timecode") call_.add({"-metadata", tag + "="});
            if (tag == "creation_time") call_.add({"-metadata", "creation_time=" + text});  // Or ffmpeg drops it.
            free_keys |= !is_bookkeeping(tag) && !has_movie_field(tag, container_);
        }
        call_.add({"-f", format_.muxer});
        if (matroska()) return;
        // A list of keys has no place for a cover.
        free_keys &= !metadata_.cover && !has_old_cover_;
        const std::size_t chapters = metadata_.chapters.empty() ? contents().chapters : metadata_.chapters.size();
        call_.add({"-movflags", movie_flags(chapters) + (free_keys ? "+use_metadata_tags" : "")});
        call_.add({"-movie_timescale", std::to_string(rate_.hz)});
    }

    void correct_header(const MovieHeader& header) const {
        if (video_.hidden_after) header.end_track(0, video_.duration);
        for (std::size_t track = 0; track < sound_.tracks.size(); ++track) {
            if (!sound_.tracks[track].language.empty()) header.set_language(1 + track, sound_.tracks[track].language);
        }
    }

    void note_hidden_frames() {
        if (matroska() && (Rational() < lead_ || video_.hidden_after)) {
            warnings_.push_back(
                fmt::format("a Matroska file cannot hide frames, so those that the video hides come back, "
                            "over silence, and the mix starts at {:.3f} s; write .mp4 or .mov to avoid that",
                            lead_.to_double()));
        }
        if (video_.hidden_within) {
            warnings_.emplace_back(
                "the video's edit list hides frames in its middle, which a copy of the picture cannot "
                "do; export it again from the editor");
        }
    }

    /// What a container can take depends on the version of ffmpeg, so the result is looked at.
    void note_losses(const VideoContents& written) {
        if (written.streams[written.picture].rotation != contents().streams[contents().picture].rotation) {
            lacks_room("the picture's rotation");
        }
        for (const auto& [kind, what] : kPictureMetadata) {
            if (contents().streams[contents().picture].side_data.contains(kind) &&
                !written.streams[written.picture].side_data.contains(kind))
                lacks_room(fmt::format("the picture's {} metadata", what));
        }
        if (contents().timecode && !written.timecode) lacks_room("the picture's timecode");
        if (contents().chapters > 0 && written.chapters == 0) lacks_room("the video's chapters");
        for (const TagNames& tag : kTagNames) {
            // Matroska has another name for the track's number.
            if (!matroska() && !(metadata_.tags.*tag.text).empty() && !written.tags.contains(tag.ffmpeg))
                lacks_room("the tag " + in_quotes(tag.ffmpeg));
        }
        std::vector<std::string> lost;
        for (const auto& [tag, text] : contents().tags) {
            if (!is_bookkeeping(tag) && !text.empty() && !written.tags.contains(tag)) lost.push_back(in_quotes(tag));
        }
        if (!lost.empty())
            lacks_room(fmt::format("the video's tag{} {}", lost.size() > 1 ? "s" : "", fmt::join(lost, ", ")));
    }

    const VideoFacts& video_;
    const VideoSound& sound_;
    const VideoFormat& format_;
    VideoContainer container_;
    Metadata metadata_;
    SampleRate rate_;
    Rational lead_;  ///< Seconds before the mix.
    FfmpegCall call_{"ffmpeg"};
    std::size_t sounds_;
    int subtitles_ = 0;
    bool has_old_cover_ = false;
    std::vector<std::string> warnings_;
};

}  // namespace

const VideoFormat* video_format_for(const Path& path) {
    const auto* found = std::ranges::find(kVideoFormats, extension_of(path), &VideoFormat::extension);
    return found != std::end(kVideoFormats) ? found : nullptr;
}

std::string video_extensions_in_words() {
    std::vector<std::string_view> extensions;
    for (const VideoFormat& format : kVideoFormats) extensions.push_back(format.extension);
    return alternatives(extensions);
}

void require_muxer(const VideoFacts& video, const VideoFormat& format) {
    // Release 4 has no -movie_timescale, and starts the tracks that it keeps in Matroska 21 ms off.
    require_ffmpeg(5, "writing a video");
    const std::string& codec = video.contents.streams[video.contents.picture].codec;
    if (holds_picture(format.container, codec)) return;
    std::vector<std::string_view> others;
    for (const VideoFormat& other : kVideoFormats) {
        if (holds_picture(other.container, codec)) others.push_back(other.extension);
    }
    throw InputError(fmt::format("the picture of {} is {}, which {} cannot hold, and mixdown only copies it: write {}",
                                 in_quotes(text_of(video.path)), printable(codec), format.a_file,
                                 alternatives(others)));
}

std::vector<std::string> mux_video(const VideoFacts& video, const VideoSound& sound, OutputFile& output) {
    const VideoFormat* format = video_format_for(output.path());
    if (format == nullptr) output.fail("a video's name must end in " + video_extensions_in_words());
    // These containers are finished by going back, which a FIFO cannot do.
    const ScratchFile staging;
    const platform::File& file = output.seekable() ? output.file() : staging.file();
    std::vector<std::string> warnings = VideoMux(video, sound, *format).write(file, output);
    if (!output.seekable()) copy_scratch(file, output);
    return warnings;
}

}  // namespace mixdown::audio
