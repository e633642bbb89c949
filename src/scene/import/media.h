// Finds the files that a timeline from another machine names, and reads their headers.
#pragma once

#include <map>

#include "base/paths.h"
#include "scene/import/edit.h"

namespace mixdown::scene::otio {

struct MediaTrack {
    SampleRate rate;
    int channels = 0;
    std::optional<Frames> frames;  ///< If its header can be trusted on that.
    Rational clock;                ///< In seconds: the timecode or the time reference of its start.
};

struct MediaFile {
    Path path;                       ///< From the working folder.
    std::vector<MediaTrack> tracks;  ///< Empty if it cannot be read, which is for the scene's loader to report.
    bool probed = false;
};

class MediaFinder {
public:
    /// `home` is the timeline's folder. Without `read_files`, each file is taken to be there under its bare name.
    MediaFinder(Path home, std::vector<Path> folders, bool read_files)
        : home_(std::move(home)), folders_(std::move(folders)), read_files_(read_files) {}

    /// Finds and probes the files of all `clips`. Throws one SceneError for all that are missing.
    void link(const std::vector<SoundClip>& clips, int threads, ImportLog& log);
    /// Null if it is missing.
    const MediaFile* file_of(const MediaLink& link);
    /// Nothing if it is missing or cannot be read.
    std::optional<MediaTrack> first_track_of(const MediaLink& link);

    [[nodiscard]] std::vector<Path> paths() const;

private:
    struct Search {
        MediaFile* file = nullptr;
        std::string name;     ///< Without its folders.
        std::string written;  ///< The path that the URL stands for.
        std::string advice;   ///< If it is missing.
    };

    const Search& search(std::string_view url);
    std::optional<Path> by_name(const std::string& written, std::string& advice);
    const std::multimap<std::string, Path>& index();
    [[nodiscard]] std::string places() const;

    Path home_;
    std::vector<Path> folders_;
    bool read_files_;
    std::map<std::string_view, Search> searches_;  ///< By URL.
    std::map<std::string, MediaFile> files_;
    std::optional<std::multimap<std::string, Path>> index_;  ///< All that lies under `folders_`, by lower-case name.
};

}  // namespace mixdown::scene::otio
