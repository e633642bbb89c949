// page/data.d.ts describes the data that this writes.
#include "report/review_page.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "base/base64.h"
#include "page_sources.h"
#include "report/fault_places.h"
#include "report/plot.h"
#include "report/quoting.h"
#include "report/treatment.h"

namespace mixdown::report {
namespace {

using Json = nlohmann::json;

constexpr std::size_t kMostPageCues = 100'000;
constexpr double kDeepestPageDip = 60;
constexpr double kPageLoudnessFloor = -60;

double hundredths(double value) { return static_cast<double>(math::nearest(value * 100)) / 100; }

/// A byte for each item, in base 64. Empty if all are 0.
template <typename ByteOf>
std::string packed(std::size_t items, const ByteOf& byte_of) {
    std::string bytes(items, '\0');
    for (std::size_t i = 0; i < items; ++i)
        bytes[i] = static_cast<char>(math::nearest(std::clamp<double>(byte_of(i), 0, 255)));
    return bytes.find_first_not_of('\0') == std::string::npos ? "" : base64(bytes);
}

/// The square root keeps the quiet parts' detail in one byte.
double companded(double share) { return 255 * std::sqrt(std::max(share, 0.0)); }

std::string packed_dips(const Overview::Lane& lane) {
    return packed(lane.size(), [&](std::size_t i) {
        return lane[i].duck > 0 ? companded(-Decibels::from_gain(lane[i].duck).value / kDeepestPageDip) : 255;
    });
}

/// "scene.json:14"
std::string origin_of(const Fault& fault) {
    if (fault.about_the_mix || fault.line <= 0) return "";
    return text_of(path_of(fault.file).filename()) + ':' + std::to_string(fault.line);
}

Json medium_data(const std::optional<ReviewFiles::Medium>& medium, const Path& page) {
    if (!medium) return nullptr;
    // A browser follows ".." in the address that it was given, and knows nothing of links.
    const auto whole = [](const Path& path) { return std::filesystem::absolute(path).lexically_normal(); };
    const Path way = whole(medium->path).lexically_proximate(whole(page).parent_path());
    Json urls{relative_url(way)};
    // Files that are sent to someone tend to end up in one folder.
    if (way != way.filename()) urls.push_back(relative_url(way.filename()));
    return {{"name", text_of(way.filename())}, {"urls", urls}, {"offset", medium->offset.value}};
}

class PageData {
public:
    PageData(const RenderFacts& facts, const Overview& overview)
        : facts_(facts),
          score_(facts.score),
          overview_(overview),
          gain_(facts.outcome.loudness_gain.gain()),
          full_scale_(overview.full_scale(gain_)) {}

    [[nodiscard]] Json all(const ReviewFiles& files) const {
        Json data{{"rate", score_.setup.rate.hz},
                  {"begin", facts_.range.begin},
                  {"end", facts_.range.end},
                  {"ruler", ruler()},
                  {"sound", medium_data(files.sound, files.page)},
                  {"soundWithheld", files.sound && !facts_.misses.empty()},
                  {"picture", medium_data(files.picture, files.page)},
                  {"deepestDipDb", kDeepestPageDip},
                  {"lanes", lanes()},
                  {"limiter", limiter()},
                  {"loudness", loudness()},
                  {"markers", markers()},
                  {"findings", findings()}};
        add_cues(data);
        return data;
    }

private:
    [[nodiscard]] Json ruler() const {
        const scene::Ruler& ruler = score_.ruler;
        return {{"fps", ruler.fps ? Json(ruler.fps->to_double()) : Json()},
                {"startVideoFrame", ruler.start_video_frame},
                {"dropFrame", ruler.drop_frame},
                {"bpm", ruler.bpm ? Json(*ruler.bpm) : Json()},
                {"beatsPerBar", ruler.beats_per_bar}};
    }

    [[nodiscard]] Json lane(mixer::BusId bus, const Overview::Lane& sound, double gain) const {
        const double peak = gain * highest_peak(sound);
        const auto level = [&](double sample) { return companded(gain * sample / full_scale_); };
        const auto rms = [&](std::size_t i) { return level(overview_.rms(sound, static_cast<int>(i))); };
        return {{"name", score_.buses[bus].name},
                {"bus", bus},
                {"peakDb", peak > 0 ? Json(hundredths(Decibels::from_gain(peak).value)) : Json()},
                {"peaks", packed(sound.size(), [&](std::size_t i) { return level(sound[i].peak); })},
                {"rms", packed(sound.size(), rms)},
                {"dips", packed_dips(overview_.bus(bus))}};
    }

    [[nodiscard]] Json lanes() const {
        Json lanes = Json::array();
        for (const mixer::BusId bus : buses_shown(score_, overview_))
            lanes.push_back(lane(bus, overview_.bus(bus), gain_));
        lanes.push_back(lane(mixer::kMaster, overview_.mix(), 1));
        return lanes;
    }

    [[nodiscard]] Json limiter() const {
        if (overview_.limiter().empty()) return nullptr;
        return {{"mostDb", hundredths(facts_.outcome.limiter_reduction.value)},
                {"dips", packed_dips(overview_.limiter())}};
    }

