#include "audio/ffmpeg/tagging.h"

#include <fmt/format.h>

namespace mixdown::audio {
namespace {

std::string escaped_for_ffmetadata(std::string_view text) {
    std::string escaped;
    for (const char letter : text) {
        if (std::string_view("=;#\\\n\r").find(letter) != std::string_view::npos) escaped += '\\';
        escaped += letter;
    }
    return escaped;
}

}  // namespace

Tagging::Tagging(FfmpegCall& call, int inputs, int before_cover, const Metadata& metadata, SampleRate rate, Style style)
    : inputs_(inputs) {
    for (const TagNames& tag : kTagNames) {
        const std::string& text = metadata.tags.*tag.text;
        if (!text.empty()) add({"-metadata", fmt::format("{}={}", tag.ffmpeg, text)});
    }
    if (!metadata.language.empty()) add({"-metadata:s:a:0", "language=" + metadata.language});
    std::vector<Chapter> chapters = metadata.chapters;
    if (style == Style::mp4 && !chapters.empty() && chapters.front().frames.begin > 0) {
        // A chapter track has no gaps, and ffmpeg passes over a chapter whose title is empty.
        chapters.insert(chapters.begin(), {{0, chapters.front().frames.begin}, " "});
    }
    if (!chapters.empty()) add_chapters(call, chapters, rate);
    if (metadata.cover) add_cover(call, *metadata.cover, before_cover, style);
}

void Tagging::add_output_options(FfmpegCall& call) const {
    call.arguments.insert(call.arguments.end(), options_.begin(), options_.end());
}

/// A metadata file as an input. Returns that input's number.
std::string Tagging::add_list(FfmpegCall& call, const std::string& lines) {
    const std::string text = ";FFMETADATA1\n" + lines;
    list_.append(std::as_bytes(std::span(text)));
    call.add({"-f", "ffmetadata"});
    call.add_local_input(call.share(list_.file()));
    return std::to_string(inputs_++);
}

void Tagging::add_chapters(FfmpegCall& call, const std::vector<Chapter>& chapters, SampleRate rate) {
    std::string lines;
    for (std::size_t i = 0; i < chapters.size(); ++i) {
        const auto [begin, end] = chapters[i].frames;
        lines += fmt::format("[CHAPTER]\nTIMEBASE=1/{}\nSTART={}\nEND={}\n", rate.hz, begin, end);
        // A command line on Windows has room for only some 300 titles. But ffmpeg takes a backslash that ends a line of
        // this file for one that escapes the line's end.
        const std::string& title = chapters[i].title;
        if (title.ends_with('\\')) {
            add({fmt::format("-metadata:c:{}", i), "title=" + title});
        } else {
            lines += "title=" + escaped_for_ffmetadata(title) + '\n';
        }
    }
    add({"-map_chapters", add_list(call, lines)});
}

void Tagging::add_cover(FfmpegCall& call, const CoverArt& cover, int before_cover, Style style) {
    cover_.append(std::as_bytes(std::span(cover.bytes)));
    const std::string path = call.share(cover_.file());
    if (style == Style::matroska) {
        add({"-attach", "file:" + path});
        const std::string stream = fmt::format("-metadata:s:t:{}", before_cover);
        add({stream, std::string("mimetype=") + cover.mime_type()});
        add({stream, cover.png ? "filename=cover.png" : "filename=cover.jpg"});
        return;
    }
    call.add({"-f", cover.png ? "png_pipe" : "jpeg_pipe"});
    call.add_local_input(path);
    add({"-map", std::to_string(inputs_++), fmt::format("-c:v:{}", before_cover), "copy"});
    add({fmt::format("-disposition:v:{}", before_cover), "attached_pic"});
}

}  // namespace mixdown::audio
