#include "audio/output/metadata.h"

#include <fmt/format.h>

#include "audio/bytes/bytes.h"
#include "base/base64.h"

namespace mixdown::audio {
namespace {

/// A FLAC metadata block must stay under 16 MiB.
constexpr std::int64_t kLargestCover = std::int64_t{15} << 20;

}  // namespace

std::string big_endian_bytes(std::int64_t value, int width) {
    std::string bytes;
    while (width-- > 0) bytes.push_back(static_cast<char>(value >> (8 * width)));
    return bytes;
}

std::string little_endian_bytes(std::int64_t value, int width) {
    const std::string bytes = big_endian_bytes(value, width);
    return {bytes.rbegin(), bytes.rend()};
}

CoverArt CoverArt::read(const Path& path) {
    const Bytes file = Bytes::of_file(path);
    const std::string start = file.text(0, 8);
    const bool png = start == "\x89PNG\r\n\x1a\n";
    if (!png && !start.starts_with("\xff\xd8\xff")) throw_unreadable(file.name, "a cover must be a JPEG or PNG file");
    if (file.size > kLargestCover) throw_unreadable(file.name, "a cover may have at most 15 MiB");
    return {file.text(0, file.size), png};
}

std::vector<std::string> vorbis_comments(const Metadata& metadata, SampleRate rate) {
    std::vector<std::string> comments;
    for (const TagNames& tag : kTagNames) {
        const std::string& text = metadata.tags.*tag.text;
        if (!text.empty()) comments.push_back(fmt::format("{}={}", tag.vorbis, text));
    }
    if (!metadata.language.empty()) comments.push_back("LANGUAGE=" + metadata.language);
    for (std::size_t i = 0; i < metadata.chapters.size(); ++i) {
        const Chapter& chapter = metadata.chapters[i];
        const std::int64_t ms = (chapter.frames.begin * 1000 + rate.hz / 2) / rate.hz;
        comments.push_back(fmt::format("CHAPTER{:03}={:02}:{:02}:{:02}.{:03}", i, ms / 3'600'000, ms / 60'000 % 60,
                                       ms / 1000 % 60, ms % 1000));
        comments.push_back(fmt::format("CHAPTER{:03}NAME={}", i, chapter.title));
    }
    return comments;
}

std::string picture_comment(const CoverArt& cover) {
    constexpr int kFrontCover = 3;
    const auto sized = [](const std::string& bytes) { return big_endian_bytes(std::ssize(bytes), 4) + bytes; };
    // The width, height, depth and number of colours may all be 0, for "look at the picture".
    return "METADATA_BLOCK_PICTURE=" + base64(big_endian_bytes(kFrontCover, 4) + sized(cover.mime_type()) + sized("") +
                                              std::string(16, '\0') + sized(cover.bytes));
}

}  // namespace mixdown::audio
