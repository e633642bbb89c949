#include "report/cue_layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace mixdown::report {
namespace {

constexpr int kMostRows = 4;
constexpr int kCrowdedRows = 2;
constexpr int kLongestLabel = 36;
constexpr int kLongestTip = 120;
/// Cues whose starts are nearer than this could not each have a label.
constexpr int kNearColumns = 28;

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) != 0x80; }

struct CueRun {
    const std::string* label;
    bool is_source = false;
    int begin = 0;
    int end = 0;
    int last_start = 0;
    std::int64_t count = 0;
    std::set<int> joins;
    std::map<int, int> waits;
};

/// A path is shown by its last part.
std::string label_of(const CueRun& run) {
    const std::size_t slash = run.is_source ? run.label->rfind('/') : std::string::npos;
    const std::string name = shortened(run.label->substr(slash == std::string::npos ? 0 : slash + 1), kLongestLabel);
    return run.count > 1 ? fmt::format("{} ×{}", name, run.count) : name;
}

CueLayout pack(std::span<const CueRun> runs, int rows) {
    CueLayout layout;
    std::vector<int> free_from(rows);
    for (const CueRun& run : runs) {
        std::string label = label_of(run);
        const int width = label_width(label);
        const int label_at = std::min(run.begin, Overview::kColumns - width);
        const auto row = std::find_if(free_from.begin(), free_from.end(), [&](int from) { return from <= label_at; });
        if (row == free_from.end()) {
            layout.crowded.set(run.begin);
            continue;
        }
        *row = std::max(run.end, label_at + width);
        layout.bars.push_back({static_cast<int>(row - free_from.begin()), run.begin, run.end, label_at,
                               std::move(label), shortened(*run.label, kLongestTip), run.joins, run.waits});
        layout.rows = std::max(layout.rows, layout.bars.back().row + 1);
    }
    return layout;
}

}  // namespace

std::string shortened(std::string_view text, int most) {
    if (std::count_if(text.begin(), text.end(), starts_character) <= most) return std::string(text);
    std::size_t from = text.size();
    for (int kept = 0; kept < most - 1; kept += starts_character(text[from]) ? 1 : 0) --from;
    return "…" + std::string(text.substr(from));
}

int label_width(std::string_view text) {
    constexpr unsigned char kFirstWideLead = 0xe3;  // From the CJK blocks on, characters are square.
    int width = 8;
    for (const char byte : text) {
        if (starts_character(byte)) width += static_cast<unsigned char>(byte) >= kFirstWideLead ? 11 : 6;
    }
    return width;
}

std::vector<CueLayout> lay_out_cues(const scene::Score& score, std::span<const render::Cue> cues, FrameRange range) {
    const auto column_of = [&](Frame frame) {
        return static_cast<int>((std::clamp(frame, range.begin, range.end) - range.begin) * Overview::kColumns /
                                range.size());
    };
    std::vector<std::vector<CueRun>> runs(score.buses.size());
    std::map<std::pair<mixer::BusId, std::string>, std::size_t> latest;
    for (const render::Cue& cue : cues) {
        scene::VoiceLabel label = score.label(cue.tag);
        std::vector<CueRun>& lane = runs[cue.bus];
        const int begin = column_of(cue.frames.begin);
        const bool is_source = label.id.empty();
        auto [known, is_new] = latest.try_emplace({cue.bus, std::move(is_source ? label.source : label.id)});
        if (is_new || begin - lane[known->second].last_start >= kNearColumns) {
            known->second = lane.size();
            lane.push_back({&known->first.second, is_source, begin});
        }
        CueRun& run = lane[known->second];
        run.end = std::max({run.end, column_of(cue.frames.end), begin + 1});
        run.last_start = begin;
        ++run.count;
        if (cue.delay > 0) run.waits[column_of(cue.frames.begin - cue.delay)] = begin;
        for (const Frame join : render::joins_of(cue, score.setup.rate)) run.joins.insert(column_of(join));
    }
    std::vector<CueLayout> layouts;
    layouts.reserve(runs.size());
    for (const std::vector<CueRun>& lane : runs) {
        CueLayout& layout = layouts.emplace_back(pack(lane, kMostRows));
        // Where most cues go unnamed anyway, a few names give the bearings better than a wall of them.
        if (2 * layout.bars.size() < lane.size()) layout = pack(lane, kCrowdedRows);
    }
    return layouts;
}

}  // namespace mixdown::report
