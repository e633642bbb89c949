#include "report/plot.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "report/cue_layout.h"
#include "report/quoting.h"
#include "report/ruler.h"

namespace mixdown::report {
namespace {

constexpr int kColumns = Overview::kColumns;
constexpr int kGutter = 124;
constexpr int kMargin = 56;
constexpr int kRulerAt = 74;
constexpr int kWaveHeight = 64;
constexpr int kLoudnessHeight = 96;
constexpr int kLimiterHeight = 36;
constexpr int kRowHeight = 16;
constexpr int kLowestLane = 20;
constexpr int kLaneGap = 8;
/// Curves are in whole numbers of these to a pixel, which keeps them short.
constexpr int kSubpixels = 4;

constexpr std::array kBusColours{"#2f6fd0", "#1f9a6b", "#8a4fd0", "#0f93ad", "#c2417f", "#7d8a1e"};
constexpr const char* kMixColour = "#39465a";
constexpr const char* kMomentaryColour = "#9aa6b8";
constexpr const char* kIntegratedColour = "#1f9a6b";
constexpr std::string_view kStyle =
    "text{font:11px 'Helvetica Neue',Arial,'DejaVu Sans',sans-serif;fill:#5b6575}"
    ".title{font-size:17px;font-weight:bold;fill:#1c2430}.name{font-size:12px;font-weight:bold;text-anchor:end}"
    ".cue{fill:#1c2430}.right{text-anchor:end}.tick{text-anchor:middle}.lane{fill:#f3f5f8}"
    ".grid{stroke:#1c2430;stroke-opacity:.09}.marker{stroke:#d0342c;stroke-opacity:.6;stroke-dasharray:3 "
    "3}.mark{fill:#d0342c}"
    ".line{fill:none;stroke-linejoin:round}.ducked{fill:#c9650a}.dip{fill:#f08c1e;opacity:.6}"
    ".join{stroke:#1c2430}.wait{stroke:#c9650a;stroke-width:2}";

/// With a plus or a true minus sign.
std::string signed_level(double level, int decimals) {
    const std::string text = fmt::format("{:.{}f}", std::abs(level), decimals);
    return text.find_first_of("123456789") == std::string::npos ? text : (level < 0 ? "−" : "+") + text;
}

/// Path steps of one column each through `heights`, from the first.
std::string steps_through(std::span<const int> heights, int direction) {
    std::string steps;
    int level_run = 0;
    for (std::size_t i = 1; i <= heights.size(); ++i) {
        if (i < heights.size() && heights[i] == heights[i - 1]) {
            ++level_run;
            continue;
        }
        if (level_run > 0) steps += fmt::format("h{}", direction * kSubpixels * std::exchange(level_run, 0));
        if (i < heights.size()) steps += fmt::format("l{}{: }", direction * kSubpixels, heights[i] - heights[i - 1]);
    }
    return steps;
}

/// The level that a meter shows over `frames`, which count from its start: the highest of its readings there, or
/// between readings the line that joins them.
double level_over(std::span<const double> readings, Frames step, FrameRange frames, double lowest) {
    const auto reading = [&](std::int64_t steps) {
        return std::max(readings[std::clamp<std::int64_t>(steps - 1, 0, std::ssize(readings) - 1)], lowest);
    };
    const std::int64_t last = frames.end / step;
    const double share = static_cast<double>(frames.end % step) / static_cast<double>(step);
    double level = reading(last) + share * (reading(last + 1) - reading(last));
    for (std::int64_t steps = frames.begin / step + 1; steps <= last; ++steps) level = std::max(level, reading(steps));
    return level;
}

class Painter {
public:
    Painter(const RenderFacts& facts, const Overview& overview)
        : facts_(facts),
          score_(facts.score),
          overview_(overview),
          gain_(facts.outcome.loudness_gain.gain()),
          full_scale_(overview.full_scale(gain_)) {}

