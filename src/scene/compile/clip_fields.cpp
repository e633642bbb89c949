#include "scene/compile/clip_fields.h"

#include "scene/compile/values.h"
#include "scene/time/times.h"

namespace mixdown::scene {
namespace {

audio::ChannelPick read_pick(const Entry& entry) {
    audio::ChannelPick pick;
    if (!entry.expect(Kind::list)) return pick;
    if (const std::size_t count = entry.node.count(); count < 1 || count > 2) {
        entry.refuse("expected one or two channels, counted from 0");
        return pick;
    }
    for (const Node channel : entry.node) pick.push_back(static_cast<int>(entry.part(channel).whole().value_or(0)));
    return pick;
}

std::optional<audio::TrimSettings> read_trim(const Context& context, const Entry& entry) {
    audio::TrimSettings trim;
    if (!entry) return std::nullopt;
    if (entry.node.is(Kind::boolean)) return entry.flag() == true ? std::optional(trim) : std::nullopt;
    if (!entry.node.is(Kind::object)) return entry.mismatch(R"(true, false or {"threshold_db": ..., "pad": ...})");
    const Object written(entry, "a trim");
    if (const auto threshold = written[Key::threshold_db].number()) trim.threshold = Decibels{*threshold};
    trim.pad = read_seconds(context, written[Key::pad]);
    return trim;
}

void read_tempo_range(const Entry& entry, ClipFields& fields) {
    if (!entry.expect(Kind::list)) return;
    std::vector<double> bounds;
    for (const Node bound : entry.node)
        bounds.push_back(entry.part(bound).number().value_or(bounds.empty() ? 0.25 : 4));
    if (bounds.size() != 2 || bounds[0] > bounds[1]) {
        entry.refuse("expected the slowest tempo and then the fastest, such as [1, 1.5]");
    } else {
        fields.slowest = bounds[0];
        fields.fastest = bounds[1];
    }
}

}  // namespace

ClipFields read_clip_fields(const Context& context, const Object& voice) {
    ClipFields fields{.selection = {read_pick(voice[Key::use_channels])}, .trim = read_trim(context, voice[Key::trim])};
    if (const auto track = voice[Key::track].whole()) fields.selection.track = static_cast<int>(*track);
    fields.tempo = voice[Key::tempo].number().value_or(fields.tempo);
    fields.max_pause = read_seconds(context, voice[Key::max_pause]);
    if (voice.has(Key::stretch)) fields.stretcher = voice[Key::stretch].word_or(Stretcher::music);
    read_tempo_range(voice[Key::tempo_range], fields);
    if (fields.stretcher == Stretcher::edit) {
        // The slack keeps a tempo that lies on a bound from falling outside it by rounding.
        fields.slowest = 1 - audio::MusicEditor::kMostTempoChange - 1e-5;
        fields.fastest = 1 + audio::MusicEditor::kMostTempoChange + 1e-5;
    }
    fields.transpose = read_quantity(context, voice[Key::transpose]).value_or(Quantity{1}).value;
    fields.loudness = voice[Key::loudness].number();
    return fields;
}

}  // namespace mixdown::scene
