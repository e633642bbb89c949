#include "jobs/measure/measure.h"

#include <fmt/format.h>

#include <algorithm>

#include "audio/codecs/formats.h"
#include "audio/output/output_set.h"
#include "base/text.h"
#include "jobs/deliver/specification.h"
#include "jobs/measure/file_meter.h"
#include "platform/parallel.h"
#include "platform/threads.h"
#include "report/ruler.h"
#include "scene/compile/load.h"
#include "scene/json/document.h"
#include "scene/tables/file_pattern.h"

namespace mixdown::jobs {
namespace {

constexpr std::string_view kMediaExtensions =
    ".wav .wave .bwf .rf64 .w64 .aif .aiff .aifc .caf .flac .ogg .oga .opus .mp3 .mp2 .m4a .m4b .aac .ac3 .eac3 .wma "
    ".wv .mka .mp4 .m4v .mov .mkv .webm .mxf .avi .ts .mts .m2ts .mpg .mpeg .vob .wmv .flv .ogv .3gp .amr .ec3 .dts "
    ".ape .au";

/// By its name, or else by its content, for one such as "FINAL_v2.1".
bool is_media(const Path& file) {
    if (has_word(kMediaExtensions, extension_of(file))) return true;
    std::error_code absent;
    if (!is_regular_file(file, absent)) return false;
    try {
        return audio::open_sound(audio::Bytes::of_file(file)).has_value();
    } catch (const InputError&) {
        return false;
    }
}

void add_media_in(const Path& folder, std::vector<Path>& files) {
    for (const Path& name : scene::matching_files(folder, "*")) {
        if (is_media(folder / name)) files.push_back((folder / name).lexically_normal());
    }
    for (const Path& name : scene::folders_in(folder)) add_media_in(folder / name, files);
}

std::vector<Path> media_files(const std::vector<Path>& files_or_folders) {
    std::vector<Path> files;
    for (const Path& place : files_or_folders) {
        if (place == "-") throw InputError("measure reads files, and no pipe");
        std::error_code absent;
        const std::size_t before = files.size();
        std::filesystem::is_directory(place, absent) ? add_media_in(place, files) : files.push_back(place);
        if (files.size() == before) throw InputError("there is no sound or video file in " + in_quotes(text_of(place)));
    }
    return files;
}

void refuse_what_needs_a_scene(const scene::Expectations& expect) {
    const auto refuse = [](std::string_view key) {
        throw InputError(fmt::format(
            R"(a finished file cannot show "{}": put it in the "expect" of the scene that makes the file)", key));
    };
    for (const mastering::LevelKind& kind : mastering::kLevelKinds) {
        if (kind.needs_scene && expect.levels[kind.level]) refuse(kind.key);
    }
    if (expect.follows(scene::LevelStandard::netflix)) refuse("netflix");
    if (!expect.no_overlap.buses.empty()) refuse("no_overlap");
    if (!expect.complete.buses.empty()) refuse("complete");
}

/// They are read as those of a scene with nothing else in it.
scene::Expectations expectations_of(const MeasureRequest& request) {
    const std::string name = request.expect.empty() ? "--standard" : text_of(request.expect);
    std::string object = R"({"standard": )" + scene::json_string(request.standard) + '}';
    if (!request.expect.empty()) {
        const scene::Document file = scene::Document::parse(scene::read_scene(request.expect), name);
        const scene::Node inner = file.root().find(scene::Key::expect);
        object = scene::json_text(inner ? inner : file.root());
    }
    audio::ClipLibrary library;
    scene::Expectations expect =
        scene::load_text(R"({"expect": )" + object + '}', name, {}, {}, library)->delivery.expect;
    refuse_what_needs_a_scene(expect);
    if (!expect.any()) throw InputError(in_quotes(name) + " expects nothing");
    return expect;
}

void judge(report::Measurement& measured, const Path& path, const scene::Expectations& expect) {
    measured.judged = true;
    measured.limits = expect.limits(measured.levels, measured.rate.seconds(measured.frames));
    const audio::Coding coding = expect.follows(scene::LevelStandard::acx) ? audio::coding_of(path) : audio::Coding{};
    for (const std::vector<Fault>& misses :
         {missed_levels(expect, measured.levels, measured.frames, measured.rate),
          missed_length_and_rate(expect, measured.frames, measured.rate), missed_coding(expect, coding)}) {
        for (const Fault& miss : misses)
            measured.misses.push_back(
                {.file = measured.name(), .message = miss.message, .severity = Severity::miss, .frame = miss.frame});
    }
}

}  // namespace

Measurements measure(const std::vector<Path>& files_or_folders, const MeasureRequest& request, int threads) {
    const scene::Expectations expect =
        request.standard.empty() && request.expect.empty() ? scene::Expectations{} : expectations_of(request);
    const std::vector<Path> paths = media_files(files_or_folders);
    audio::OutputSet outputs(paths);
    if (!request.expect.empty()) outputs.add_input(request.expect);
    audio::OutputFile* sheet = request.sheet.empty() ? nullptr : &outputs.add(request.sheet);

    // A file has work for this many, one at each of its meters.
    constexpr int kMostThreadsOfAFile = 5;
    const int cores = threads > 0 ? threads : platform::usable_cores();
    const int share = std::clamp(cores / static_cast<int>(paths.size()), 1, kMostThreadsOfAFile);
    std::vector<std::vector<report::Measurement>> results(paths.size());
    std::vector<std::string> failures(paths.size());
    platform::parallel_for(paths.size(), cores, [&](std::size_t index) {
        try {
            std::vector<report::Measurement>& tracks = results[index];
            for (int track = 0; track == 0 || track < tracks.front().tracks; ++track) {
                tracks.push_back(meter_file(paths[index], track, share));
                if (expect.any()) judge(tracks.back(), paths[index], expect);
            }
        } catch (const InputError& error) {
            failures[index] = error.what();
        }
    });

    Measurements all;
    for (std::size_t index = 0; index < paths.size(); ++index) {
        if (failures[index].empty()) {
            std::ranges::move(results[index], std::back_inserter(all.files));
        } else {
            all.errors.push_back({.message = failures[index], .severity = Severity::error});
        }
    }
    if (sheet != nullptr && !all.files.empty()) {
        sheet->write(report::measurement_sheet(
            all.files, all.errors, request.expect.empty() ? request.standard : text_of(request.expect.filename())));
        outputs.commit();
    }
    return all;
}

std::vector<Fault> warnings_of(const report::Measurement& measured) {
    std::vector<Fault> warnings;
    warnings.reserve(measured.warnings.size() + measured.findings.size());
    for (const std::string& warning : measured.warnings) warnings.push_back({.message = warning});
    for (const mastering::Finding& finding : measured.findings) {
        const std::string time = finding.start.value > 0
                                     ? " at " + report::clock_text(measured.rate.frames(finding.start), measured.rate)
                                     : "";
        warnings.push_back(
            {.file = measured.name(), .message = fmt::format("{}{}: {}", finding.kind, time, finding.message)});
    }
    return warnings;
}

}  // namespace mixdown::jobs
