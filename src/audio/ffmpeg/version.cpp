#include "audio/ffmpeg/version.h"

#include <fmt/format.h>

#include <sstream>

#include "audio/ffmpeg/run.h"
#include "base/errors.h"
#include "base/text.h"

namespace mixdown::audio {
namespace {

/// Empty if there is no ffmpeg.
std::string answer_to(const char* option) {
    FfmpegCall call("ffmpeg");
    call.add({option});
    std::string text;
    FfmpegProcess(call).finish(text);
    return text;
}

std::string word_after(const std::string& text, std::string_view label) {
    const std::size_t at = text.find(label);
    std::string word;
    if (at != std::string::npos) std::istringstream(text.substr(at + label.size())) >> word;
    return word;
}

/// A build from git has no release's number, but its libavformat has one: 58 in release 4, and one more in each since.
bool is_at_least(const std::string& version, int release) {
    constexpr int kLibraryAhead = 54;
    const std::string library = word_after(version, "\nlibavformat ");
    return to_number(library.substr(0, library.find('.'))).value_or(release + kLibraryAhead) >= release + kLibraryAhead;
}

}  // namespace

bool ffmpeg_is_at_least(int release) { return is_at_least(answer_to("-version"), release); }

void require_ffmpeg(int release, std::string_view task, std::string_view otherwise) {
    const std::string text = answer_to("-version");
    if (text.empty())
        throw InputError(
            fmt::format(R"({} needs ffmpeg on the PATH: install the package "ffmpeg"{})", task, otherwise));
    if (is_at_least(text, release)) return;
    throw InputError(fmt::format("{} needs ffmpeg {} or later, and the one on the PATH is {}: install a newer one{}",
                                 task, release, printable(word_after(text, "version ")), otherwise));
}

bool ffmpeg_has_encoder(std::string_view encoder) {
    return answer_to("-encoders").find(fmt::format(" {} ", encoder)) != std::string::npos;
}

bool ffmpeg_decodes(std::string_view codec) {
    // Lines such as " DEA.L. aac  AAC (Advanced Audio Coding)".
    std::istringstream lines(answer_to("-codecs"));
    for (std::string line; std::getline(lines, line);) {
        const std::vector<std::string_view> words = words_of(trimmed(line));
        if (words.size() > 1 && words[1] == codec) return words[0].starts_with('D');
    }
    return false;
}

}  // namespace mixdown::audio
