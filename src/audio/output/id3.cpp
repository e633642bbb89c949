// ID3v2.3, with the chapter frames of its 2005 addendum. It heads an MP3 file, and is a chunk of a WAV file.
#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "audio/output/metadata.h"
#include "base/text.h"

namespace mixdown::audio {
namespace {

constexpr char kLatin1 = 0;
constexpr char kUtf16 = 1;

/// Little-endian, with a byte order mark.
std::string utf16(std::string_view text) {
    std::string bytes = "\xff\xfe";
    for (const char16_t unit : to_utf16(text)) {
        bytes += {static_cast<char>(unit), static_cast<char>(unit >> 8)};
    }
    return bytes;
}

std::string terminated(const std::string& text) { return text + '\0'; }

std::string id3_frame(const char* id, const std::string& body) {
    return id + big_endian_bytes(std::ssize(body), 4) + std::string(2, '\0') + body;
}

std::string text_frame(const char* id, std::string_view text) { return id3_frame(id, kUtf16 + utf16(text)); }

/// This version keeps a year and a day apart. Any other text goes into the frame that the next version has for it.
std::string date_frames(const std::string& date) {
    std::string shape = date;
    std::ranges::replace_if(shape, is_digit, '0');
    if (shape == "0000") return text_frame("TYER", date);
    if (shape != "0000-00-00") return text_frame("TDRC", date);
    return text_frame("TYER", date.substr(0, 4)) + text_frame("TDAT", date.substr(8, 2) + date.substr(5, 2));
}

std::string tag_frames(const TagNames& tag, const std::string& text) {
    if (tag.text == &TextTags::date) return date_frames(text);
    if (tag.text != &TextTags::comment) return text_frame(tag.id3, text);
    // A comment has a language, here unknown, and a heading, here empty.
    return id3_frame(tag.id3, kUtf16 + ("XXX" + utf16("")) + std::string(2, '\0') + utf16(text));
}

std::string table_of_contents(const std::string& id, bool top, std::span<const std::string> children) {
    constexpr char kOrdered = 1;
    constexpr char kOrderedAndTop = 3;
    std::string body = terminated(id) + (top ? kOrderedAndTop : kOrdered) + static_cast<char>(children.size());
    for (const std::string& child : children) body += terminated(child);
    return id3_frame("CTOC", body);
}

std::string chapter_frames(const std::vector<Chapter>& chapters, SampleRate rate) {
    const auto milliseconds = [&](Frame frame) { return big_endian_bytes((frame * 1000 + rate.hz / 2) / rate.hz, 4); };
    const std::string no_byte_offsets(8, '\xff');
    std::string frames;
    std::vector<std::string> ids;
    for (const Chapter& chapter : chapters) {
        ids.push_back(fmt::format("ch{}", ids.size()));
        frames += id3_frame("CHAP", terminated(ids.back()) + milliseconds(chapter.frames.begin) +
                                        milliseconds(chapter.frames.end) + no_byte_offsets +
                                        text_frame("TIT2", chapter.title));
    }
    // A table counts its entries in one byte, so a long list becomes a table of tables.
    constexpr std::size_t kMostEntries = 255;
    if (ids.size() <= kMostEntries) return table_of_contents("toc", true, ids) + frames;
    std::vector<std::string> parts;
    for (std::size_t at = 0; at < ids.size(); at += kMostEntries) {
        parts.push_back(fmt::format("toc{}", parts.size()));
        const auto entries = std::span(ids).subspan(at, std::min(kMostEntries, ids.size() - at));
        frames += table_of_contents(parts.back(), false, entries);
    }
    return table_of_contents("toc", true, parts) + frames;
}

}  // namespace

std::string id3_tag(const Metadata& metadata, SampleRate rate) {
    std::string frames;
    for (const TagNames& tag : kTagNames) {
        if (const std::string& text = metadata.tags.*tag.text; !text.empty()) frames += tag_frames(tag, text);
    }
    if (!metadata.language.empty()) frames += text_frame("TLAN", metadata.language);
    if (!metadata.chapters.empty()) frames += chapter_frames(metadata.chapters, rate);
    if (const std::optional<CoverArt>& cover = metadata.cover) {
        constexpr char kFrontCover = 3;
        frames +=
            id3_frame("APIC", kLatin1 + terminated(cover->mime_type()) + kFrontCover + terminated("") + cover->bytes);
    }
    if (frames.empty()) return "";

    // The size has seven bits to a byte, so that it cannot look like the start of an MPEG frame.
    std::string header{'I', 'D', '3', 3, 0, 0};
    for (int shift = 21; shift >= 0; shift -= 7) header += static_cast<char>((frames.size() >> shift) & 0x7f);
    return header + frames;
}

}  // namespace mixdown::audio
