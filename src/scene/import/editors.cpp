#include "scene/import/editors.h"

#include <fmt/core.h>

#include <cmath>

#include "base/text.h"

namespace mixdown::scene::otio {
namespace {

constexpr std::string_view kResolve = "Resolve_OTIO";
constexpr std::string_view kPremiere = "PremierePro_OTIO";
constexpr std::string_view kFcpXml = "fcp_xml";

bool has_elements(Node list) { return list.begin() != list.end(); }

bool is_retiming(Node effect) { return schema_of(effect) == "LinearTimeWarp" || schema_of(effect) == "FreezeFrame"; }

int index_in(Node node) { return static_cast<int>(std::clamp(number_in(node).value_or(0), -1.0, 1023.0)); }

class MixReader {
public:
    MixReader(Node item, const ItemClock& clock, ClipMix& mix, ImportLog& log)
        : item_(item), clock_(clock), mix_(mix), log_(log) {}

    void read() {
        for (const Node effect : member(item_, "effects")) {
            if (!is_flag(member(effect, "enabled"), false) && !is_retiming(effect)) read_effect(effect);
        }
        const Node converted = member(item_, "metadata", kFcpXml);
        if (const Node filter = member(converted, "filter")) leave_out(filter, "a filter from FCP XML");
        if (const Node pan = member(converted, "@PannerCurrentValue"); number_in(pan).value_or(0.5) != 0.5)
            leave_out(pan, "a pan from FCP XML");
        if (clock_.retimed && member(item_, "metadata", kPremiere)) {
            log_.warn(item_, label_of_item(item_) +
                                 " is retimed, and files for Premiere differ in how they count its length; check it, "
                                 "and the place of what follows, against the picture");
        }
    }

private:
    void leave_out(Node node, std::string_view what, std::string_view why = "") {
        log_.warn(node, fmt::format("{} has {}, which is left out{}{}", label_of_item(item_), what,
                                    why.empty() ? "" : ": ", why));
    }

    void leave_out_effect(Node effect, std::string_view name) {
        if (name.empty()) name = string_in(member(effect, "effect_name"));
        if (name.empty()) name = string_in(member(effect, "name"));
        const std::string schema = in_quotes(string_in(member(effect, "OTIO_SCHEMA")));
        if (schema_of(effect) == "TimeEffect") return leave_out(effect, "a speed that varies (" + schema + ')');
        if (schema_of(effect) != "Effect") return leave_out(effect, "an effect of the unknown schema " + schema);
        leave_out(effect, name.empty() ? "an unnamed effect" : "the effect " + in_quotes(name));
    }

    void read_effect(Node effect) {
        const Node resolve = member(effect, "metadata", kResolve);
        const Node premiere = member(effect, "metadata", kPremiere);
        if (schema_of(effect) != "Effect" || (!resolve && !premiere)) return leave_out_effect(effect, "");
        resolve ? read_resolve_effect(effect, resolve) : read_premiere_effect(effect, premiere);
    }

    void read_resolve_effect(Node effect, Node settings) {
        const std::string_view name = string_in(member(settings, "Effect Name"));
        // A band says that it is enabled even when its equaliser is off.
        if (is_flag(member(settings, "Enabled"), false) || name == "Fairlight Equaliser Band") return;
        if (name != "Fairlight Clip Volume and Fades" && name != "Fairlight Clip Pan" && name != "Fairlight Clip Pitch")
            return leave_out_effect(effect, name);
        for (const Node parameter : member(settings, "Parameters")) read_resolve_parameter(parameter);
    }

    void read_resolve_parameter(Node parameter) {
        const std::string_view id = string_in(member(parameter, "Parameter ID"));
        const Node written = member(parameter, "Parameter Value");
        const Node keys = member(parameter, "Key Frames");
        const double value = bounded(number_in(written).value_or(0));
        if (id == "volume") {
            EditCurve curve = resolve_curve(keys, id, 1);
            if (!curve) mix_.gain_db += value;
            if (curve) mix_.gain_curves.push_back(std::move(curve));
            return;
        }
        if (id == "pan") return add_pan(parameter, value / 100, resolve_curve(keys, id, 0.01));

        if (id == "faderIn") {
            if (value > 0) mix_.fades.push_back({{clock_.slot.begin, clock_.slot.begin + frames(value)}, true});
        } else if (id == "faderOut") {
            if (value > 0) mix_.fades.push_back({{clock_.slot.end - frames(value), clock_.slot.end}, false});
        } else if (id == "semiTones") {
            mix_.semitones += value;
        } else {
            const Node usual = member(parameter, "Default Parameter Value");
            const bool changed = written && (!usual || json_text(usual) != json_text(written));
            if (changed || has_elements(keys)) leave_out(parameter, "the setting " + in_quotes(id));
            return;
        }
        if (has_elements(keys)) leave_out(keys, "a curve for " + in_quotes(id));
    }

    /// Null if there are no keys to go by.
    EditCurve resolve_curve(Node keys, std::string_view id, double scale) {
        std::vector<CurvePoint> points;
        for (const Node key : keys) {
            const std::optional<double> frame = to_number(key.name());
            const std::optional<double> value = number_in(member(key, "Value"));
            if (!frame || !value)
                log_.refuse(key, R"(expected a frame's number as the key, and a number as its "Value")");
            points.push_back({clock_.slot.begin + frames(*frame), bounded(*value) * scale});
        }
        return curve_of(keys, id, std::move(points));
    }

