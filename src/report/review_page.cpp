#include "report/review_page.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "report/page_findings.h"
#include "report/page_parts.h"
#include "report/plot.h"
#include "report/treatment.h"

namespace mixdown::report {
namespace {

using Json = nlohmann::json;

constexpr std::size_t kMostPageCues = 100'000;
constexpr double kDeepestPageDip = 60;
constexpr double kPageLoudnessFloor = -60;

std::string packed_dips(const Overview::Lane& lane) {
    return packed(lane.size(), [&](std::size_t i) {
        return lane[i].duck > 0 ? companded(-Decibels::from_gain(lane[i].duck).value / kDeepestPageDip) : 255;
    });
}

/// By the name of each sound that has any. Several have commas between them.
std::map<std::string, std::string> files_of_sounds(const scene::Score& score) {
    std::map<std::string, std::string> files;
    for (const scene::WrittenObject& object : score.written_objects()) {
        for (const auto& [key, value] : object.fields) {
            if (object.kind != "sound" || key != "file") continue;
            const Json list = Json::parse(value, nullptr, false);
            std::string& names = files[object.name];
            for (const Json& name : list.is_array() ? list : Json::array({value})) {
                if (name.is_string()) names.append(names.empty() ? "" : ", ").append(name.get<std::string>());
            }
        }
    }
    return files;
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
        const auto medium = [&](const std::optional<ReviewFiles::Medium>& file, Frame end) {
            return file ? file_data(file->path, files.page, file->offset, score_.setup.rate.seconds(end)) : Json();
        };
        Json data{{"rate", score_.setup.rate.hz},
                  {"begin", facts_.range.begin},
                  {"end", facts_.range.end},
                  {"ruler", ruler()},
                  {"sounds", Json::array({medium(files.sound, facts_.range.end)})},
                  {"soundWithheld", files.sound && !facts_.misses.empty()},
                  {"picture", medium(files.picture, score_.duration.value_or(facts_.range.end))},
                  {"deepestDipDb", kDeepestPageDip},
                  {"lanes", lanes()},
                  {"limiter", limiter()},
                  {"loudness", loudness()},
                  {"limits", limits_data(facts_)},
                  {"markers", markers()},
                  {"findings", findings_data(facts_)}};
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
        const auto level = [&](double sample) { return companded(gain * sample / full_scale_); };
        const auto rms = [&](std::size_t i) { return level(overview_.rms(sound, static_cast<int>(i))); };
        return {{"name", score_.buses[bus].name},
                {"bus", bus},
                {"peakDb", peak_data(gain * highest_peak(sound))},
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
        const std::map<std::string, std::string> files = files_of_sounds(score_);
        for (const render::Cue& cue : shown) {
            const auto [known, is_new] = numbers.try_emplace(cue.tag, events.size());
            if (is_new) {
                const scene::VoiceLabel label = score_.label(cue.tag);
                const auto file = cue.is_clip ? files.find(label.source) : files.end();
                events.push_back(Json::array({label.id, label.source, file != files.end() ? file->second : "",
                                              origin_of(score_.fault_at(cue.tag, ""))}));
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

}  // namespace

int review_columns(const scene::Score& score, FrameRange range) {
    constexpr Frames kMostInAll = 1 << 21;
    const Frames finest = range.size() / score.setup.rate.milliseconds(2);
    return static_cast<int>(std::clamp<Frames>(finest, Overview::kColumns,
                                               std::min(kMostPageColumns, kMostInAll / std::ssize(score.buses))));
}

std::string review_page(const std::string& title, const RenderFacts& facts, const Overview& overview,
                        const ReviewFiles& files) {
    return whole_page(title, headline(facts), PageData(facts, overview).all(files));
}

}  // namespace mixdown::report