    std::string paint(const std::string& title) {
        heading(title);
        const auto layouts = lay_out_cues(score_, facts_.cues, facts_.range);
        std::size_t lanes = 0;
        for (const mixer::BusId bus : buses_shown(score_, overview_)) {
            const Overview::Lane& sound = overview_.bus(bus);
            lane(score_.buses[bus].name, kBusColours[lanes++ % kBusColours.size()], layouts[bus], sound, gain_, sound);
        }
        lane("master", kMixColour, layouts[mixer::kMaster], overview_.mix(), 1, overview_.bus(mixer::kMaster));
        if (!overview_.limiter().empty()) limiter();
        if (const auto lufs = facts_.meters.loudness.integrated()) loudness(*lufs);
        if (!facts_.range.empty()) ruler();
        return fmt::format(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0}\" height=\"{1}\" viewBox=\"0 0 {0} {1}\">\n"
            "<style>{2}</style>\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n"
            "<g transform=\"translate({3})\">\n{4}</g>\n</svg>\n",
            kGutter + kColumns + kMargin, y_ + kLaneGap, kStyle, kGutter, svg_);
    }

private:
    template <typename... Arguments>
    void add(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
        svg_ += fmt::format(format, std::forward<Arguments>(arguments)...);
        svg_ += '\n';
    }

    void text(int x, int y, std::string_view style, std::string_view words) {
        add(R"(<text x="{}" y="{}" class="{}">{}</text>)", x, y, style, xml_text(words));
    }

    /// `steps` are in subpixels, from the left edge at height `y`.
    void path(int y, std::string_view attributes, std::string_view steps) {
        add(R"svg(<path transform="translate(.5 {}) scale({})" {} d="{}"/>)svg", y, 1.0 / kSubpixels, attributes,
            steps);
    }

    [[nodiscard]] int x_of(Frame frame) const {
        return static_cast<int>((frame - facts_.range.begin) * kColumns / facts_.range.size());
    }

    void heading(const std::string& title) {
        text(0, 28, "title", shortened(title, 44));
        text(kColumns, 28, "right", headline(facts_));
    }

    void open_lane(std::string_view name, std::string_view colour, int height) {
        add(R"(<rect y="{}" width="{}" height="{}" rx="3" class="lane"/>)", y_, kColumns, height);
        add(R"(<text x="-10" y="{}" class="name" style="fill:{}">{}</text>)", y_ + 14, colour,
            xml_text(shortened(name, 13)));
    }

    void lane(std::string_view name, const char* colour, const CueLayout& cues, const Overview::Lane& sound,
              double gain, const Overview::Lane& ducks) {
        const int cues_height = cues.rows * kRowHeight + (cues.crowded.any() ? 6 : 0);
        const double peak = gain * highest_peak(sound);
        const int height = std::max(cues_height + (peak > 0 ? kWaveHeight : 0), kLowestLane);
        open_lane(name, colour, height);
        cue_bars(cues, colour);
        if (peak > 0) {
            text(-10, y_ + 30, "right", fmt::format("peak {} dB", signed_level(Decibels::from_gain(peak).value, 1)));
            ducking(y_ + cues_height + 2, ducks);
            waveform(y_ + cues_height + kWaveHeight / 2, sound, gain, colour);
        } else {
            text(kColumns + 5, y_ + 14, "", "silent");
        }
        y_ += height + kLaneGap;
    }

    void cue_bars(const CueLayout& cues, const char* colour) {
        for (const CueLayout::Bar& bar : cues.bars) {
            const int y = y_ + bar.row * kRowHeight + 1;
            add(R"(<g fill="{0}"><title>{5}</title><rect x="{1}" y="{2}" width="{3}" height="{4}" opacity=".2"/>)"
                R"(<rect x="{1}" y="{2}" width="1.5" height="{4}"/><text x="{6}" y="{7}" class="cue">{8}</text></g>)",
                colour, bar.begin, y, bar.end - bar.begin, kRowHeight - 2, xml_text(bar.tip), bar.label_at + 4, y + 11,
                xml_text(bar.label));
            std::string joins;
            for (const int x : bar.joins) joins += fmt::format("M{}.5 {}v5", x, y + kRowHeight - 7);
            if (!joins.empty()) add(R"(<path class="join" d="{}"><title>cut or splice</title></path>)", joins);
            std::string waits;
            for (const auto& [from, until] : bar.waits)
                waits += fmt::format("M{} {}h{}", from, y + kRowHeight - 2, std::max(until - from, 1));
            if (!waits.empty()) add(R"(<path class="wait" d="{}"><title>held back</title></path>)", waits);
        }
        std::string marks;
        for (int x = 0; x < kColumns; ++x) {
            if (cues.crowded[x]) marks += fmt::format("M{} 0v{}", x * kSubpixels, 4 * kSubpixels);
        }
        if (marks.empty()) return;
        path(y_ + cues.rows * kRowHeight + 1, fmt::format(R"(stroke="{}" stroke-width="{}")", colour, kSubpixels),
             marks);
    }

