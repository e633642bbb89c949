#include "jobs/deliver/file_names.h"

#include <algorithm>

#include <fmt/format.h>

#include "audio/ffmpeg/video.h"
#include "base/text.h"

namespace mixdown::jobs {
namespace {

bool names_a_format(const Path& path) {
    const std::optional<platform::FileStatus> status = platform::status_of(path);
    return path.has_extension() && (!status || status->kind == platform::FileStatus::Kind::regular);
}

void check_mix_name(const Request& request, const RenderOutputs& outputs, const Path& mix) {
    if (mix == "-" && platform::File::standard(platform::StandardStream::output).is_terminal())
        throw InputError("standard output is a terminal: send it to a pipe or a file, or give -o a name");
    if (audio::is_video_name(mix)) {
        if (!request.range.from && !request.range.to && !outputs.format.raw) return;
        throw InputError("--from, --to and --raw cannot go into a video: give -o the name of a sound file");
    }
    if (outputs.format.raw && outputs.mixes.size() > 1 && audio::format_with_extension(extension_of(mix)) != nullptr)
        throw InputError("--raw would put bare samples into " + in_quotes(text_of(mix)) +
                         " too: write that file by itself");
    if (outputs.format.raw) return;

    if (!names_a_format(mix) || audio::format_with_extension(extension_of(mix)) != nullptr) return;
    throw InputError(fmt::format("cannot write {} as a {} file: use {}, or --raw for bare samples",
                                 in_quotes(text_of(mix)), printable(extension_of(mix)),
                                 audio::extensions_in_words([](const audio::OutputFormat&) { return true; })));
}

}  // namespace

void check_name(const Path& path, std::string_view what, std::string_view extensions) {
    if (!names_a_format(path) || has_word(extensions, extension_of(path))) return;
    throw InputError(fmt::format("cannot write {} to {}: its name must end in {}", what, in_quotes(text_of(path)),
                                 alternatives(words_of(extensions))));
}

void check_output_names(const Request& request, const RenderOutputs& outputs) {
    for (const Path& mix : outputs.mixes) check_mix_name(request, outputs, mix);
    if (outputs.keep_sound && std::ranges::none_of(outputs.mixes, audio::is_video_name))
        throw InputError("--keep-sound needs -o with a name that ends in " + audio::video_extensions_in_words());
    if (!outputs.captions.empty() && !has_word(".srt .vtt", extension_of(outputs.captions)))
        throw InputError(fmt::format("cannot write captions to {}: its name must end in .srt or .vtt",
                                     in_quotes(text_of(outputs.captions))));
    check_name(outputs.report, "a report", ".json");
    check_name(outputs.plot, "a plot", ".svg .html .htm");
    if (outputs.stems == "-") throw InputError("--stems needs a folder: stems cannot go to standard output");
    if (!outputs.depfile.empty() && std::ranges::count(outputs.mixes, "-") > 0)
        throw InputError("--depfile needs -o with a file's name");
}

}  // namespace mixdown::jobs
