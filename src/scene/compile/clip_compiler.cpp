#include "scene/compile/clip_compiler.h"

#include <fmt/core.h>

#include <algorithm>

#include "scene/compile/effect_list.h"
#include "scene/time/times.h"

namespace mixdown::scene {
namespace {

/// Reads the places that a voice names in one clip.
class CutReader {
public:
    CutReader(const Context& context, const Object& voice, const mixer::ClipFormat& clip)
        : context_(context), voice_(voice), clip_(clip) {}

    [[nodiscard]] mixer::Cut cut(const std::optional<FrameRange>& own_loop) const {
        mixer::Cut cut{.reverse = voice_[Key::reverse].flag().value_or(false)};
        cut.part.begin = place_inside(voice_[Key::from]).value_or(0);
        cut.part.end = std::min(place(voice_[Key::to]).value_or(kNever), clip_.frames);
        if (cut.part.end < cut.part.begin) voice_[Key::to].refuse(R"("to" lies before "from")");

        const Entry loop = voice_[Key::loop];
        if (loop.node.is(Kind::object)) {
            cut.loop = written_loop(loop, cut);
        } else if (loop && !loop.node.is(Kind::boolean)) {
            loop.mismatch(R"(true, false or {"start": ..., "end": ...})");
        } else if (loop.flag().value_or(false)) {
            const FrameRange trimmed_loop = own_loop.value_or(cut.part).within(reach(cut));
            cut.loop = trimmed_loop.within(cut.part).empty() ? cut.part : trimmed_loop;
            if (cut.part.end == cut.part.begin) loop.refuse("there is nothing to loop: the part that plays is empty");
        }
        return cut;
    }

    /// The clip frames that play before the one that `sync` names.
    [[nodiscard]] Frames lead(const mixer::Cut& cut) const {
        const std::optional<Frame> sync = place_inside(voice_[Key::sync]);
        if (!sync) return 0;
        if (*sync < cut.part.begin || *sync > cut.part.end) {
            voice_[Key::sync].refuse(
                R"("sync" lies outside "from" and "to"; it is a place in the whole, forward clip)");
        }
        return std::max<Frames>(cut.reverse ? cut.part.end - 1 - *sync : *sync - cut.part.begin, 0);
    }

private:
    [[nodiscard]] std::optional<Frame> place(const Entry& entry) const {
        const std::optional<Rational> frames = read_length(context_, entry, clip_.rate);
        return frames ? std::optional(frames->nearest()) : std::nullopt;
    }

    [[nodiscard]] std::optional<Frame> place_inside(const Entry& entry) const {
        const std::optional<Frame> frame = place(entry);
        if (frame <= clip_.frames) return frame;
        return entry.refuse(fmt::format("{} lies past the end of the clip, which has {} frames ({:g} s)",
                                        in_quotes(entry.node.name()), clip_.frames,
                                        clip_.rate.seconds(clip_.frames).value));
    }

    /// Where a loop can lie: play may begin inside one, but never goes past the trim that it runs toward.
    [[nodiscard]] FrameRange reach(const mixer::Cut& cut) const {
        return cut.reverse ? FrameRange{cut.part.begin, clip_.frames} : FrameRange{0, cut.part.end};
    }

    [[nodiscard]] FrameRange written_loop(const Entry& entry, const mixer::Cut& cut) const {
        const std::uint64_t gaps = context_.faults.gaps();
        const Object points(entry, "a loop");
        const FrameRange loop{place_inside(points[Key::start]).value_or(cut.part.begin),
                              place_inside(points[Key::end]).value_or(cut.part.end)};
        if (context_.faults.gaps() != gaps) return loop;
        if (loop.empty()) {
            entry.refuse("the loop's end must lie after its start");
        } else if (loop.within(cut.part).empty() || loop.within(reach(cut)) != loop) {
            entry.refuse(R"(the loop lies outside "from" and "to"; its points are places in the whole, forward clip)");
        }
        return loop;
    }