    /// The peaks pale, and the RMS level solid inside them. All lanes share one linear scale.
    void waveform(int middle, const Overview::Lane& lane, double gain, const char* colour) {
        const double scale = gain / full_scale_ * (kWaveHeight - 4) * kSubpixels / 2;
        for (const bool rms : {false, true}) {
            std::vector<int> heights(kColumns);
            for (int x = 0; x < kColumns; ++x) {
                heights[x] = -static_cast<int>(math::ceil(scale * (rms ? overview_.rms(lane, x) : lane[x].peak)));
            }
            std::string outline =
                fmt::format("M0 {}{}V{}", heights.front(), steps_through(heights, 1), -heights.back());
            std::reverse(heights.begin(), heights.end());
            for (int& height : heights) height = -height;
            path(middle, fmt::format(R"(fill="{}" opacity="{}")", colour, rms ? 1 : 0.45),
                 outline + steps_through(heights, -1));
        }
    }

    /// The lane's lowest gains hang from `top`, evenly in decibels: `height` holds the deepest, or else `least_span`.
    /// Returns the deepest, or 0 if none is worth drawing.
    double dips(int top, double height, double least_span, const Overview::Lane& lane) {
        constexpr double kDeepestShown = 60;
        std::vector<double> depths;
        for (const Overview::Column& column : lane) {
            depths.push_back(column.duck > 0 ? std::min(-Decibels::from_gain(column.duck).value, kDeepestShown)
                                             : kDeepestShown);
        }
        const double deepest = depths.empty() ? 0 : *std::max_element(depths.begin(), depths.end());
        if (deepest < 0.05) return 0;
        const double scale = height / std::max(deepest, least_span);
        std::vector<int> heights;
        heights.reserve(depths.size());
        for (const double depth : depths)
            heights.push_back(static_cast<int>(math::nearest(depth * scale * kSubpixels)));
        path(top, R"(class="dip")", fmt::format("M0 0V{}{}V0", heights.front(), steps_through(heights, 1)));
        return deepest;
    }

    void ducking(int top, const Overview::Lane& lane) {
        const double deepest = dips(top, kWaveHeight / 3.0, 12, lane);
        if (deepest == 0) return;
        text(kColumns + 5, top + 8, "ducked", "ducks");
        text(kColumns + 5, top + 20, "ducked", fmt::format("{:.0f} dB", deepest));
    }

    void limiter() {
        open_lane("limiter", kMixColour, kLimiterHeight);
        dips(y_, kLimiterHeight - 2, 6, overview_.limiter());
        text(-10, y_ + 30, "right", fmt::format("up to {:.1f} dB", facts_.outcome.limiter_reduction.value));
        y_ += kLimiterHeight + kLaneGap;
    }

