#include <algorithm>

#include "base/text.h"
#include "jobs/options/option.h"
#include "kernels/target.h"
#include "scene/format/quantities.h"
#include "scene/format/tables.h"

namespace mixdown::jobs {
namespace {

using namespace command;
using enum Option::Type;
using Offer = Option::Offer;
using Value = const OptionValue&;

constexpr Commands kGolden = kGoldenUpdate | kGoldenCheck;
constexpr Commands kMixing = kRender | kHash | kGolden;
constexpr Commands kScenes = kMixing | kCheck | kPlan;

constexpr std::string_view kOutput = "Output";
constexpr std::string_view kMeasuring = "Measuring";
constexpr std::string_view kScene = "In place of the scene's";
constexpr std::string_view kAudition = "Audition";
constexpr std::string_view kLive = "Live";
constexpr std::string_view kGoldens = "Goldens";
constexpr std::string_view kSpeed = "Speed (no value changes a bit)";
constexpr std::string_view kMessages = "Messages";

template <typename Field, typename Given>
bool set(Field& field, Given value) {
    field = std::move(value);
    return true;
}

template <typename Item>
bool add(std::vector<Item>& list, Item item) {
    list.push_back(std::move(item));
    return true;
}

bool set_encoding(Options& to, Value value) {
    using audio::Encoding;
    for (const auto& [name, encoding] :
         {std::pair("s16", Encoding::s16), {"s24", Encoding::s24}, {"f32", Encoding::f32}}) {
        if (lower_case(value.text) == name) return set(to.outputs.format.encoding, encoding);
    }
    return false;
}

bool set_bitrate(Options& to, Value value) {
    const std::string written = lower_case(value.text);
    const bool thousands = written.ends_with('k');
    const double bits =
        to_number(written.substr(0, written.size() - (thousands ? 1 : 0))).value_or(0) * (thousands ? 1000 : 1);
    return bits >= 1000 && bits <= 1e7 && set(to.outputs.format.bitrate, static_cast<int>(math::nearest(bits)));
}

bool set_layout(Options& to, Value value) {
    to.request.overrides.layout = Layout::named(lower_case(value.text));
    return to.request.overrides.layout.has_value();
}

bool set_loudness(Options& to, Value value) {
    const std::optional<double> lufs = to_number(value.text);
    return lufs && scene::kLoudnesses.holds(*lufs) && set(to.request.overrides.loudness, lufs);
}

bool set_var(Options& to, Value value) {
    const std::size_t equals = value.text.find('=');
    if (equals == 0 || equals == std::string::npos) return false;
    return set(to.request.overrides.vars[value.text.substr(0, equals)], value.text.substr(equals + 1));
}

bool set_volume(Options& to, Value value) {
    const std::optional<double> gain = scene::read_gain(value.text);
    return gain && set(to.live.volume, *gain);
}

bool set_simd(Options& /*to*/, Value value) {
    if (kernels::use_target(lower_case(value.text))) return true;
    const std::vector<std::string> targets = kernels::targets();
    throw InputError("--simd: this CPU has no " + in_quotes(value.text) + "; it runs " +
                     alternatives(std::vector<std::string_view>(targets.begin(), targets.end())));
}

// clang-format off
#define SETS(field, value) [](Options& to, [[maybe_unused]] Value given) { return set(to.field, value); }
#define ADDS(field, value) [](Options& to, Value given) { return add(to.field, value); }

constexpr Option kOptions[] = {
    {.name = "output", .type = paths, .value_name = "FILE", .commands = kRender, .group = kOutput,
     .help = "The mix, in the format that its extension names; - is standard output",
     .apply = ADDS(outputs.mixes, given.path()), .flags = "-o --output"},
    {.name = "output", .type = path, .value_name = "FILE", .commands = kImport, .group = kOutput,
     .help = "The scene to write; by default, standard output",
     .apply = SETS(imported, given.path()), .offer = Offer::command_line, .flags = "-o --output"},
    {.name = "format", .type = text, .value_name = "s16|s24|f32", .commands = kRender, .group = kOutput,
     .help = "The samples; by default s24, or s16 for an integer scene",
     .apply = set_encoding, .takes = "s16, s24 or f32"},
    {.name = "dither", .type = flag, .commands = kRender, .group = kOutput,
     .help = "Add seeded TPDF dither to integer samples",
     .apply = SETS(outputs.format.dither, given.flag())},
    {.name = "raw", .type = flag, .commands = kRender, .group = kOutput,
     .help = "Write interleaved little-endian samples with no header",
     .apply = SETS(outputs.format.raw, given.flag())},
    {.name = "bitrate", .type = quantity, .value_name = "RATE", .commands = kRender, .group = kOutput,
     .help = "Of MP3, AAC or Opus, such as 128k",
     .apply = set_bitrate, .takes = "bits a second, such as 192k", .needs = "output"},
    {.name = "language", .type = text, .value_name = "CODE", .commands = kRender, .group = kOutput,
     .help = "Tag the mix with a language of ISO 639-2, such as eng",
     .apply = SETS(outputs.format.language, given.text), .needs = "output"},
    {.name = "from", .type = quantity, .value_name = "T", .commands = kRender | kHash, .group = kOutput,
     .help = "Start at this place in the full render",
     .apply = SETS(request.range.from, given.text), .script_name = "start"},
    {.name = "to", .type = quantity, .value_name = "T", .commands = kRender | kHash, .group = kOutput,
     .help = "End just before this place",
     .apply = SETS(request.range.to, given.text), .script_name = "end"},
    {.name = "stems", .type = path, .value_name = "DIR", .commands = kRender, .group = kOutput,
     .help = "Write DIR/BUS.wav for each child of the master",
     .apply = SETS(outputs.stems, given.path())},
    {.name = "stems_limited", .type = flag, .commands = kRender, .group = kOutput,
     .help = "Take each stem through the master's processing, so that they add up to the mix",
     .apply = SETS(outputs.stems_limited, given.flag()), .needs = "stems"},
    {.name = "report", .type = path, .value_name = "FILE", .commands = kRender, .group = kOutput,
     .help = "Write levels, inputs, cues and messages as JSON",
     .apply = SETS(outputs.report, given.path())},
    {.name = "plot", .type = path, .value_name = "FILE", .commands = kRender, .group = kOutput,
     .help = "Draw the mix as FILE.svg, or as a page that plays it: FILE.html",
     .apply = SETS(outputs.plot, given.path())},
    {.name = "plot", .type = path, .value_name = "FILE", .commands = kDiff, .group = kOutput,
     .help = "Write a page that switches between the two sounds, as FILE.html",
     .apply = SETS(outputs.plot, given.path()), .offer = Offer::command_line},
    {.name = "captions", .type = path, .value_name = "FILE", .commands = kRender | kPlan, .group = kOutput,
     .help = "Write the cues' texts and transcripts as FILE.srt or FILE.vtt",
     .apply = SETS(outputs.captions, given.path())},
    {.name = "depfile", .type = path, .value_name = "FILE", .commands = kRender, .group = kOutput,
     .help = "List the scene's inputs for Make or Ninja",
     .apply = SETS(outputs.depfile, given.path()), .needs = "output"},
    {.name = "keep_sound", .type = flag, .commands = kRender, .group = kOutput,
     .help = "Keep the video's sound tracks, after the mix",
     .apply = SETS(outputs.keep_sound, given.flag())},
    {.name = "tracks", .type = path, .value_name = "TABLE", .commands = kRender, .group = kOutput,
     .help = "Make each row a sound track of the one video, with the columns as variables",
     .apply = SETS(tracks, given.path()), .needs = "output", .excludes = "each live watch depfile solo mute language",
     .offer = Offer::command_line},
    {.name = "keep_samples", .type = flag, .commands = kRender, .group = kOutput,
     .help = "Return the samples",
     .apply = SETS(outputs.samples, given.flag()), .offer = Offer::libraries, .script_name = "samples"},
    {.name = "no_sound", .type = flag, .commands = kImport, .group = kOutput,
     .help = "Take just a timeline's times, markers and shots",
     .apply = SETS(imports_sound, !given.flag()), .offer = Offer::command_line},
    {.name = "standard", .type = text, .value_name = "NAME", .commands = kMeasure, .group = kMeasuring,
     .help = "Check against acx, r128, r128s1, a85 or podcast",
     .apply = SETS(measure.standard, given.text), .excludes = "expect"},
    {.name = "expect", .type = path, .value_name = "FILE", .commands = kMeasure, .group = kMeasuring,
     .help = "Check against the \"expect\" object in this JSON file",
     .apply = SETS(measure.expect, given.path())},
    {.name = "plot", .type = path, .value_name = "FILE", .commands = kMeasure, .group = kMeasuring,
     .help = "Write a sheet with each figure beside its limit, as FILE.html",
     .apply = SETS(measure.sheet, given.path())},

    {.name = "video", .type = path, .value_name = "FILE", .commands = kScenes,
     .group = kScene,
     .help = "Take the length, rate and timecode from this picture, which a video output copies",
     .apply = SETS(request.video, given.path()), .excludes = "duration"},
    {.name = "seed", .type = whole, .value_name = "N", .commands = kScenes, .group = kScene,
     .help = "The seed of all noise, jitter and dither",
     .apply = SETS(request.overrides.seed, given.whole), .max = UINT64_MAX},
    {.name = "duration", .type = quantity, .value_name = "T", .commands = kScenes, .group = kScene,
     .help = "The exact length, such as 30s or 720f",
     .apply = SETS(request.overrides.duration, given.text)},
    {.name = "channels", .type = layout, .value_name = "LAYOUT", .commands = kScenes, .group = kScene,
     .help = "The speakers: mono, stereo, 5.1 or 7.1",
     .apply = set_layout},
    {.name = "loudness", .type = quantity, .value_name = "LUFS", .commands = kScenes | kImport, .group = kScene,
     .help = "The master's loudness, such as -16",
     .apply = set_loudness, .takes = "LUFS from -70 to 0, such as -16"},
    {.name = "vars", .type = vars, .value_name = "NAME=VALUE", .commands = kScenes, .group = kScene,
     .help = "The value of ${NAME}",
     .apply = set_var, .takes = "NAME=VALUE", .flags = "--var"},
    {.name = "media", .type = paths, .value_name = "DIR", .commands = kScenes | kImport, .group = kScene,
     .help = "Look here for a timeline's sound files",
     .apply = ADDS(request.overrides.media, given.path())},
    {.name = "each", .type = path, .value_name = "TABLE", .commands = kScenes, .group = kScene,
     .help = "Run once for each row, with the columns as variables",
     .apply = SETS(each, given.path()), .excludes = "live", .offer = Offer::command_line},
    {.name = "folder", .type = path, .value_name = "DIR", .commands = kRender | kCheck | kPlan | kHash,
     .group = kScene,
     .help = "Where the paths of a scene in memory count from",
     .apply = SETS(request.scene.folder, given.path()), .offer = Offer::libraries},
    {.name = "solo", .type = texts, .value_name = "BUS", .commands = kRender, .group = kAudition,
     .help = "Hear only this bus, and the returns that it feeds",
     .apply = ADDS(outputs.audition.solo, given.text)},
    {.name = "mute", .type = texts, .value_name = "BUS", .commands = kRender, .group = kAudition,
     .help = "Leave out this bus and its sends",
     .apply = ADDS(outputs.audition.mute, given.text)},
    {.name = "watch", .type = flag, .commands = kRender, .group = kAudition,
     .help = "Do it again whenever the scene or one of its files is saved",
     .apply = SETS(watch, given.flag()), .excludes = "each control record", .offer = Offer::command_line},
    {.name = "live", .type = flag, .commands = kRender, .group = kLive,
     .help = "Play it on a device; -o then saves what was played",
     .apply = SETS(plays, given.flag()), .excludes = "stems report plot depfile captions video", .offer = Offer::command_line},
    {.name = "device", .type = text, .value_name = "NAME", .commands = kRender, .group = kLive,
     .help = "One that \"mixdown info\" lists, or a part of its name",
     .apply = SETS(live.device.name, given.text), .needs = "live", .offer = Offer::command_line},
    {.name = "buffer", .type = whole, .value_name = "FRAMES", .commands = kRender, .group = kLive,
     .help = "Frames that the device takes at a time; by default 512",
     .apply = SETS(live.device.buffer, static_cast<Frames>(given.whole)),
     .min = live::kBufferSizes.begin, .max = live::kBufferSizes.end - 1, .needs = "live", .offer = Offer::command_line},
    {.name = "volume", .type = quantity, .value_name = "GAIN", .commands = kRender, .group = kLive,
     .help = "A gain after the mix, on the device only",
     .apply = set_volume,
     .takes = "a gain from 0 to 10, such as 0.5, -6dB or 50%", .needs = "live", .offer = Offer::command_line},
    {.name = "control", .type = path, .value_name = "FILE", .commands = kRender, .group = kLive,
     .help = "Take further events as JSON Lines; - is standard input",
     .apply = SETS(live.control, given.path()), .needs = "live", .offer = Offer::command_line},
    {.name = "record", .type = path, .value_name = "FILE", .commands = kRender, .group = kLive,
     .help = "Write a scene that replays the performance",
     .apply = SETS(live.record, given.path()), .needs = "live", .excludes = "from to", .offer = Offer::command_line},
    {.name = "goldens", .type = path, .value_name = "DIR", .commands = kGolden, .group = kGoldens,
     .help = "Where the goldens are kept; by default, golden",
     .apply = SETS(goldens, given.path()), .flags = "--dir"},
    {.name = "junit", .type = path, .value_name = "FILE", .commands = kGoldenCheck, .group = kGoldens,
     .help = "Write the results as JUnit XML",
     .apply = SETS(junit, given.path()), .offer = Offer::command_line},
    {.name = "threads", .type = whole, .value_name = "N", .commands = kScenes | kMeasure, .group = kSpeed,
     .help = "By default one for each core, up to 16",
     .apply = SETS(request.speed.threads, static_cast<int>(given.whole)), .min = 1, .max = render::kMostThreads},
    {.name = "block", .type = whole, .value_name = "N", .commands = kMixing, .group = kSpeed,
     .help = "Frames mixed at a time",
     .apply = SETS(request.speed.block, static_cast<Frames>(given.whole)), .min = 1, .max = 1 << 20},
    {.name = "simd", .type = text, .value_name = "NAME", .commands = kMixing, .group = kSpeed,
     .help = "A SIMD target that \"mixdown info\" lists",
     .apply = set_simd, .offer = Offer::command_line},
    {.name = "strict", .type = flag, .commands = kScenes | kMeasure | kImport | kDiff, .group = kMessages,
     .help = "Treat a warning as an error",
     .apply = SETS(request.strict, given.flag())},
    {.name = "quiet", .type = flag, .commands = kScenes | kMeasure | kImport | kDiff, .group = kMessages,
     .help = "Show no message but errors and misses",
     .apply = SETS(quiet, given.flag()), .offer = Offer::command_line, .flags = "-q --quiet"},
    {.name = "json", .type = flag, .commands = kCheck | kPlan | kMeasure | kInfo, .group = kMessages,
     .help = "Print the result as JSON",
     .apply = SETS(json, given.flag()), .offer = Offer::command_line},
};

#undef SETS
#undef ADDS
// clang-format on

}  // namespace

std::span<const Option> option_table() { return kOptions; }

std::string Option::spelled(Interface front_end) const {
    std::string word(front_end == Interface::cpp || script_name.empty() ? name : script_name);
    if (front_end == Interface::command_line) {
        word = name;
        std::ranges::replace(word, '_', '-');
        return flags.empty() ? "--" + word : std::string(words_of(flags).front());
    }
    for (std::size_t at = 0; front_end == Interface::javascript && (at = word.find('_')) != std::string::npos;)
        word.replace(at, 2, 1, static_cast<char>(word[at + 1] - 'a' + 'A'));
    return word;
}

}  // namespace mixdown::jobs
