#include "jobs/deliver/file_names.h"

#include <fmt/format.h>

#include "audio/ffmpeg/video.h"
#include "base/text.h"

namespace mixdown::jobs {
namespace {

/// Each format, and its extensions with a space after each.
constexpr std::pair<std::string_view, std::string_view> kFormatNames[] = {
    {"WAV", ".wav .wave .bwf .rf64 "},
    {"bare PCM", ".raw .pcm .s16 .s24 .f32 "},
    {"FLAC", ".flac "},
    {"Ogg Vorbis", ".ogg .oga "},
    {"MP3", ".mp3 "},
    {"AAC", ".m4a .m4b .m4r .aac .adts "},
    {"Opus", ".opus "},
    {"AIFF", ".aif .aiff .aifc "},
    {"AC-3", ".ac3 .eac3 .ec3 "},
    {"ALAC", ".alac "},
    {"AMR", ".amr "},
    {"CAF", ".caf "},
    {"DSD", ".dsf .dff "},
    {"DTS", ".dts "},
    {"GSM", ".gsm "},
    {"MIDI", ".mid .midi "},
    {"MP2", ".mp2 .mpa "},
    {"Matroska", ".mka .mkv .webm .weba "},
    {"Monkey's Audio", ".ape "},
    {"Speex", ".spx "},
    {"Sun audio", ".au .snd "},
    {"TTA", ".tta "},
    {"Wave64", ".w64 "},
    {"WavPack", ".wv "},
    {"Windows Media", ".wma .wmv .asf "},
    {"video", ".mp4 .m4v .mov .avi .mpg .mpeg .ts .mts .m2ts .mxf .flv .ogv .3gp "},
    {"SVG", ".svg "},
    {"a bitmap", ".png .jpg .jpeg .gif .bmp .webp .tif .tiff .avif "},
    {"PDF", ".pdf "},
    {"PostScript", ".ps .eps "},
    {"HTML", ".html .htm "},
    {"JSON", ".json "},
    {"YAML", ".yaml .yml "},
    {"a table", ".csv .tsv .xlsx "},
    {"an archive", ".zip .gz .svgz .xz .zst .tar "},
};

}  // namespace

void check_output_name(const Request& request, const RenderOutputs& outputs) {
    if (request.video.empty() && audio::is_video_name(outputs.mix)) {
        throw InputError(
            fmt::format("\"{}\" is a video's name: give its picture with --video FILE", text_of(outputs.mix)));
    }
    const std::string extension = lower_case(text_of(outputs.mix.extension()));
    for (const char* other : {".aac", ".aif", ".aiff", ".caf", ".wma", ".webm", ".json"}) {
        if (extension == other)
            throw InputError(
                fmt::format("cannot write {} files: use .wav, .flac, .ogg, .mp3, .m4a, .m4b or .opus", other));
    }
    if (outputs.format.raw && audio::container_for(outputs.mix) != audio::Container::wav) {
        throw InputError(fmt::format("--raw cannot go into a {} file", extension));
    }
}

std::vector<std::string> remark_on_name(const Path& path, std::string_view written) {
    const std::string extension = lower_case(text_of(path.extension()));
    if (extension.empty()) return {};
    for (const auto& [format, extensions] : kFormatNames) {
        if (format == written || extensions.find(extension + ' ') == std::string_view::npos) continue;
        return {fmt::format("the name {} stands for {}, but what is written is {}", in_quotes(text_of(path.filename())),
                            format, written)};
    }
    return {};
}

}  // namespace mixdown::jobs
