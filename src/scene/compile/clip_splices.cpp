// Which frames of its file a voice plays: by its cuts, its trim and its pauses, by an edit, or as its reference does.
#include <fmt/format.h>

#include <algorithm>

#include "audio/prepare/playback.h"
#include "audio/prepare/prepared_sound.h"
#include "base/text.h"
#include "scene/compile/clip_compiler.h"
#include "scene/compile/cut_reader.h"
#include "scene/compile/timed_rows.h"

namespace mixdown::scene {
namespace {

constexpr Seconds kCutCrossfade{0.01};
/// Less than this is the sound of switching a recorder off.
constexpr Seconds kLeastLostSpeech{2};

/// The speech of the clips that are aligned to `input`, in its frames. One that has no match is reported by itself.
audio::Spans speech_of_followers(const ClipUsage& usage, const audio::Input& input, int threads) {
    const SampleRate rate = input.clip()->format().rate;
    audio::Spans speech;
    for (const auto& follower : usage.followers) {
        const std::optional<audio::Alignment> alignment = follower->analysis->alignment_to(*input.analysis, threads);
        if (!alignment) continue;
        const audio::SpeechMap& map = follower->analysis->speech();
        const auto in_reference = [&](Frame frame) {
            return rate.frames(alignment->in_reference(map.rate.seconds(frame)));
        };
        for (const FrameRange span : map.speech) speech.push_back({in_reference(span.begin), in_reference(span.end)});
    }
    return speech;
}

/// What a follower's file has of speech once its reference's has ended.
Seconds speech_after(const audio::Input& reference, const audio::Input& follower, const audio::Alignment& alignment) {
    const mixer::ClipFormat& format = reference.clip()->format();
    const audio::SpeechMap& map = follower.analysis->speech();
    const Frame end =
        map.rate.frames({(format.rate.seconds(format.frames).value - alignment.offset.value) * (1 + alignment.drift)});
    return map.rate.seconds(audio::total_frames(audio::shared(map.speech, {{end, kNever}})));
}

FrameRange hull(const audio::Spans& spans, FrameRange part) {
    return spans.empty() ? FrameRange{part.begin, part.begin} : FrameRange{spans.front().begin, spans.back().end};
}

}  // namespace

void ClipCompiler::choose_part(const Object& voice, const ClipFields& fields, const ClipUsage& usage,
                               const audio::Input& input, audio::Preparation& asked) const {
    const mixer::ClipFormat& format = input.clip()->format();
    const std::uint64_t errors = context_.faults.error_count();
    const CutReader reader(context_, voice, format);
    const FrameRange written = reader.part();
    audio::Spans removed = read_cuts(context_, files_, voice[Key::cut], format);
    audio::Spans kept = audio::without({written}, removed);
    if (kept.empty() && !written.empty())
        context_.faults.warning(voice[Key::cut].node, "these cuts leave nothing of the clip");
    asked.untrimmed = hull(kept, written);

    if (context_.faults.error_count() == errors && !kept.empty() && (fields.trim || fields.max_pause)) {
        const int threads = files_.threads();
        audio::Spans speech = audio::shared(audio::merged(speech_of_followers(usage, input, threads)), kept);
        if (fields.trim) {
            const FrameRange part = audio::trimmed_part(input.pairs, *input.analysis, kept, *fields.trim, threads);
            const FrameRange theirs = speech.empty() ? part : audio::padded_speech(speech, *fields.trim, format.rate);
            kept = audio::shared(kept, {{std::min(part.begin, theirs.begin), std::max(part.end, theirs.end)}});
        }
        if (fields.max_pause) {
            std::ranges::copy(input.analysis->speech(threads).speech, std::back_inserter(speech));
            std::ranges::copy(
                audio::excess_of_pauses(audio::merged(std::move(speech)), kept, *fields.max_pause, format.rate),
                std::back_inserter(removed));
            removed = audio::merged(std::move(removed));
        }
    }
    asked.cut = reader.with_loop(hull(kept, written), input.loop);
    asked.sync = reader.sync(written);
    if (kept.empty()) return;
    if (asked.sync && voice.has(Key::cut))
        asked.sync = std::clamp(*asked.sync, asked.untrimmed.begin, asked.untrimmed.end);
    if (audio::touching(removed, asked.cut.loop ? FrameRange{0, format.frames} : asked.cut.part).empty()) return;
    asked.splices.emplace(audio::without({{0, format.frames}}, removed), format.rate.frames(kCutCrossfade));
    if (asked.cut.loop && audio::without({*asked.cut.loop}, removed).empty())
        voice[Key::loop].refuse("there is nothing to loop: all of it is cut");
}

void ClipCompiler::edit_music(const Object& voice, const audio::Input& input, audio::Preparation& asked) const {
    using Editor = audio::MusicEditor;
    const SampleRate rate = input.clip()->format().rate;
    const FrameRange part = asked.cut.part;
    if (!asked.fit) return;
    audio::FitSlot& slot = *asked.fit;
    slot.spare = 0;
    const Seconds has = rate.seconds(part.size());
    const Seconds wanted{context_.clock.rate.seconds(slot.frames).value * slot.pitch};
    const auto refuse = [&](std::string_view why) {
        voice[Key::stretch].refuse(
            fmt::format("no clean edit brings these {:.3f} s to {:.3f} s: {}", has.value, wanted.value, why));
    };
    if (part.empty() || std::abs(has.value - wanted.value) <= Editor::kMostTempoChange * wanted.value) return;
    if (std::min(has.value, wanted.value) < Editor::kKeptStart.value + Editor::kKeptEnd.value)
        return refuse("an edit keeps the first second and the last four");
    if (has.value > Editor::kLongestPart.value)
        return refuse(fmt::format(R"(the limit is {:g} minutes of music; pick a part with "from")",
                                  Editor::kLongestPart.value / 60));
    const std::optional<std::vector<FrameRange>> passages = input.analysis->editor(part).edit(rate.frames(wanted));
    if (!passages) {
        const std::optional<Seconds> other = input.analysis->editor(part).nearest_length(wanted);
        return refuse(fmt::format(
            R"(the sound does not match itself at the places that this would take. {} "for" and a "fade_out")",
            other ? fmt::format(R"(A "fit" of {:g} s works, as does a)", other->value / slot.pitch) : "Use a"));
    }
    asked.splices.emplace(*passages, rate.frames(Editor::kCrossfade));
}

void ClipCompiler::follow(const Object& voice, const CompiledClip& reference, const audio::Input& input,
                          audio::Preparation& asked, CompiledClip& compiled) const {
    const audio::Input& leader = *reference.inputs.front();
    const std::optional<audio::Alignment> alignment = input.analysis->alignment_to(*leader.analysis, files_.threads());
    if (!alignment) {
        voice[Key::align].refuse(fmt::format(
            R"("{}" has no clear match in "{}": they need some seconds of the same sound, at the same speed)",
            text_of(input.path), text_of(leader.path)));
        return;
    }
    if (const std::optional<audio::Mismatch>& mismatch = alignment->mismatch) {
        const std::string where = fmt::format(R"(from {:.0f} s to {:.0f} s, "{}")", mismatch->from.value,
                                              mismatch->to.value, text_of(input.path));
        if (mismatch->shift) {
            voice[Key::align].refuse(fmt::format(
                R"({} matches "{}" at an offset that differs by {:.0f} ms: one of them has lost samples, so split it there)",
                where, text_of(leader.path), 1000 * std::abs(mismatch->shift->value)));
            return;
        }
        context_.faults.warning(
            voice[Key::align].node,
            fmt::format(R"({} does not match "{}": if one of them was paused or edited, that part is out of sync)",
                        where, text_of(leader.path)));
    }
    compiled.notes.alignment = alignment;
    const mixer::ClipFormat& format = input.clip()->format();
    if (const Seconds lost = speech_after(leader, input, *alignment);
        reference.speaks_to_end && lost.value > kLeastLostSpeech.value) {
        context_.faults.warning(
            voice[Key::align].node,
            fmt::format(
                R"("{}" has {:.0f} s of speech after "{}" has stopped, which does not play: align to the longest recording, or give the shorter a "to")",
                text_of(input.path), lost.value, text_of(leader.path)));
    }
    asked.drift = audio::ClockDrift::of(alignment->drift, format.frames);
    const audio::Playback playback(reference.clips->views.front(), context_.clock.rate);
    asked.tempo = playback.tempo();

    // The joins are rounded where they play, so that the errors of thousands cannot add up.
    const double frames_a_place = playback.tempo() * format.rate.hz / context_.clock.rate.hz;
    audio::Spans parts;
    Frame entry = 0;
    for (const audio::Playback::Part& part : playback.parts(static_cast<double>(kNever))) {
        const Frame first = format.rate.frames({part.from.value - alignment->offset.value});
        const Frame at = math::nearest(part.begin * frames_a_place);
        const FrameRange held = FrameRange{first, first + math::nearest(part.end * frames_a_place) - at}.within(
            {0, asked.drift.corrected(format.frames)});
        if (held.empty()) continue;
        if (parts.empty()) {
            entry = at + held.begin - first;
            compiled.late_by = math::nearest(static_cast<double>(entry) / frames_a_place);
        }
        parts.push_back(held);
    }
    if (parts.empty())
        context_.faults.warning(voice[Key::align].node, "this file has nothing of what its reference plays");
    const audio::PreparedSound* guide = audio::PreparedSound::of(reference.clips->views.front().clip());
    if (guide != nullptr && guide->recipe().can_guide() && asked.transpose == 1) {
        asked.guide = {guide->dry(),
                       {guide->shared_from_this(), &guide->recipe()},
                       {format.rate.seconds(entry), context_.clock.rate.seconds(compiled.late_by)}};
    }
    asked.cut.part = asked.untrimmed = hull(parts, {});
    if (parts.size() > 1) asked.splices.emplace(parts, format.rate.frames(kCutCrossfade));
}

}  // namespace mixdown::scene