    void loudness(double integrated) {
        constexpr int kSpan = 35;
        const mastering::LoudnessMeter& meter = facts_.meters.loudness;
        const std::vector<double> momentary = meter.momentary();
        const auto top =
            static_cast<int>(5 * math::ceil(*std::max_element(momentary.begin(), momentary.end()) / 5 + 0.2));
        const auto depth_of = [&](double lufs) {
            return static_cast<int>(std::clamp<double>(top - lufs, 0, kSpan) * kLoudnessHeight * kSubpixels / kSpan);
        };
        open_lane("LUFS", kMixColour, kLoudnessHeight);
        for (int lufs = top - 5; lufs > top - kSpan; lufs -= 10) {
            const int y = y_ + depth_of(lufs) / kSubpixels;
            add(R"(<path class="grid" d="M0 {}.5h{}"/>)", y, kColumns);
            text(kColumns + 5, y + 4, "", signed_level(lufs, 0));
        }
        int legend_at = y_ + 16;
        const auto trace = [&](std::string_view name, std::span<const double> readings, const char* colour,
                               int thickness) {
            std::vector<int> depths;
            for (int x = 0; x < kColumns; ++x) {
                const FrameRange frames = overview_.frames_of(x);
                const FrameRange heard{frames.begin - facts_.range.begin, frames.end - facts_.range.begin};
                depths.push_back(depth_of(level_over(readings, meter.step(), heard, top - kSpan)));
            }
            path(y_, fmt::format(R"(class="line" stroke="{}" stroke-width="{}")", colour, thickness),
                 fmt::format("M0 {}{}", depths.front(), steps_through(depths, 1)));
            add(R"(<text x="-10" y="{}" class="right" style="fill:{}">{}</text>)", legend_at += 14, colour, name);
        };
        trace("integrated", {&integrated, 1}, kIntegratedColour, 4);
        trace("momentary", momentary, kMomentaryColour, 4);
        trace("short-term", meter.short_term(), kMixColour, 7);
        y_ += kLoudnessHeight + kLaneGap;
    }

    void ruler() {
        const int height = y_ - kLaneGap - kRulerAt;
        for (const Tick& tick : ticks(score_.ruler, score_.setup.rate, facts_.range, 12)) {
            add(R"(<path class="grid" d="M{}.5 {}v{}"/>)", x_of(tick.at), kRulerAt - 4, height + 4);
            text(x_of(tick.at), kRulerAt - 8, "tick", tick.label);
            text(x_of(tick.at), y_ + 6, "tick", tick.label);
        }
        y_ += 12;
        int free_from = 0;
        for (const scene::Marker& marker : score_.markers) {
            if (marker.at < facts_.range.begin || marker.at > facts_.range.end) continue;
            const int x = x_of(marker.at);
            // Where there is no room for the name, the line still has it as a tip, and starts below its neighbour's.
            const bool named = x >= free_from;
            add(R"(<path class="marker" d="M{0}.5 {1}V56M{0}.5 {2}v{3}"><title>{4}</title></path>)", x, named ? 40 : 53,
                kRulerAt, height, xml_text(shortened(marker.name, 120)));
            if (!named) continue;
            const std::string name = shortened(marker.name, 24);
            const bool fits = x + label_width(name) < kColumns + kMargin;
            text(fits ? x + 4 : x - 4, 50, fits ? "mark" : "mark right", name);
            free_from = x + label_width(name);
        }
    }

    const RenderFacts& facts_;
    const scene::Score& score_;
    const Overview& overview_;
    double gain_;
    double full_scale_;
    std::string svg_;
    int y_ = kRulerAt;
};

}  // namespace

std::string headline(const RenderFacts& facts) {
    const SampleRate rate = facts.score.setup.rate;
    const render::Meters& meters = facts.meters;
    std::string line = clock_text(facts.range.size(), rate);
    if (facts.range.begin > 0) line += " from " + clock_text(facts.range.begin, rate);
    if (!facts.audition.empty()) line += " · " + shortened(facts.audition, 48);
    line += fmt::format(" · {} Hz · {}", rate.hz, facts.score.mastering.layout.name());
    if (const auto lufs = meters.loudness.integrated()) line += fmt::format(" · {} LUFS", signed_level(*lufs, 1));
    if (const auto range = meters.loudness.loudness_range()) line += fmt::format(" · range {:.1f} LU", *range);
    if (const auto peak = meters.true_peak.peak()) line += fmt::format(" · peak {} dBTP", signed_level(peak->value, 1));
    return line;
}

std::string plot(const std::string& title, const RenderFacts& facts, const Overview& overview) {
    return Painter(facts, overview).paint(title);
}

}  // namespace mixdown::report
