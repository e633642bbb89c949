#include "mixer/voices.h"

#include <utility>

#include "base/limits.h"
#include "base/prefetch.h"
#include "mixer/buses.h"

namespace mixdown::mixer {

VoiceState& VoiceSlot::promoted(const MoveTimes& timing) {
    if (steady) voice.emplace(*std::exchange(steady, std::nullopt), bus, timing);
    return *voice;
}

Voices::Voices(const VoiceContext& context)
    : context_(context),
      names_(context.setup.names, kNone),
      families_(context.setup.families),
      changes_(limits::kVoices) {
    // Address space only: a page is not touched until a voice needs it.
    slots_.reserve(limits::kVoices);
    free_.reserve(limits::kVoices);
    changed_.reserve(limits::kVoices);
    for (StealRanking& ranking : rankings_) ranking.reserve();
}

void Voices::append(List& list, VoiceSlot::Links VoiceSlot::*links, Index index) {
    slots_[index].*links = {list.last, kNone};
    (list.last == kNone ? list.first : (slots_[list.last].*links).next) = index;
    list.last = index;
    ++list.size;
}

void Voices::remove(List& list, VoiceSlot::Links VoiceSlot::*links, Index index) {
    const auto [previous, next] = slots_[index].*links;
    (previous == kNone ? list.first : (slots_[previous].*links).next) = next;
    (next == kNone ? list.last : (slots_[next].*links).previous) = previous;
    --list.size;
}

void Voices::begin_tile(Tile& tile) {
    tile_ = &tile;
    first_new_ = playing_.first;
    for (Index i = playing_.first; i != kNone; i = slots_[i].by_start.next) slots_[i].span = kNoSpan;
}

void Voices::settle_due(Frame now) {
    while (changes_.next_frame() <= now) settle(changes_.next_item(), now);
}

Voices::Index Voices::add_slot() {
    if (free_.empty()) {
        free_.push_back(static_cast<Index>(slots_.size()));
        slots_.emplace_back();
    }
    const Index index = free_.back();
    free_.pop_back();
    slots_[index].order = slots_added_++;
    append(playing_, &VoiceSlot::by_start, index);
    if (first_new_ == kNone) first_new_ = index;
    return index;
}

void Voices::start(const Start& start, std::uint32_t tag, KeepAlive& keep, Frame now) {
    const RandomDraw draw = draw_for(start);
    const bool capped = start.patch->cap && start.family != kNoFamily;
    if (capped && start.patch->cap->voices == 0) return;
    make_room(start, now);
    if (playing_.size == limits::kVoices) {
        return tile_->notices.push_back({now, starts_, tag, start.name, start.bus, Notice::Kind::refused});
    }

    const Index index = add_slot();
    VoiceSlot& playing = slots_[index];
    playing.steady = SteadyVoice::of(start, draw, context_, now);
    if (!playing.steady) playing.voice.emplace(start, draw, context_.timing, now);
    playing.keep = std::move(keep);
    playing.bus = start.bus;
    playing.serial = starts_++;
    playing.tag = tag;
    playing.name = start.name;
    playing.counted_in = capped ? start.family : kNoFamily;

    if (capped) append(families_[start.family].counted, &VoiceSlot::by_family, index);

    if (start.name != kUnnamed) names_[start.name] = index;
    if (start.music) music_ = index;
    notify(Notice::Kind::started, playing, now);
    settle(index, now);
}

void Voices::cross_over(VoiceName name, Frames crossfade, Frame now, FunctionRef<void(VoiceState&)> change) {
    const Index index = names_[name];
    if (index == kNone) return;
    VoiceState& voice = *slots_[index].voice;
    if (crossfade > 0 && voice.can_cross_over(now) && playing_.size < limits::kVoices) {
        const Index former = add_slot();
        VoiceSlot& slot = slots_[former];
        slot.voice.emplace(voice).cross_out(crossfade, now);
        slot.keep = slots_[index].keep;
        slot.bus = slots_[index].bus;
        slot.tag = slots_[index].tag;
        slot.name = kUnnamed;
        slot.copy = true;
        settle(former, now);
        voice.cross_in(crossfade, now);
    }
    change(voice);
    settle(index, now);
}

void Voices::for_each(FunctionRef<void(const VoiceSlot&)> visit) const {
    for (Index i = playing_.first; i != kNone; i = slots_[i].by_start.next) {
        if (slots_[i].copy) continue;
        VoiceSlot slot = slots_[i];
        slot.promoted(context_.timing);
        visit(slot);
    }
}

void Voices::change(CommandTarget target, Frame now, FunctionRef<bool(VoiceState&)> change) {
    if (target.kind == CommandTarget::Kind::voice) {
        const Index index = names_[target.index];
        if (index != kNone && change(*slots_[index].voice)) settle(index, now);
        return;
    }
    for (Index index = playing_.first, next = kNone; index != kNone; index = next) {
        next = slots_[index].by_start.next;
        VoiceSlot& slot = slots_[index];
        if (context_.buses.routing().lies_within(slot.bus, static_cast<BusId>(target.index)) &&
            change(slot.promoted(context_.timing))) {
            settle(index, now);
        }
    }
}

const VoiceSlot* Voices::first_sounding() const {
    Index index = playing_.first;
    while (index != kNone && !slots_[index].sounding) index = slots_[index].by_start.next;
    return slot_or_null(index);
}

void Voices::count_sounding(VoiceSlot& playing, bool sounding, Frame now) {
    if (std::exchange(playing.sounding, sounding) == sounding) return;
    context_.buses.count_voice(playing.bus, sounding, now);
    if (!playing.voice) return;
    for (const Send& send : playing.voice->patch().sends) context_.buses.count_send(send.to, sounding, now);
}

void Voices::settle(Index index, Frame now) {
    VoiceSlot& playing = slots_[index];
    const bool alive = playing.steady ? now < playing.steady->end() : playing.voice->settle(now, context_);
    changes_.schedule(index, !alive ? kNever : playing.steady ? playing.steady->end() : playing.voice->next_change());
    count_sounding(playing, alive && (playing.steady || !playing.voice->held()), now);
    context_.buses.voice_changed(playing.bus, now);
    if (rankings_taken_ > 0 && playing.counted_in != kNoFamily) {
        for (StealRanking& ranking : rankings_) {
            if (ranking.family() == playing.counted_in) ranking.add_changed({0, playing.serial, index});
        }
    }

    if (playing.span != kNoSpan) {
        Frame& end = tile_->voice_spans[playing.span].frames.end;
        end = std::min(end, now);
        if (alive && !playing.changed) changed_.push_back(index);
        playing.changed = playing.changed || alive;
    }
    if (alive && tile_->traces_voices && !playing.copy) notify(Notice::Kind::moved, playing, now);
    if (!alive) finish(index, now);
}

void Voices::finish(Index index, Frame now) {
    VoiceSlot& playing = slots_[index];
    if (!std::exchange(playing.copy, false)) notify(Notice::Kind::ended, playing, now);
    if (playing.name != kUnnamed && names_[playing.name] == index) names_[playing.name] = kNone;
    if (music_ == index) music_ = kNone;
    if (first_new_ == index) first_new_ = playing.by_start.next;
    uncount(index);
    remove(playing_, &VoiceSlot::by_start, index);
    tile_->retire(playing.keep);
    if (playing.voice) {
        for (KeepAlive& keep : playing.voice->keeps) tile_->retire(keep);
    }
    playing.voice.reset();
    playing.steady.reset();
    playing.span = kNoSpan;
    free_.push_back(index);
}

void Voices::describe(Frame now) {
    for (const Index index : changed_) {
        slots_[index].changed = false;
        if (slots_[index].span != kNoSpan) add_span(slots_[index], now);
    }
    changed_.clear();
    while (first_new_ != kNone) {
        VoiceSlot& playing = slots_[first_new_];
        first_new_ = playing.by_start.next;
        if (first_new_ != kNone) prefetch(&slots_[first_new_], &slots_[first_new_].voice);
        add_span(playing, now);
    }
}

/// A voice's span goes behind its last one, and its first behind all others, so a bus's list stays in start order.
void Voices::add_span(VoiceSlot& playing, Frame now) {
    auto& spans = tile_->voice_spans;
    Tile::Bus& bus = tile_->buses[playing.bus];
    const SpanIndex before = playing.span != kNoSpan ? playing.span : bus.last_voice_span;
    playing.span = static_cast<SpanIndex>(spans.size());
    VoiceSpan& span = spans.emplace_back();
    span.next = std::exchange(before == kNoSpan ? bus.first_voice_span : spans[before].next, playing.span);
    if (span.next == kNoSpan) bus.last_voice_span = playing.span;
    if (playing.steady) return playing.steady->describe(span, *tile_, now);
    playing.voice->describe(span, *tile_, now, context_.setup);
    for (const Send& send : playing.voice->patch().sends) {
        tile_->voice_sends.push_back(
            {playing.order, playing.span, send.to, playing.voice->send_gain(send, now).ramp()});
    }
}

void Voices::notify(Notice::Kind kind, const VoiceSlot& playing, Frame now) {
    Notice& notice = tile_->notices.emplace_back();
    notice = {now,
              playing.serial,
              playing.tag,
              playing.name,
              playing.bus,
              kind,
              playing.steady ? playing.steady->view() : playing.voice->view()};
    if (kind == Notice::Kind::moved) {
        const Cursor cursor = playing.steady ? Cursor{0, playing.steady->step}.after(now - playing.steady->started)
                                             : playing.voice->cursor(now);
        notice.place = cursor.frames();
        notice.step = static_cast<double>(cursor.step) / kernels::kUnitStep;
    }
    if (kind == Notice::Kind::ended && tile_->capacity() == 0) {
        notice.natural_end = playing.steady ? VoiceState(*playing.steady, playing.bus, context_.timing).natural_end(now)
                                            : playing.voice->natural_end(now);
    }
}

}  // namespace mixdown::mixer
