// A stretch of the timeline on its way through the three stages: the planner's description of it, then its sound.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/audio_block.h"
#include "base/function_ref.h"
#include "mixer/commands.h"
#include "mixer/cursor.h"

namespace mixdown::mixer {

using SpanIndex = std::uint32_t;
inline constexpr SpanIndex kNoSpan = ~SpanIndex{0};

/// A product of gains: `steady` times the `count` moving ramps from Tile::ramps[first].
struct GainProduct {
    double steady = 1;
    std::uint32_t first = 0;
    std::uint32_t count = 0;
};

/// Frames over which all of a voice is in closed form, so that any part can be rendered alone.
struct VoiceSpan {
    enum class Panning : std::uint8_t {
        steady,        ///< `left` and `right` hold it.
        moving_pan,    ///< The ramp after the level's is a pan.
        moving_sides,  ///< The two ramps after the level's are gains for the left and the right.
        round,         ///< They are the azimuths of the voice's two sides.
    };

    FrameRange frames;  ///< It may run on past the tile.
    Cursor cursor;      ///< At frames.begin.
    const ClipView* view = nullptr;
    const dsp::PitchBand* band = nullptr;  ///< For the `sinc` resampler.
    RandomKey noise;
    GainProduct level;  ///< With integer arithmetic, `steady` is a whole percent.
    float left = 0;     ///< All the steady gains of each side, the level's included.
    float right = 0;
    float edge = 0;            ///< For a square or a saw: turns a frame.
    SpanIndex next = kNoSpan;  ///< On the same bus, in the order in which voices are added.
    Source source = Source::clip;
    std::optional<Resampler> resampler;  ///< Unset while the view plays sample for sample.
    Panning panning = Panning::steady;
    std::uint8_t pairs = 1;  ///< A surround clip has that many views, from `view` on.
    std::uint8_t age = 0;    ///< The voice's frames before frames.begin, modulo 256.

    [[nodiscard]] bool audible() const { return left != 0 || right != 0; }
    /// The view frames that `part` of the span reads.
    [[nodiscard]] FrameRange window(FrameRange part) const;
};

/// A span also goes to another bus than its own.
struct VoiceSend {
    std::uint64_t order = 0;  ///< The same for all spans of one voice, and rising with each voice that starts.
    SpanIndex span = 0;
    BusId to = 0;
    dsp::Ramp gain;
};

/// One chain of a bus. While effects change, the leaving chains sound beside the new one.
struct EffectLayer {
    BusEffects* state = nullptr;  ///< Null for no effects.
    dsp::Ramp input = dsp::Ramp::steady(1);
    dsp::Ramp output = dsp::Ramp::steady(1);
    Frame cleared_at = -kNever;
    std::uint32_t first_ramp = 0;  ///< Of its moving parameters, in Tile::ramps.
};

/// Frames over which all of a bus's controls are in closed form.
struct BusSpan {
    FrameRange frames;  ///< It may run on past the tile.
    dsp::Ramp lowpass;
    dsp::Ramp highpass;
    dsp::Ramp lfe;
    std::uint32_t first_layer = 0;
    std::uint32_t layers = 0;
    GainProduct fader;  ///< Gain and mute.
    GainProduct dip;    ///< Ducking by activity.
    Ducking* ducking = nullptr;
    const Ducking* former_ducking = nullptr;  ///< The one before, which ended on `ducking_since`.
    Frame ducking_since = -kNever;
    SpanIndex next = kNoSpan;
};

struct Route {
    BusId from = 0;
    BusId to = 0;
    bool to_parent = false;  ///< Otherwise it is a send.
    dsp::Ramp gain;
};

/// The routing, flat. It holds for a whole tile, and so does whether each route's gain moves.
struct BusPlan {
    std::uint64_t version = 0;
    std::vector<BusId> order;   ///< Every bus, after all that feed or duck it.
    std::vector<Route> routes;  ///< By the BusId that they leave.

    [[nodiscard]] std::span<const Route> routes_from(BusId bus) const;
};

struct Notice {
    enum class Kind : std::uint8_t {
        started,
        ended,
        refused,  ///< As many voices as can be were playing.
        moved,    ///< Its place and its speed have been worked out anew. Only in a tile that `traces_voices`.
    };
    Frame frame = 0;
    std::uint64_t serial = 0;  ///< Counts starts.
    std::uint32_t tag = 0;
    VoiceName name = kUnnamed;
    BusId bus = 0;
    Kind kind = Kind::started;
    const ClipView* view = nullptr;
    Frame natural_end = kNever;  ///< For `ended`, in a tile with no capacity: see VoiceState::natural_end().
    // For `moved`, in frames of the view.
    double place = 0;
    double step = 0;
};

class Tile {
public:
    /// `capacity` is the most frames that it can hold.
    Tile(const Setup& setup, Frames capacity);

