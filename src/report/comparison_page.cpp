#include "report/comparison_page.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "report/page_parts.h"
#include "report/ruler.h"

namespace mixdown::report {
namespace {

/// With a true minus sign.
std::string dbfs_text(double size) {
    const double level = Decibels::from_gain(size).value;
    return fmt::format("{}{:.1f} dBFS", level < 0 ? "−" : "+", std::abs(level));
}

std::string stretch_name(const Comparison::Stretch& stretch) {
    if (!std::isfinite(stretch.largest)) return "Not a number";
    return (stretch.slight ? "Slight, up to " : "Up to ") + dbfs_text(stretch.largest);
}

/// Places are frames at A's rate.
class ComparisonData {
public:
    ComparisonData(const Comparison& comparison, const Path& a, const Path& b)
        : comparison_(comparison),
          a_(a),
          b_(b),
          rate_(comparison.a.rate),
          end_a_(comparison.a.outline.frames()),
          end_b_(rate_.frames(comparison.b.length())),
          end_(std::max(end_a_, end_b_)),
          stretches_(comparison.stretches()) {}

    [[nodiscard]] std::string title() const { return name(a_) + " and " + name(b_); }

    [[nodiscard]] std::string headline() const {
        const std::int64_t count = std::ssize(stretches_) + (end_a_ != end_b_ ? 1 : 0);
        const std::string verdict = !comparison_.comparable() ? "the formats differ"
                                    : count > 0               ? counted(count, "difference")
                                                              : "the samples are equal";
        return clock_text(end_, rate_) + " · " + verdict;
    }

    [[nodiscard]] nlohmann::json all(const Path& page) const {
        const nlohmann::json none = nlohmann::json::array();
        nlohmann::json data{{"rate", rate_.hz},
                            {"begin", 0},
                            {"end", end_},
                            {"ruler", nullptr},
                            {"sounds", nlohmann::json::array({sound(a_, end_a_, page), sound(b_, end_b_, page)})},
                            {"soundWithheld", false},
                            {"picture", nullptr},
                            {"deepestDipDb", 0},
                            {"lanes", lanes()},
                            {"limiter", nullptr},
                            {"loudness", nullptr},
                            {"limits", none},
                            {"markers", none},
                            {"findings", findings()},
                            {"events", none},
                            {"cues", none},
                            {"cuesLeftOut", 0}};
        const auto add_cue = [&](FrameRange frames, const std::string& words) {
            const std::size_t last_lane = data["lanes"].size() - 1;
            data["cues"].push_back({frames.begin, frames.end, last_lane, data["events"].size(), 1, 0});
            data["events"].push_back({words, "", "", ""});
        };
        for (const Comparison::Stretch& stretch : stretches_) add_cue(stretch.frames, stretch_name(stretch));
        if (end_a_ != end_b_) add_cue({std::min(end_a_, end_b_), end_}, end_a_ > end_b_ ? "Only in A" : "Only in B");
        return data;
    }

private:
    [[nodiscard]] bool share_a_name() const { return a_.filename() == b_.filename(); }
    [[nodiscard]] std::string name(const Path& file) const { return text_of(share_a_name() ? file : file.filename()); }

    [[nodiscard]] nlohmann::json sound(const Path& file, Frame end, const Path& page) const {
        nlohmann::json data = file_data(file, page, {}, rate_.seconds(end));
        data["name"] = name(file);
        // A file of that name beside the page could be either.
        if (share_a_name()) data["urls"] = nlohmann::json::array({data["urls"].front()});
        return data;
    }

    [[nodiscard]] nlohmann::json lane(int number, const std::string& words, const GrowingOutline& outline,
                                      SampleRate rate, double full_scale) const {
        const Frames frames = rate.frames(rate_.seconds(end_));
        const Frames columns = std::clamp<Frames>(frames / 64, 1, kMostPageColumns);
        const auto bytes = [&](double GrowingOutline::Level::*which) {
            return packed(full_scale > 0 ? columns : 0, [&](std::size_t column) {
                const auto i = static_cast<Frames>(column);
                return companded(outline.level({frames * i / columns, frames * (i + 1) / columns}).*which / full_scale);
            });
        };
        return {{"name", words},
                {"bus", number},
                {"peakDb", peak_data(outline.peak())},
                {"peaks", bytes(&GrowingOutline::Level::peak)},
                {"rms", bytes(&GrowingOutline::Level::rms)},
                {"dips", ""}};
    }

    /// A and B share a scale. Their difference has its own, so that the smallest shows.
    [[nodiscard]] nlohmann::json lanes() const {
        const Comparison::Side& a = comparison_.a;
        const Comparison::Side& b = comparison_.b;
        const double full_scale = std::max(a.outline.peak(), b.outline.peak());
        nlohmann::json lanes = nlohmann::json::array({lane(0, "A: " + name(a_), a.outline, a.rate, full_scale),
                                                      lane(1, "B: " + name(b_), b.outline, b.rate, full_scale)});
        const GrowingOutline& difference = comparison_.difference();
        if (comparison_.comparable()) lanes.push_back(lane(2, "A − B", difference, rate_, difference.peak()));
        return lanes;
    }

    [[nodiscard]] nlohmann::json findings() const {
        nlohmann::json findings = nlohmann::json::array();
        if (comparison_.comparable()) return findings;
        const auto format = [](const Comparison::Side& side) {
            return fmt::format("{} at {} Hz", counted(side.channels, "channel"), side.rate.hz);
        };
        const std::string message = fmt::format("A has {}, and B has {}, so their samples are not compared",
                                                format(comparison_.a), format(comparison_.b));
        findings.push_back(
            {{"kind", "warning"}, {"message", message}, {"origin", ""}, {"at", nullptr}, {"strip", nullptr}});
        return findings;
    }

    const Comparison& comparison_;
    const Path& a_;
    const Path& b_;
    SampleRate rate_;
    Frame end_a_;
    Frame end_b_;
    Frame end_;
    std::vector<Comparison::Stretch> stretches_;
};

}  // namespace

std::string comparison_page(const Comparison& comparison, const Path& a, const Path& b, const Path& page) {
    const ComparisonData data(comparison, a, b);
    return whole_page(data.title(), data.headline(), data.all(page));
}

}  // namespace mixdown::report