    const Context& context_;
    const Object& voice_;
    mixer::ClipFormat clip_;
};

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

Entry files_of(const Object& voice) {
    return voice[voice.has(Key::file) ? Key::file : voice.has(Key::play) ? Key::play : Key::music];
}

}  // namespace

std::shared_ptr<CompiledClip> ClipCompiler::of(const Object& voice) {
    key_.clear();
    voice.fingerprint(files_of(voice) ? files_of(voice).field->key : Key::file, key_);
    for (const Key member : {Key::use_channels, Key::effects, Key::from, Key::to, Key::reverse, Key::loop, Key::sync}) {
        voice.fingerprint(member, key_);
    }
    return cache_.get(key_, context_.faults, [&] { return make(voice); });
}

std::shared_ptr<CompiledClip> ClipCompiler::make(const Object& voice) {
    auto compiled = std::make_shared<CompiledClip>();
    const std::uint64_t gaps = context_.faults.gaps();
    const audio::ChannelPick pick = read_pick(voice[Key::use_channels]);
    const auto add = [&](const Entry& name) {
        if (const auto input = files_.open(name, pick)) return add_view(voice, *input, *compiled);
        // The other fields still get what checks they can, against a clip without an end.
        read_effects(context_, voice[Key::effects], EffectHost::voice, context_.clock.rate);
        const CutReader reader(context_, voice, {context_.clock.rate, 1, kNever});
        static_cast<void>(reader.lead(reader.cut({})));
    };
    const Entry names = files_of(voice);
    if (!voice.has(Key::file) && names.node.is(Kind::string) && context_.sounds.find(names.node.text())) {
        add(voice[Key::file]);  // The sound lacks one, which is reported there; its name is no path.
    } else if (!voice.has(Key::file) || !names.node.is(Kind::list)) {
        add(names);
    } else {
        if (names.node.count() == 0) names.refuse("the list of files is empty");
        for (const Node name : names.node) add(names.part(name));
    }
    if (compiled->clips->views.empty()) context_.faults.note_gap();
    if (context_.faults.gaps() != gaps) compiled->clips->views.clear();
    return compiled;
}

void ClipCompiler::add_view(const Object& voice, const audio::Input& input, CompiledClip& compiled) {
    const std::uint64_t gaps = context_.faults.gaps();
    const mixer::ClipFormat& dry = input.clip->format();
    const SampleRate rate = context_.clock.rate;
    const ReadEffects effects = read_effects(context_, voice[Key::effects], EffectHost::voice, dry.rate);
    const Node loop = voice[Key::loop].node;
    const bool looped = loop.is(Kind::object) || (loop.is(Kind::boolean) && loop.text() == "true");
    std::shared_ptr<const mixer::Clip> clip = input.clip;
    try {
        if (context_.faults.gaps() == gaps) clip = files_.library().with_effects(clip, effects.list, !looped);
    } catch (const InputError& error) {
        voice[Key::effects].refuse(error.what());
    }
    const CutReader reader(context_, voice, clip->format());
    mixer::Cut cut = reader.cut(input.loop);
    const double sync = static_cast<double>(reader.lead(cut) * rate.hz) / dry.rate.hz;
    if (context_.faults.gaps() != gaps) return;

    Frames frames = compiled.clips->views.emplace_back(clip, cut, rate).frames();
    if (cut.part.end > dry.frames && !cut.reverse) {
        cut.part.end = std::max(cut.part.begin, dry.frames);
        frames = mixer::ClipView(clip, cut, rate).frames();
    }
    const bool first = compiled.clips->views.size() == 1;
    if (!first && sync != compiled.sync)
        voice[Key::sync].refuse(R"("sync" falls at different times in this sound's files)");
    compiled.frames = first || compiled.frames == frames ? std::optional(frames) : std::nullopt;
    compiled.sync = sync;
    compiled.clips->pitch_shift = effects.pitch_shift;
}

}  // namespace mixdown::scene
