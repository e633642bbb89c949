#include "scene/import/levels.h"

namespace mixdown::scene::otio {
namespace {

/// So many straight lines stay within 0.003 dB of a quarter of a sine.
constexpr int kPieces = 32;

double share_of(const Period& period, const Rational& time) {
    return std::clamp((time - period.begin).to_double() / period.length().to_double(), 0.0, 1.0);
}

auto first_after(const std::vector<CurvePoint>& curve, const Rational& time) {
    return std::partition_point(curve.begin(), curve.end(),
                                [&](const CurvePoint& point) { return !(time < point.at); });
}

double value_at(const std::vector<CurvePoint>& curve, const Rational& time) {
    const auto next = first_after(curve, time);
    if (next == curve.begin()) return next->value;
    const CurvePoint& last = *std::prev(next);
    if (next == curve.end()) return last.value;
    return last.value + (next->value - last.value) * share_of({last.at, next->at}, time);
}

/// Takes away the keys at both ends that the rule of holding makes needless.
template <typename Point, typename Value>
void drop_held_ends(std::vector<Point>& points, Value Point::*value) {
    while (points.size() > 1 && points.back().*value == points[points.size() - 2].*value) points.pop_back();
    auto first = points.begin();
    while (first + 1 != points.end() && (*first).*value == first[1].*value) ++first;
    points.erase(points.begin(), first);
}

/// The product of a steady gain, curves and fades.
class LevelCourse {
public:
    LevelCourse(const ClipMix& mix, std::vector<EditFade> fades) : mix_(mix), fades_(std::move(fades)) {}

    [[nodiscard]] std::vector<GainKey> keys(const Period& heard) const {
        std::vector<GainKey> keys{{heard.begin, level_at(heard.begin)}};
        if (mix_.gain_curves.empty() && fades_.empty()) return keys;
        for (const Rational& corner : corners(heard)) add_way({keys.back().at, corner}, keys);
        drop_held_ends(keys, &GainKey::db);
        keys.front().linear = false;
        return keys;
    }

private:
    [[nodiscard]] double curves_at(const Rational& time) const {
        double db = mix_.gain_db;
        for (const EditCurve& curve : mix_.gain_curves) db += value_at(*curve, time);
        return db;
    }

    [[nodiscard]] std::optional<double> level_at(const Rational& time) const {
        double factor = 1;
        for (const EditFade& fade : fades_) {
            const double share = fade.rises ? share_of(fade.over, time) : 1 - share_of(fade.over, time);
            factor *= fade.shape == dsp::Shape::linear ? share : math::sin_turns(share / 4);
        }
        if (factor <= 0) return std::nullopt;
        return curves_at(time) + (factor < 1 ? Decibels::from_gain(factor).value : 0);
    }

    /// After the beginning and up to the end, in order.
    [[nodiscard]] std::vector<Rational> corners(const Period& heard) const {
        std::vector<Rational> times{heard.end};
        for (const EditCurve& curve : mix_.gain_curves) {
            for (auto point = first_after(*curve, heard.begin); point != curve->end() && point->at < heard.end; ++point)
                times.push_back(point->at);
        }
        for (const EditFade& fade : fades_) {
            for (const Rational& end : {fade.over.begin, fade.over.end}) {
                if (heard.begin < end && end < heard.end) times.push_back(end);
            }
        }
        std::sort(times.begin(), times.end());
        times.erase(std::unique(times.begin(), times.end()), times.end());
        return times;
    }

    /// One key does for decibels that move alone, or for one linear fade. Anything else is followed in pieces.
    void add_way(const Period& way, std::vector<GainKey>& keys) const {
        bool fading = false;
        bool curved = curves_at(way.begin) != curves_at(way.end);
        for (const EditFade& fade : fades_) {
            if (fade.over.within(way).empty()) continue;
            curved = curved || fading || fade.shape != dsp::Shape::linear;
            fading = true;
        }
        for (int piece = 1; fading && curved && piece < kPieces; ++piece) {
            const Rational time = way.begin + way.length() * Rational(piece, kPieces);
            keys.push_back({time, level_at(time), true});
        }
        keys.push_back({way.end, level_at(way.end), fading});
    }

    const ClipMix& mix_;
    std::vector<EditFade> fades_;
};

}  // namespace

VoiceLevels plan_levels(const ClipMix& mix, const Period& heard) {
    const auto lies_at_an_end = [&](const EditFade& fade) {
        const bool inside = heard.holds(fade.over.begin) && heard.holds(fade.over.end);
        return inside && (fade.rises ? fade.over.begin == heard.begin : fade.over.end == heard.end);
    };
    // Keys draw a linear fade exactly, so the voice's own fades go to those of equal power first.
    const bool any_equal_power = std::any_of(mix.fades.begin(), mix.fades.end(), [&](const EditFade& fade) {
        return fade.shape == dsp::Shape::equal_power && lies_at_an_end(fade);
    });
    VoiceLevels levels{.fade_shape = any_equal_power ? dsp::Shape::equal_power : dsp::Shape::linear};
    std::vector<EditFade> others;
    for (const EditFade& fade : mix.fades) {
        Rational& own = fade.rises ? levels.fade_in : levels.fade_out;
        if (own == 0 && fade.shape == levels.fade_shape && lies_at_an_end(fade)) {
            own = fade.over.length();
        } else if (!fade.over.within(heard).empty()) {
            others.push_back(fade);
        }
    }
    levels.gain = LevelCourse(mix, std::move(others)).keys(heard);
    return levels;
}

std::vector<CurvePoint> cropped_curve(const std::vector<CurvePoint>& curve, const Period& heard) {
    std::vector<CurvePoint> points{{heard.begin, value_at(curve, heard.begin)}};
    for (auto point = first_after(curve, heard.begin); point != curve.end() && point->at < heard.end; ++point)
        points.push_back(*point);
    points.push_back({heard.end, value_at(curve, heard.end)});
    drop_held_ends(points, &CurvePoint::value);
    return points;
}

}  // namespace mixdown::scene::otio
