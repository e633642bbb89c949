// What a sound file says about itself, and the forms in which containers keep that.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/paths.h"
#include "base/units.h"

namespace mixdown::audio {

/// Text in UTF-8, with no NUL. An empty one is left out.
struct TextTags {
    std::string title;
    std::string artist;
    std::string album;
    std::string date;
    std::string genre;
    std::string comment;
    std::string track;
    std::string album_artist;
    std::string composer;
    std::string description;
    std::string copyright;
};

/// What each kind of container calls a tag.
struct TagNames {
    std::string TextTags::*text;
    const char* ffmpeg;
    const char* vorbis;
    const char* id3;
    const char* riff;  ///< Null if it has none.
};

inline constexpr TagNames kTagNames[] = {
    {&TextTags::title, "title", "TITLE", "TIT2", "INAM"},
    {&TextTags::artist, "artist", "ARTIST", "TPE1", "IART"},
    {&TextTags::album, "album", "ALBUM", "TALB", "IPRD"},
    {&TextTags::date, "date", "DATE", "TDRC", "ICRD"},
    {&TextTags::genre, "genre", "GENRE", "TCON", "IGNR"},
    {&TextTags::comment, "comment", "COMMENT", "COMM", "ICMT"},
    {&TextTags::track, "track", "TRACKNUMBER", "TRCK", "ITRK"},
    {&TextTags::album_artist, "album_artist", "ALBUMARTIST", "TPE2", nullptr},
    {&TextTags::composer, "composer", "COMPOSER", "TCOM", "IMUS"},
    {&TextTags::description, "description", "DESCRIPTION", "TIT3", "ISBJ"},
    {&TextTags::copyright, "copyright", "COPYRIGHT", "TCOP", "ICOP"},
};

struct CoverArt {
    std::string bytes;
    bool png = false;  ///< Or else JPEG.

    /// Tells the format by the content. Throws InputError.
    static CoverArt read(const Path& path);
    [[nodiscard]] const char* mime_type() const { return png ? "image/png" : "image/jpeg"; }
};

struct Chapter {
    FrameRange frames;  ///< From the start of the file.
    std::string title;
};

struct Metadata {
    TextTags tags;
    std::string language;  ///< A code of ISO 639-2, or empty.
    std::optional<CoverArt> cover;
    std::vector<Chapter> chapters;  ///< In order, each ending where the next starts.
};

/// As "NAME=value", for FLAC, Vorbis and Opus. Chapters are CHAPTERnnn comments. The cover is not among them.
std::vector<std::string> vorbis_comments(const Metadata& metadata, SampleRate rate);
/// The comment in which an Ogg file holds a cover: a FLAC PICTURE block (RFC 9639), in base64.
std::string picture_comment(const CoverArt& cover);

/// An ID3v2.3 tag, the version that most players read. Empty if there is nothing to say.
std::string id3_tag(const Metadata& metadata, SampleRate rate);

/// The lowest `width` bytes of `value`, the highest of them first.
std::string big_endian_bytes(std::int64_t value, int width);
std::string little_endian_bytes(std::int64_t value, int width);

}  // namespace mixdown::audio
