// What happens as a voice starts: its random draws, and which voices give way to it.
#include "mixer/voices.h"

namespace mixdown::mixer {
namespace {

enum Purpose : std::uint64_t { for_gain, for_pitch, for_file };

}  // namespace

std::uint32_t pinned_file(RandomKey key, std::uint32_t files) { return key.with(for_file).below(files); }

RandomDraw Voices::draw_for(const Start& start) {
    const Patch& patch = *start.patch;
    Family spare;
    Family& family = start.family == kNoFamily ? spare : families_[start.family];
    const std::uint64_t trigger = family.triggers++;
    RandomDraw draw{start.pinned ? start.key : start.key.with(trigger)};

    if (patch.gain_jitter != 0) draw.gain += patch.gain_jitter * draw.key.with(for_gain).bipolar();
    if (patch.pitch_jitter.value != 0) {
        draw.pitch = Semitones{patch.pitch_jitter.value * draw.key.with(for_pitch).bipolar()}.ratio();
    }
    if (const std::uint32_t files = start.files(); files > 1) {
        // A pinned draw owes nothing to the triggers before it, not even the file that it must not repeat.
        const bool avoid = !start.pinned && family.last_file < files;
        draw.view = draw.key.with(for_file).below(avoid ? files - 1 : files);
        if (avoid && draw.view >= family.last_file) ++draw.view;
        family.last_file = draw.view;
    }
    return draw;
}

void Voices::make_room(const Start& start, Frame now) {
    if (start.music && music_ != kNone && !slots_[music_].voice->leaving()) {
        // The track that leaves does so on the crossfade's curve, even if the new one takes its id.
        const Index last = music_;
        if (start.name != kUnnamed && names_[start.name] == last && start.crossfade > 0) names_[start.name] = kNone;
        if (start.name == kUnnamed || names_[start.name] != last)
            dismiss(last, context_.timing.or_declick(start.crossfade), now);
    }
    if (start.name != kUnnamed && names_[start.name] != kNone) dismiss(names_[start.name], context_.timing.cut, now);
    if (const auto& cap = start.patch->cap; cap && start.family != kNoFamily) {
        const Family& family = families_[start.family];
        while (family.counted.size >= cap->voices) dismiss(victim(start.family, cap->steal, now), cap->fade, now);
    }
}

/// Among equals, the oldest.
Voices::Index Voices::victim(FamilyId family, VoiceCap::Steal steal, Frame now) {
    Index victim = families_[family].counted.first;
    if (steal == VoiceCap::Steal::oldest) return victim;
    if (families_[family].counted.size >= StealRanking::kFewestVoices) return quietest_of_many(family, now);
    double least = slots_[victim].voice->worth(now);
    for (Index i = slots_[victim].by_family.next; i != kNone; i = slots_[i].by_family.next) {
        const double worth = slots_[i].voice->worth(now);
        if (worth >= least) continue;
        least = worth;
        victim = i;
    }
    return victim;
}

Voices::Index Voices::quietest_of_many(FamilyId family, Frame now) {
    const auto place = std::ranges::find(rankings_, family, &StealRanking::family) - rankings_.begin();
    StealRanking* ranking = &rankings_[place < std::ssize(rankings_) ? place : rankings_taken_++ % rankings_.size()];
    if (!ranking->holds(family, now)) {
        const Frame last = ranking->restart(family, now);
        for (Index i = families_[family].counted.first; i != kNone; i = slots_[i].by_family.next) {
            ranking->add_floor({slots_[i].voice->least_worth(now, last), slots_[i].serial, i});
        }
    }
    return ranking->quietest([&](StealRanking::Entry& entry) {
        const VoiceSlot& slot = slots_[entry.slot];
        if (slot.serial != entry.serial || slot.counted_in != family) return false;
        entry.worth = slot.voice->worth(now);
        return true;
    });
}

void Voices::dismiss(Index index, Frames fade, Frame now) {
    uncount(index);
    VoiceSlot& slot = slots_[index];
    slot.steady ? slot.steady->fade_away(fade, now) : slot.voice->fade_away(fade, now);
    settle(index, now);
}

void Voices::uncount(Index index) {
    FamilyId& family = slots_[index].counted_in;
    if (family != kNoFamily) remove(families_[family].counted, &VoiceSlot::by_family, index);
    family = kNoFamily;
}

}  // namespace mixdown::mixer