    [[nodiscard]] Json loudness() const {
        const mastering::LoudnessMeter& meter = facts_.meters.loudness;
        const std::optional<double> integrated = meter.integrated();
        if (!integrated) return nullptr;
        // No byte is 0, so that there is a reading for each step however quiet the mix is.
        const auto readings = [](const std::vector<double>& lufs) {
            return packed(lufs.size(),
                          [&](std::size_t i) { return std::max(4 * (lufs[i] - kPageLoudnessFloor), 1.0); });
        };
        return {{"integrated", hundredths(*integrated)},
                {"step", meter.step()},
                {"floor", kPageLoudnessFloor},
                {"momentary", readings(meter.momentary())},
                {"shortTerm", readings(meter.short_term())}};
    }

    [[nodiscard]] Json markers() const {
        Json markers = Json::array();
        for (const scene::Marker& marker : score_.markers) {
            if (marker.at >= facts_.range.begin && marker.at <= facts_.range.end)
                markers.push_back(Json::array({marker.name, marker.at}));
        }
        return markers;
    }

    [[nodiscard]] Json findings() const {
        std::vector<Fault> faults(facts_.misses.begin(), facts_.misses.end());
        faults.insert(faults.end(), facts_.faults.begin(), facts_.faults.end());
        const std::vector<std::optional<Frame>> places = places_of(faults, facts_);
        Json findings = Json::array();
        for (std::size_t i = 0; i < faults.size(); ++i) {
            const std::optional<Frame> place = places[i];
            findings.push_back({{"kind", name_of(faults[i].severity)},
                                {"message", faults[i].message},
                                {"origin", origin_of(faults[i])},
                                {"at", place ? Json(*place) : Json()}});
        }
        return findings;
    }

    [[nodiscard]] Json details(const render::Cue& cue) const {
        Json more = Json::object();
        const Treatment done = treatment_of(score_, cue);
        if (cue.delay > 0) more["delay"] = cue.delay;
        if (done.spliced) more["joins"] = render::joins_of(cue, score_.setup.rate);
        for (const FrameRange span : done.spoken) more["speech"].push_back(Json::array({span.begin, span.end}));
        if (done.floor) more["floorDb"] = hundredths(done.floor->value);
        double removed = 0;
        for (const auto& [from, to] : done.removed) removed += to.value - from.value;
        if (removed > 0) more["removedSeconds"] = removed;
        if (done.ride && !done.ride->empty()) {
            const auto [least, most] =
                std::ranges::minmax(*done.ride, {}, [](const Treatment::Gain& phrase) { return phrase.gain.value; });
            more["levelerDb"] = Json::array({hundredths(least.gain.value), hundredths(most.gain.value)});
        }
        const auto notes = score_.notes.find(cue.tag);
        if (const auto found = notes != score_.notes.end() ? notes->second.alignment : std::nullopt)
            more["alignment"] = {
                {"offset", found->offset.value}, {"driftPpm", 1e6 * found->drift}, {"confidence", found->confidence}};
        return more;
    }

    void add_cues(Json& data) const {
        const std::span shown = facts_.cues.first(std::min(facts_.cues.size(), kMostPageCues));
        Json& cues = data["cues"] = Json::array();
        Json& events = data["events"] = Json::array();
        std::map<std::uint32_t, std::size_t> numbers;  // Of the events, by tag.
        for (const render::Cue& cue : shown) {
            const auto [known, is_new] = numbers.try_emplace(cue.tag, events.size());
            if (is_new) {
                const scene::VoiceLabel label = score_.label(cue.tag);
                events.push_back(Json::array({label.id, label.source, origin_of(score_.fault_at(cue.tag, ""))}));
            }
            cues.push_back(Json::array({cue.frames.begin, cue.frames.end, cue.bus, known->second, cue.tempo(),
                                        hundredths(cue.loudness_gain().value)}));
            if (Json more = details(cue); !more.empty()) cues.back().push_back(std::move(more));
        }
        data["cuesLeftOut"] = facts_.cues.size() - shown.size();
    }

    const RenderFacts& facts_;
    const scene::Score& score_;
    const Overview& overview_;
    double gain_;
    double full_scale_;
};

/// Puts each part in place of its {{name}}. Only the markup is searched, so a part may hold any text.
std::string filled_markup(const std::map<std::string_view, std::string_view>& parts) {
    std::string page;
    std::string_view rest = kPageMarkup;
    for (std::size_t open = rest.find("{{"); open != std::string_view::npos; open = rest.find("{{")) {
        const std::size_t close = rest.find("}}", open);
        page.append(rest.substr(0, open)).append(parts.at(rest.substr(open + 2, close - open - 2)));
        rest.remove_prefix(close + 2);
    }
    return page.append(rest);
}

}  // namespace

int review_columns(const scene::Score& score, FrameRange range) {
    constexpr Frames kMostInALane = 1 << 17;
    constexpr Frames kMostInAll = 1 << 21;
    const Frames finest = range.size() / score.setup.rate.milliseconds(2);
    return static_cast<int>(
        std::clamp<Frames>(finest, Overview::kColumns, std::min(kMostInALane, kMostInAll / std::ssize(score.buses))));
}

std::string review_page(const std::string& title, const RenderFacts& facts, const Overview& overview,
                        const ReviewFiles& files) {
    const std::string data = PageData(facts, overview).all(files).dump(-1, ' ', false, Json::error_handler_t::replace);
    return filled_markup({{"title", xml_text(title)},
                          {"headline", xml_text(headline(facts))},
                          {"style", kPageStyle},
                          {"data", json_in_html(data)},
                          {"script", kPageScript}});
}

}  // namespace mixdown::report