    void read_premiere_effect(Node effect, Node settings) {
        const std::string_view name = string_in(member(settings, "MatchName"));
        const bool of_clip = name.starts_with("Internal Volume");
        const bool of_track = name == "AudioFader";
        const bool known = of_clip || of_track || name == "PanProcessor";
        // Every clip has its intrinsic effects, which do nothing until a parameter is set.
        if (!known && !is_flag(member(settings, "IsIntrinsic"), true)) return leave_out_effect(effect, "");
        for (const Node parameter : member(settings, "Parameters")) {
            const Node keys = member(parameter, "Keyframes");
            const Node value = member(parameter, "StartValue", "Value");
            if (!value && !has_elements(keys)) continue;
            if (!known) return leave_out_effect(effect, "");
            const std::optional<double> id = number_in(member(parameter, "ID"));
            if ((of_clip && id == 1) || (of_track && id == 0)) {
                leave_out(parameter, "a level from Premiere", "it is not known which value stands for 0 dB");
            } else if ((of_clip && id == 0) || (of_track && id == 1)) {
                read_premiere_mute(value, keys);
            } else if (id == 0) {
                add_pan(parameter, pan_from_premiere(value), premiere_pan_curve(keys));
            } else {
                leave_out(parameter, "the setting " + in_quotes(string_in(member(parameter, "DisplayName"))));
            }
        }
    }

    void read_premiere_mute(Node value, Node keys) {
        if (has_elements(keys)) return leave_out(keys, "a curve for its mute");
        mix_.muted = mix_.muted || is_flag(value, true) || number_in(value).value_or(0) != 0;
    }

    static double pan_from_premiere(Node value) { return 2 * bounded(number_in(value).value_or(0.5)) - 1; }

    EditCurve premiere_pan_curve(Node keys) {
        std::vector<CurvePoint> points;
        for (const Node key : keys) {
            const Rational into = read_moment(key, "Position", log_) - clock_.source_start;
            points.push_back({clock_.slot.begin + into / clock_.outer_speed, pan_from_premiere(member(key, "Value"))});
        }
        return curve_of(keys, "pan", std::move(points));
    }

    EditCurve curve_of(Node keys, std::string_view id, std::vector<CurvePoint> points) {
        if (points.empty()) return nullptr;
        if (clock_.retimed) {
            leave_out(keys, "a curve for " + in_quotes(id), "it is not known where keyframes fall on a retimed clip");
            return nullptr;
        }
        std::stable_sort(points.begin(), points.end(), [](const auto& a, const auto& b) { return a.at < b.at; });
        return std::make_shared<const std::vector<CurvePoint>>(std::move(points));
    }

    /// A voice has one pan, so the innermost is kept.
    void add_pan(Node parameter, double pan, EditCurve curve) {
        if (pan == 0 && !curve) return;
        if (mix_.pan != 0 || mix_.pan_curve) {
            log_.warn(parameter, label_of_item(item_) +
                                     " has a pan of its own, so that of the track or stack round it is left out");
        }
        mix_.pan = pan;
        mix_.pan_curve = std::move(curve);
    }

    /// So that sums of values stay finite.
    static double bounded(double value) { return std::clamp(value, -1e9, 1e9); }

    [[nodiscard]] Rational frames(double count) const { return seconds_of(count, clock_.fps) / clock_.outer_speed; }

    Node item_;
    const ItemClock& clock_;
    ClipMix& mix_;
    ImportLog& log_;
};

}  // namespace

Retiming read_retiming(Node item) {
    double scalar = 1;
    for (const Node effect : member(item, "effects")) {
        if (!is_retiming(effect) || is_flag(member(effect, "enabled"), false)) continue;
        const double factor = number_in(member(effect, "time_scalar")).value_or(1);
        scalar = schema_of(effect) == "FreezeFrame" ? 0 : std::clamp(scalar * factor, -1e4, 1e4);
    }
    if (std::abs(scalar) < 1e-4) return {.frozen = true};
    return {Rational(math::nearest(std::abs(scalar) * 1e9), 1'000'000'000), scalar < 0};
}

bool is_switched_on(Node item) {
    return !is_flag(member(item, "enabled"), false) &&
           string_in(member(item, "metadata", kFcpXml, "enabled")) != "FALSE";
}

void read_item_mix(Node item, const ItemClock& clock, ClipMix& mix, ImportLog& log) {
    MixReader(item, clock, mix, log).read();
}

std::vector<SourceChannel> read_source_channels(Node clip) {
    const Node metadata = member(clip, "metadata");
    std::vector<SourceChannel> channels;
    for (const Node one : member(metadata, kResolve, "Channels")) {
        const int track = index_in(member(one, "Source Track ID"));
        channels.push_back({std::max(track, 0), track < 0 ? -1 : index_in(member(one, "Source Channel ID"))});
    }
    if (!channels.empty()) return channels;
    for (const Node one : member(metadata, kPremiere, "AudioChannels", "SecondaryAssignments"))
        channels.push_back({std::nullopt, index_in(member(one, "SecondaryChannelIndex"))});

    const Node converted = member(metadata, kFcpXml);
    const int from_one = index_in(member(converted, "sourcetrack", "trackindex"));
    if (channels.empty() && from_one > 0 && string_in(member(converted, "@premiereChannelType")) == "mono")
        channels.push_back({std::nullopt, from_one - 1});
    return channels;
}

std::string_view curve_name_of(Node transition) {
    const std::string_view type = string_in(member(transition, "metadata", kResolve, "Transition Type"));
    return type.empty() ? string_in(member(transition, "name")) : type;
}

std::optional<dsp::Shape> shape_of_curve(std::string_view name) {
    const std::string words = folded(name);
    const auto says = [&](std::string_view part) { return words.find(part) != std::string::npos; };
    if (says("-3db") || says("exponential")) return std::nullopt;
    return says("0db") || says("constantgain") ? dsp::Shape::linear : dsp::Shape::equal_power;
}

}  // namespace mixdown::scene::otio
