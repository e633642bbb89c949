// The planner's voices: who plays, in what order, under which name, and who gives way.
#pragma once

#include <optional>
#include <vector>

#include "mixer/change_queue.h"
#include "mixer/steal_ranking.h"
#include "mixer/voice.h"

namespace mixdown::mixer {

/// A voice, with what the planner knows about it.
struct VoiceSlot {
    using Index = std::uint32_t;
    static constexpr Index kNone = ~Index{0};

    struct Links {
        Index previous = kNone;
        Index next = kNone;
    };

    /// It makes a steady voice a full one.
    VoiceState& promoted(const MoveTimes& timing);

    /// The slot is free while it has neither this nor a `voice`. Whatever a name or the music stands for has a `voice`.
    std::optional<SteadyVoice> steady;
    KeepAlive keep;  ///< Its start's.
    BusId bus = kMaster;
    std::uint64_t serial = 0;
    std::uint64_t order = 0;  ///< Like the serial, but copies count too.
    std::uint32_t tag = 0;
    VoiceName name = kUnnamed;
    FamilyId counted_in = kNoFamily;  ///< The family whose cap it counts toward.
    Links by_start;
    Links by_family;
    SpanIndex span = kNoSpan;         ///< Its latest in the tile being planned.
    bool copy = false;                ///< It only fades out what a voice played before a change.
    bool changed = false;             ///< It is among those that need a new span.
    bool sounding = false;            ///< It counts toward its bus's activity.
    std::optional<VoiceState> voice;  ///< It comes last, so that a steady voice touches little memory.
};

class Voices {
public:
    using Index = VoiceSlot::Index;

    explicit Voices(const VoiceContext& context);

    /// From now on spans, notices and what is retired go into `tile`.
    void begin_tile(Tile& tile);
    [[nodiscard]] Frame next_change() const { return changes_.next_frame(); }
    void settle_due(Frame now);
    /// Gives a span to every voice that is new to the tile or has changed.
    void describe(Frame now);

    void start(const Start& start, std::uint32_t tag, KeepAlive& keep, Frame now);
    /// Calls `change` on a voice. With a `crossfade`, a copy plays on as the voice was, and the two cross over.
    void cross_over(VoiceName name, Frames crossfade, Frame now, FunctionRef<void(VoiceState&)> change);
    /// Calls `change` on each voice of `target`, and settles those for which it returns true.
    void change(CommandTarget target, Frame now, FunctionRef<bool(VoiceState&)> change);

    [[nodiscard]] const VoiceSlot* named(VoiceName name) const { return slot_or_null(names_[name]); }
    [[nodiscard]] const VoiceSlot* music() const { return slot_or_null(music_); }
    /// Of the voices on `bus` and its children; see VoiceState::activity().
    [[nodiscard]] Activity activity(BusId bus, float power, Frames lookahead, Frame now);
    /// In the order in which they started, each with a `voice`.
    void for_each(FunctionRef<void(const VoiceSlot&)> visit) const;
    /// The oldest voice that is not paused.
    [[nodiscard]] const VoiceSlot* first_sounding() const;

private:
    static constexpr Index kNone = VoiceSlot::kNone;

    /// Slots, threaded through one of their Links.
    struct List {
        Index first = kNone;
        Index last = kNone;
        std::int32_t size = 0;
    };

    struct Family {
        std::uint64_t triggers = 0;
        std::uint32_t last_file = kNone;
        List counted;
    };

    void append(List& list, VoiceSlot::Links VoiceSlot::*links, Index index);
    void remove(List& list, VoiceSlot::Links VoiceSlot::*links, Index index);
    [[nodiscard]] const VoiceSlot* slot_or_null(Index index) const { return index == kNone ? nullptr : &slots_[index]; }

    /// A free slot, which joins the end of `playing_`.
    Index add_slot();
    RandomDraw draw_for(const Start& start);
    void make_room(const Start& start, Frame now);
    [[nodiscard]] Index victim(FamilyId family, VoiceCap::Steal steal, Frame now);
    [[nodiscard]] Index quietest_of_many(FamilyId family, Frame now);
    void dismiss(Index index, Frames fade, Frame now);
    void uncount(Index index);

    void settle(Index index, Frame now);
    void count_sounding(VoiceSlot& playing, bool sounding, Frame now);
    void finish(Index index, Frame now);
    void add_span(VoiceSlot& playing, Frame now);
    void notify(Notice::Kind kind, const VoiceSlot& playing, Frame now);

    VoiceContext context_;
    Tile* tile_ = nullptr;
    std::vector<VoiceSlot> slots_;
    std::vector<Index> free_;
    std::vector<Index> changed_;
    std::vector<Index> names_;
    std::vector<Family> families_;
    List playing_;
    Index first_new_ = kNone;  ///< From here on in `playing_`, voices have no span in the tile yet.
    Index music_ = kNone;
    ChangeQueue changes_;
    std::uint64_t starts_ = 0;
    std::uint64_t slots_added_ = 0;
    std::array<StealRanking, 4> rankings_;
    std::size_t rankings_taken_ = 0;
};

}  // namespace mixdown::mixer
