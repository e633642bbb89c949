#include "scene/import/media.h"

#include <fmt/core.h>

#include <charconv>
#include <mutex>
#include <set>

#include "audio/codecs/formats.h"
#include "audio/ffmpeg/sound_tracks.h"
#include "base/text.h"
#include "platform/file.h"
#include "platform/parallel.h"
#include "scene/time/time_base.h"

namespace mixdown::scene::otio {
namespace {

namespace fs = std::filesystem;

/// Beyond these, the missing files share one fault, so that a console which shows only the first faults names all.
constexpr std::size_t kMostMissingFaults = 16;
constexpr std::size_t kMostIndexed = 500'000;
/// Of a file's folders, how many are tried below the place where it is looked for.
constexpr int kDeepestTail = 8;

/// What a URL may stand for, with forward slashes.
struct UrlReading {
    std::vector<std::string> paths;  ///< The likeliest first.
    bool local = true;
};

std::string percent_decoded(std::string_view text) {
    std::string plain;
    for (std::size_t at = 0; at < text.size(); ++at) {
        unsigned char byte = 0;
        const bool escaped = text[at] == '%' && at + 2 < text.size() &&
                             std::from_chars(&text[at + 1], &text[at + 2] + 1, byte, 16).ptr == &text[at + 2] + 1;
        plain += escaped ? static_cast<char>(byte) : text[at];
        if (escaped) at += 2;
    }
    return plain;
}

/// "file:///D:/a.wav" is "D:/a.wav". Some exporters put the drive in the host's place.
std::string without_slash_before_drive(const std::string& path) {
    const std::size_t drive = path.find_first_not_of('/');
    return drive <= 2 && path.substr(drive + 1, 2) == ":/" ? path.substr(drive) : path;
}

UrlReading read_url(std::string_view url) {
    std::string text(url);
    std::replace(text.begin(), text.end(), '\\', '/');
    if (lower_case(text.substr(0, 5)) != "file:") {
        const std::size_t scheme = text.find("://");
        if (scheme == std::string::npos || scheme < 2 || text.find('/') < scheme)
            return {{text}, !text.starts_with("//")};
        return {{text.substr(0, text.find_first_of("?#"))}, false};
    }
    text.erase(0, 5);
    if (lower_case(text.substr(0, 12)) == "//localhost/") text.erase(0, 11);
    if (text.starts_with("///")) text.erase(0, 2);
    // Some exporters write the path as it is, percent signs and all.
    const std::string decoded = without_slash_before_drive(percent_decoded(text));
    return {{decoded, without_slash_before_drive(text)}, !decoded.starts_with("//")};
}

bool is_plain_file(const Path& path) {
    const std::optional<platform::FileStatus> status = platform::status_of(path);
    return status && status->kind == platform::FileStatus::Kind::regular;
}

std::string last_part(const std::string& path) { return path.substr(path.rfind('/') + 1); }

/// "a/b.wav" and then "b.wav", for "/x/../a/b.wav". Cameras give the files of each card the same names.
std::vector<std::string> tails_of(std::string_view path) {
    std::vector<std::string> tails;
    for (int depth = 0; depth <= kDeepestTail && !path.empty(); ++depth) {
        const std::size_t slash = path.rfind('/');
        const std::string part(path.substr(slash + 1));
        if (part.empty() || part == "." || part == ".." || (depth > 0 && part.ends_with(':'))) break;
        tails.insert(tails.begin(), tails.empty() ? part : part + '/' + tails.front());
        path = path.substr(0, slash == std::string_view::npos ? 0 : slash);
    }
    return tails;
}

Rational clock_of(const audio::SoundTracks& file) {
    TimeBase clock;
    clock.fps = frame_rate_in(file.frame_rate);
    if (!clock.fps || *clock.fps < Rational(1)) return {};
    const std::optional<TimeLiteral> start = clock.literal(file.timecode, clock.rate);
    return start && start->status == TimeLiteral::Status::fine ? start->frames / clock.rate.hz : Rational();
}

/// Starting ffprobe takes longer than all the rest, so its answers are kept for a batch's rows and for --watch.
std::vector<MediaTrack> tracks_by_ffprobe(const Path& path) {
    static std::mutex mutex;
    static std::map<Path, std::pair<std::optional<platform::FileStatus>, std::vector<MediaTrack>>> known;
    const std::optional<platform::FileStatus> status = platform::status_of(path);
    {
        const std::lock_guard lock(mutex);
        if (const auto entry = known.find(path); entry != known.end() && entry->second.first == status)
            return entry->second.second;
    }
    std::vector<MediaTrack> tracks;
    const audio::SoundTracks probed = audio::probe_sound_tracks(path);
    tracks.reserve(probed.tracks.size());
    for (const audio::SoundTrack& track : probed.tracks) {
        tracks.push_back({{static_cast<std::int32_t>(std::clamp<std::int64_t>(track.hz, 1000, 768'000))},
                          static_cast<int>(std::clamp<std::int64_t>(track.channels, 1, 1024)),
                          std::nullopt,
                          clock_of(probed)});
    }
    const std::lock_guard lock(mutex);
    if (!tracks.empty()) known[path] = {status, tracks};
    return tracks;
}

void probe(MediaFile& file) try {
    if (std::exchange(file.probed, true)) return;
    const std::optional<audio::Sound> sound = audio::open_sound(audio::Bytes::of_file(file.path));
    if (!sound || sound->tracks > 1) file.tracks = tracks_by_ffprobe(file.path);
    if (sound && file.tracks.empty())
        file.tracks.push_back(
            {sound->rate, sound->channels, sound->frames, Rational(sound->time_reference, sound->rate.hz)});
} catch (const InputError&) {
    file.tracks.clear();
}

void probe_all(const std::vector<MediaFile*>& files, int threads) {
    platform::parallel_for(files.size(), threads, [&](std::size_t index) { probe(*files[index]); });
}

}  // namespace

const std::multimap<std::string, Path>& MediaFinder::index() {
    if (index_) return *index_;
    index_.emplace();
    for (const Path& folder : folders_) {
        std::error_code error;
        for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error), end;
             entry != end && index_->size() < kMostIndexed; entry.increment(error)) {
            const std::string name = lower_case(text_of(entry->path().filename()));
            if (name.starts_with('.')) entry.disable_recursion_pending();
            index_->emplace(name, entry->path());
        }
    }
    return *index_;
}

std::optional<Path> MediaFinder::by_name(const std::string& written, std::string& advice) {
    const std::vector<std::string> tails = tails_of(written);
    const auto below = [&](const Path& folder) -> std::optional<Path> {
        for (const std::string& tail : tails) {
            if (Path path = folder / path_of(tail); is_plain_file(path)) return path;
        }
        return std::nullopt;
    };
    for (const Path& folder : folders_) {
        if (std::optional<Path> path = below(folder)) return path;
    }
    if (std::optional<Path> path = below(home_)) return path;

    // The editor's file system probably ignores case.
    std::map<platform::FileId, Path> namesakes;
    for (auto [entry, end] = index().equal_range(lower_case(last_part(written))); entry != end; ++entry) {
        const std::optional<platform::FileStatus> status = platform::status_of(entry->second);
        if (status && status->kind == platform::FileStatus::Kind::regular) namesakes.emplace(status->id, entry->second);
    }
    if (namesakes.size() == 1) return namesakes.begin()->second;
    if (!namesakes.empty()) {
        advice = fmt::format("; it could be {} or {}", in_quotes(text_of(namesakes.begin()->second)),
                             in_quotes(text_of(namesakes.rbegin()->second)));
    }
    return std::nullopt;
}

const MediaFinder::Search& MediaFinder::search(std::string_view url) {
    const auto [entry, added] = searches_.try_emplace(url);
    Search& result = entry->second;
    if (!added) return result;

    const UrlReading reading = read_url(url);
    result.written = reading.paths.front();
    result.name = last_part(result.written);
    if (result.name.empty() || result.written.find('\0') != std::string::npos) return result;
    if (!reading.local) result.advice = "; only local files are read";

    std::optional<Path> path;
    if (!read_files_) path = path_of(result.name);
    for (const std::string& written : reading.paths) {
        if (!path && reading.local && is_plain_file(home_ / path_of(written))) path = home_ / path_of(written);
    }
    for (const std::string& written : reading.paths) {
        if (!path) path = by_name(written, result.advice);
    }
    if (path) result.file = &files_.try_emplace(text_of(*path), MediaFile{*path, {}, !read_files_}).first->second;
    return result;
}

const MediaFile* MediaFinder::file_of(const MediaLink& link) { return search(link.url).file; }

std::optional<MediaTrack> MediaFinder::first_track_of(const MediaLink& link) {
    MediaFile* file = search(link.url).file;
    if (file == nullptr) return std::nullopt;
    probe(*file);
    return file->tracks.empty() ? std::nullopt : std::optional(file->tracks.front());
}

std::string MediaFinder::places() const {
    std::string text;
    for (const Path& folder : folders_) {
        std::error_code ignored;
        text += fmt::format("in {}{} or ", in_quotes(text_of(folder)),
                            fs::is_directory(folder, ignored) ? "" : " (which is no folder)");
    }
    return text + "beside the timeline";
}

void MediaFinder::link(const std::vector<SoundClip>& clips, int threads, ImportLog& log) {
    std::vector<Fault> missing;
    std::set<std::string_view> seen;
    std::map<const MediaFile*, const Search*> first_searches;
    std::vector<MediaFile*> found;
    for (const SoundClip& clip : clips) {
        const MediaLink& media = clip.media;
        const Search& result = search(media.url);
        if (result.file == nullptr && media.offline) {
            log.warn(media.node,
                     fmt::format("{} is left out: it was offline in the editor, and no {} is {}{}",
                                 label_of_item(clip.node), in_quotes(result.name), places(), result.advice));
        } else if (!seen.insert(media.url).second) {
            continue;
        } else if (result.file != nullptr) {
            const auto [first, added] = first_searches.emplace(result.file, &result);
            if (added) found.push_back(result.file);
            if (added || first->second->written == result.written || media.offline) continue;
            log.warn(media.node,
                     fmt::format("{} stands in for both {} and {}", in_quotes(text_of(result.file->path)),
                                 in_quotes(first->second->written), in_quotes(result.written)),
                     Severity::note);
        } else if (missing.size() < kMostMissingFaults) {
            missing.push_back(log.error_at(
                media.node, fmt::format("{} needs {}, which is not at {}, nor {}{}", label_of_item(clip.node),
                                        in_quotes(result.name), in_quotes(media.url), places(), result.advice)));
        } else if (missing.size() == kMostMissingFaults) {
            missing.push_back(log.error_at(media.node, "also missing: " + in_quotes(result.name)));
        } else {
            missing.back().message += ", " + in_quotes(result.name);
        }
    }
    if (missing.empty()) return probe_all(found, threads);
    if (folders_.empty()) missing.back().message += "; --media names a folder to look in";
    throw SceneError(std::move(missing));
}

std::vector<Path> MediaFinder::paths() const {
    std::vector<Path> all;
    all.reserve(files_.size());
    for (const auto& file : files_) all.push_back(file.second.path);
    return all;
}

}  // namespace mixdown::scene::otio