    /// Makes room for the most that the planner can put in, so that planning never allocates.
    void reserve();
    [[nodiscard]] static std::size_t most_voice_spans();

    FrameRange frames;
    BusPlan plan;
    std::vector<VoiceSpan> voice_spans;
    std::vector<VoiceSend> voice_sends;
    std::vector<BusSpan> bus_spans;
    std::vector<dsp::Ramp> ramps;
    std::vector<EffectLayer> layers;
    std::vector<Notice> notices;
    /// What the mixer needs no longer once this tile and all before it are rendered. The planner empties it when the
    /// tile is used again, so a real-time driver takes these out first and has another thread free them.
    std::vector<KeepAlive> retired;

    struct Bus {
        SpanIndex first_voice_span = kNoSpan;
        SpanIndex last_voice_span = kNoSpan;
        SpanIndex first_span = kNoSpan;
        SpanIndex last_span = kNoSpan;
        bool silent = true;     ///< Its sound is all zeros, and has not been written.
        bool surround = false;  ///< Unless it is set, the same holds for all its channels but the first two.
        bool ducked = false;    ///< duck_gains() holds its ducking; otherwise that is 1 throughout.
    };
    std::vector<Bus> buses;
    bool traces_voices = false;

    /// In an audition: the same frames with every bus heard, from which the bus stage takes ducks and key inputs.
    Tile* full_mix = nullptr;
    /// How many lists of effects it has been given. It holds the state of each that they replace.
    std::size_t effect_lists = 0;
    static constexpr std::size_t kSpareEffectLists = 8;  ///< It ends at that many more than it has buses.

    [[nodiscard]] Frames capacity() const { return capacity_; }

    [[nodiscard]] int channels() const { return channels_; }
    /// The left and right of the bus's input after the voice stage, and of its output after the bus stage. It stops
    /// being `silent`.
    [[nodiscard]] StereoBlock sound(BusId bus);
    [[nodiscard]] StereoBlock sound(BusId bus, FrameRange part) {
        return sound(bus).part(part.begin - frames.begin, part.size());
    }
    /// The same for all its channels.
    [[nodiscard]] AudioBlock all(BusId bus);
    [[nodiscard]] AudioBlock all(BusId bus, FrameRange part) {
        return all(bus).part(part.begin - frames.begin, part.size());
    }
    /// Only the channels that have been written: all, the first two or none.
    [[nodiscard]] AudioBlock written(BusId bus, FrameRange part);
    /// Left and right, for one who will write every frame, and so has no need of zeros.
    [[nodiscard]] StereoBlock overwrite(BusId bus);
    [[nodiscard]] float* duck_gains(BusId bus) { return plane(bus, channels_); }

    /// Leaves it as the planner did, ready to be mixed again. `other` has the same capacity.
    void move_sound_to(Tile& other) noexcept;

    /// Visits what the tile reads of streamed clips, and what the same voices will read in the next `ahead` frames.
    void for_each_streamed(FunctionRef<void(const Clip&, FrameRange)> visit, Frames ahead = 0) const;

    /// Writes the product of the level's ramps, of which there must be one or more, and up to kOverrun values too many.
    void fill(const GainProduct& level, FrameRange part, float* gains) const;

    // For the planner.
    void reset(Frame first);
    /// Whether it is time to end the tile, so that it stays within reserve().
    [[nodiscard]] bool full() const;
    [[nodiscard]] GainProduct new_level() const { return {1, static_cast<std::uint32_t>(ramps.size()), 0}; }
    /// Adds a factor to the latest new_level().
    void multiply(GainProduct& level, const dsp::Ramp& factor, Frame now) {
        if (!factor.moves_at(now)) {
            level.steady *= factor.to;
            return;
        }
        ramps.push_back(factor);
        ++level.count;
    }
    void retire(KeepAlive& keep) {
        if (keep) retired.push_back(std::move(keep));
    }

private:
    [[nodiscard]] float* plane(BusId bus, int index) {
        return &samples_[(bus * (channels_ + 1) + index) * stride_ + kLeadRoom];
    }

    int channels_;
    Frames capacity_;
    Frames stride_;
    Buffer<float> samples_;
};

/// A gain as the kernels take it.
float sample_gain(double gain);

}  // namespace mixdown::mixer
