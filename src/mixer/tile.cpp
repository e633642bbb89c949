#include "mixer/tile.h"

#include <algorithm>

#include "base/limits.h"
#include "dsp/pitch_band.h"
#include "kernels/mix.h"

namespace mixdown::mixer {
namespace {

/// A tile ends once one of its lists is this long.
constexpr std::size_t kListBudget = 8192;
constexpr std::size_t kRampsOfAVoice = 12;
constexpr std::size_t kRampsOfABus = 64 + 4 * EffectPlan::kMostMoving;
constexpr std::size_t kKeepsOfAVoice = 7;

}  // namespace

float sample_gain(double gain) { return gain < kernels::kSmallestGain ? 0 : static_cast<float>(gain); }

std::span<const Route> BusPlan::routes_from(BusId bus) const {
    const auto first =
        std::partition_point(routes.begin(), routes.end(), [&](const Route& route) { return route.from < bus; });
    return {first, std::partition_point(first, routes.end(), [&](const Route& route) { return route.from == bus; })};
}

FrameRange VoiceSpan::window(FrameRange part) const {
    const Frames reach = !resampler ? 0 : band != nullptr ? band->reach() : 2;
    return {cursor.after(part.begin - frames.begin).whole() - reach,
            cursor.after(part.end - 1 - frames.begin).whole() + reach + 1};
}

Tile::Tile(const Setup& setup, Frames capacity)
    : buses(setup.buses),
      channels_(setup.layout.channels()),
      capacity_(capacity),
      stride_((capacity + 15) / 16 * 16 + kOverrun + kLeadRoom),
      samples_(static_cast<Frames>(setup.buses) * (channels_ + 1) * stride_, Buffer<float>::Unfilled{}) {}

std::size_t Tile::most_voice_spans() { return kListBudget + 2 * std::size_t{limits::kVoices}; }

void Tile::reserve() {
    // Each list may be just short of its budget when one frame changes every voice and every bus.
    const std::size_t voices = limits::kVoices;
    voice_spans.reserve(most_voice_spans());
    voice_sends.reserve(kListBudget + (1 + Patch::kMostSends) * voices);
    bus_spans.reserve(kListBudget + buses.size());
    ramps.reserve(kListBudget + (1 + kRampsOfAVoice) * voices + kRampsOfABus * buses.size());
    layers.reserve(4 * bus_spans.capacity());
    notices.reserve(kListBudget + 2 * voices);
    retired.reserve(kListBudget + kKeepsOfAVoice * voices + 4 * buses.size());
    plan.order.reserve(buses.size());
    plan.routes.reserve(2 * buses.size() * buses.size());
}

void Tile::reset(Frame first) {
    frames = {first, first};
    voice_spans.clear();
    voice_sends.clear();
    bus_spans.clear();
    ramps.clear();
    layers.clear();
    notices.clear();
    retired.clear();
    std::fill(buses.begin(), buses.end(), Bus{});
    full_mix = nullptr;
    effect_lists = 0;
}

bool Tile::full() const {
    if (effect_lists >= buses.size() + kSpareEffectLists) return true;
    // A tile starts with a span for every voice, and is worth its while only if it can take as many again.
    return std::max({bus_spans.size(), notices.size(), retired.size()}) >= kListBudget ||
           std::max({voice_spans.size(), voice_sends.size(), ramps.size()}) >= kListBudget + limits::kVoices;
}

StereoBlock Tile::sound(BusId bus) {
    if (buses[bus].silent) overwrite(bus).clear();
    return {plane(bus, 0), plane(bus, 1), frames.size()};
}

AudioBlock Tile::all(BusId bus) {
    AudioBlock block = AudioBlock::of(sound(bus));
    if (channels_ == 2) return block;
    const bool unwritten = !std::exchange(buses[bus].surround, true);
    for (; block.channels < channels_; ++block.channels) {
        float* samples = block.planes[block.channels] = plane(bus, block.channels);
        if (unwritten) std::fill_n(samples, block.frames + 16, 0.0F);
    }
    return block;
}

AudioBlock Tile::written(BusId bus, FrameRange part) {
    if (buses[bus].silent) return {.frames = part.size()};
    return buses[bus].surround ? all(bus, part) : AudioBlock::of(sound(bus, part));
}

StereoBlock Tile::overwrite(BusId bus) {
    const StereoBlock block{plane(bus, 0), plane(bus, 1), frames.size()};
    block.part(block.frames, 16).clear();  // The last vector reads on into these, and denormals would slow it.
    buses[bus].silent = false;
    return block;
}

void Tile::move_sound_to(Tile& other) noexcept {
    std::swap(samples_, other.samples_);
    other.frames = frames;
    other.plan.routes = plan.routes;
    std::ranges::copy(buses, other.buses.begin());
    for (Bus& bus : buses) bus = {bus.first_voice_span, bus.last_voice_span, bus.first_span, bus.last_span};
}

void Tile::for_each_streamed(FunctionRef<void(const Clip&, FrameRange)> visit, Frames ahead) const {
    for (const VoiceSpan& span : voice_spans) {
        const FrameRange part = span.frames.within(frames);
        if (span.view == nullptr || (span.pairs == 1 && !span.view->streamed()) || part.empty()) continue;
        if (ahead == 0 && !span.audible()) continue;
        FrameRange window = span.window(part);
        window.end += Cursor{0, std::max(span.cursor.step, kernels::kUnitStep)}.after(ahead).whole();
        for (const ClipView& view : std::span(span.view, span.pairs)) {
            if (view.streamed()) view.for_each_source(window, [&](FrameRange source) { visit(view.clip(), source); });
        }
    }
}

void Tile::fill(const GainProduct& level, FrameRange part, float* gains) const {
    ramps[level.first].fill(part, gains);
    for (std::uint32_t i = 1; i < level.count; ++i) ramps[level.first + i].multiply(part, gains);
}

}  // namespace mixdown::mixer
