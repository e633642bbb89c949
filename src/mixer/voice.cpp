// A voice's pieces: where each ends, and what the voice stage is told of it.
#include "mixer/voice.h"

#include <algorithm>
#include <numbers>

#include "base/limits.h"
#include "dsp/pitch_band.h"
#include "mixer/buses.h"

namespace mixdown::mixer {
namespace {

bool is_periodic(Source source) { return source == Source::sine || source == Source::square || source == Source::saw; }

}  // namespace

VoiceState::VoiceState(const Start& start, const RandomDraw& draw, const MoveTimes& timing, Frame now)
    : patch_(start.patch),
      view_(start.clips != nullptr ? start.clips->of_file(draw.view).data() : nullptr),
      draw_(draw),
      pitch_shift_(start.clips != nullptr ? start.clips->pitch_shift : 1),
      bus_(start.bus),
      resampler_(patch_->resampler),
      pairs_(start.clips != nullptr ? start.clips->pairs : 1),
      by_azimuth_(start.by_azimuth),
      centred_(start.centred),
      carried_on_(start.clips != nullptr && start.clips->carried_on),
      started_(now),
      length_end_(start.length == kNever ? kNever : now + start.length),
      origin_(now),
      sound_gain_(patch_->gain, now),
      gain_(start.gain, now),
      sound_pitch_(patch_->pitch, now),
      pitch_(start.pitch, now),
      hz_(start.hz, now),
      pan_(start.pan, now),
      fades_(start, view_, timing.declick),
      entry_(start.crossfade > 0 ? dsp::Ramp::over({now, now + start.crossfade}, 0, 1, dsp::Shape::equal_power)
                                 : dsp::Ramp::steady(1)) {
    if (patch_->envelope) envelope_.attack(*patch_->envelope, timing.edge, now);
    if (start.location != nullptr) emitter_.emplace(*start.location, patch_->distance, std::nullopt, now);
}

VoiceState::VoiceState(const SteadyVoice& voice, BusId bus, const MoveTimes& timing)
    : VoiceState({.patch = voice.patch,
                  .clips = voice.clips,
                  .gain = {voice.gain},
                  .pan = {voice.pan},
                  .pitch = {voice.pitch},
                  .bus = bus},
                 voice.draw, timing, voice.started) {
    cursor_.step = voice.step;
    interpolated_ = voice.step != kernels::kUnitStep;
    band_ = voice.band();
    sides_ = voice.sides;
    sides_pan_ = voice.pan;
    end_ = voice.exit.end;
    if (end_ != kNever) exit_ = voice.exit_ramp();
    change_ = voice.end();
}

template <typename Visit>
void VoiceState::for_each_gain(const Visit& visit) const {
    const auto visit_all = [&](const auto&... ramps) { (visit(ramps), ...); };
    visit_all(sound_gain_.ramp(), gain_.ramp(), envelope_.level(), fades_.in, fades_.out, fades_.cut, entry_, exit_,
              gate_);
}

bool VoiceState::settle(Frame now, const VoiceContext& context) {
    if (now >= end_) return false;
    cursor_ = cursor(now);
    origin_ = now;
    if (view_ != nullptr && cursor_.whole() >= view_->frames()) return false;

    SpanEnd span_end(now);
    envelope_.settle(span_end);
    if (now >= length_end_ && !length_reached_ && !reach_length(now, context.timing)) return false;
    span_end.until(length_end_);
    span_end.until(end_);
    span_end.watch(sound_gain_);
    span_end.watch(gain_);
    span_end.watch(entry_);
    for (const Send& send : patch_->sends) span_end.until(send_gain(send, now).next_change());
    held_ = !span_end.watch(gate_) && gate_.to == 0;

    if (emitter_) {
        emitter_->settle(span_end, context.listener, context.setup, context.timing.cell);
    } else if (!span_end.watch(pan_) && !by_azimuth_ && pan_.ramp().to != sides_pan_) {
        sides_pan_ = pan_.ramp().to;
        sides_ = dsp::pan_law(sides_pan_);
    }

    if (held_) {
        cursor_.step = cursor_.slope = 0;
    } else {
        const double speed = settle_cursor(span_end, context);
        const Frames view_frames = view_ != nullptr ? view_->frames() : kNever;
        const Frame runs_out = view_frames == kNever ? kNever : view_end(now, span_end.frame());
        span_end.until(runs_out);
        fades_.settle(span_end, {.started = started_,
                                 .cut_at = length_end_ < runs_out && !length_reached_ ? length_end_ : kNever,
                                 .cut_fade = envelope_.present() || carried_on_ ? 0 : context.timing.cut,
                                 .cut_in_tail = fades_.faded_out() && part_end(now) <= length_end_,
                                 .place = view_ != nullptr ? cursor_.frames() : static_cast<double>(now - started_),
                                 .speed = speed,
                                 .view_frames = view_frames,
                                 .closing = closing(runs_out, context.setup)});
    }
    change_ = span_end.frame();
    return true;
}

FrameRange VoiceState::closing(Frame runs_out, const Setup& setup) const {
    if (setup.end == kNever || origin_ >= setup.end) return {};
    // Live, a stream's end is not known beforehand. An envelope's release begins only where `for` ends.
    if (patch_->fixed_pitch) runs_out = kNever;
    const bool outlasts = std::min({runs_out, end_, envelope_.present() ? kNever : length_end_}) > setup.end;
    return outlasts ? FrameRange{setup.end - setup.declick, setup.end} : FrameRange{};
}

/// `for` has run out. True if a release follows.
bool VoiceState::reach_length(Frame now, const MoveTimes& timing) {
    if (!envelope_.present() || fades_.cutting() || held_) return false;
    length_reached_ = true;
    if (!envelope_.released()) end_ = std::min(end_, envelope_.release(timing.edge, now));
    return true;
}

double VoiceState::pitch_at(Frame frame, const VoiceContext& context) const {
    const double own = sound_pitch_.ramp().at(frame) * pitch_.ramp().at(frame) * pitch_shift_ * draw_.pitch;
    const double doppler = emitter_ ? emitter_->doppler().at(frame) : 1;
    return std::clamp(own * context.buses.pitch_at(bus_, frame) * doppler, limits::kLowestPitch, limits::kHighestPitch);
}

double VoiceState::settle_cursor(SpanEnd& span_end, const VoiceContext& context) {
    const bool periodic = is_periodic(patch_->source);
    cursor_.step = kernels::kUnitStep;
    cursor_.slope = 0;
    if ((view_ == nullptr && !periodic) || patch_->fixed_pitch) return 1;

    bool gliding = context.buses.watch_pitch(bus_, span_end);
    gliding = span_end.watch(sound_pitch_) || gliding;
    gliding = span_end.watch(pitch_) || gliding;
    gliding = (periodic && span_end.watch(hz_)) || gliding;
    gliding = (emitter_ && span_end.watch(emitter_->doppler())) || gliding;
    if (gliding) span_end.until(span_end.now() + context.timing.cell);

    constexpr double kTopTurns = 0.5 - 0x1p-32;
    const auto step_at = [&](Frame frame) {
        const double pitch = pitch_at(frame, context);
        // Rounding up makes a view last ceil(frames / pitch), also where that quotient is whole.
        if (!periodic) return math::ceil(pitch * 0x1p32);
        return math::nearest(std::min(hz_.ramp().at(frame) * pitch / context.setup.rate.hz, kTopTurns) * 0x1p64);
    };
    const std::int64_t first = cursor_.step = step_at(span_end.now());
    const std::int64_t last = gliding ? step_at(span_end.frame()) : first;
    if (gliding) cursor_.slope = (last - first) / (span_end.frame() - span_end.now());

    if (periodic) {
        above_nyquist_ = std::min(first, last) == math::nearest(kTopTurns * 0x1p64);
        edge_ = static_cast<float>(std::max(static_cast<double>(first) * 0x1p-64, 0x1p-30));
        return 1;
    }
    interpolated_ = interpolated_ || first != kernels::kUnitStep || last != kernels::kUnitStep;
    band_ = interpolated_ && resampler_ == Resampler::sinc ? &dsp::PitchBand::of(std::max(first, last)) : nullptr;
    return static_cast<double>(first + last) * 0x1p-33;
}

/// The frame on which the view runs out. For a glide it is exact up to `cell_end`, and a forecast beyond.
Frame VoiceState::view_end(Frame now, Frame cell_end) const {
    const auto is_over = [&](Frames frames) { return cursor_.after(frames).whole() >= view_->frames(); };
    const double left = static_cast<double>(view_->frames()) - cursor_.frames();
    Frames frames = std::max<Frames>(math::ceil(left * 0x1p32 / static_cast<double>(cursor_.step)), 1);
    if (cursor_.slope != 0) {
        if (!is_over(cell_end - now)) return std::max(now + frames, cell_end + 1);
        frames = cell_end - now;
    }
    while (is_over(frames - 1)) --frames;
    while (!is_over(frames)) ++frames;
    return now + frames;
}

void VoiceState::describe(VoiceSpan& span, Tile& tile, Frame now, const Setup& setup) const {
    span.frames = {now, change_};
    span.cursor = cursor(now);
    span.view = view_;
    span.pairs = pairs_;
    span.band = band_;
    span.noise = draw_.key;
    span.edge = edge_;
    span.age = static_cast<std::uint8_t>(now - started_);
    span.source = patch_->source;
    if (interpolated_) span.resampler = resampler_;
    if (held_ || above_nyquist_) return;

    // The steady gains go first and alone: with no call between them, their product stays in a register.
    double steady = draw_.gain;
    bool any_moves = false;
    for_each_gain([&](const dsp::Ramp& ramp) {
        const bool moves = ramp.moves_at(origin_);
        any_moves = any_moves || moves;
        if (!moves) steady *= ramp.to;
    });
    span.level = tile.new_level();
    span.level.steady = steady;
    if (any_moves) {
        for_each_gain([&](const dsp::Ramp& ramp) {
            if (ramp.moves_at(origin_)) tile.multiply(span.level, ramp, origin_);
        });
    }
    const bool floating = setup.arithmetic == Arithmetic::floating;
    const bool round = floating && (emitter_ ? setup.layout.surround() : by_azimuth_ || centred());
    // One speaker has to give the power of two, and a fold-down to stereo takes it at -3 dB.
    if (centred()) span.level.steady *= std::numbers::sqrt2;
    if (round && emitter_) tile.multiply(span.level, emitter_->gain(), origin_);
    if (floating) return round ? describe_round(span, tile) : describe_panning(span, tile);

    const std::int64_t percent = whole_percent(100 * span.level.steady);
    const std::int64_t heard = emitter_ ? percent * emitter_->distance_percent() / 100 : percent;
    span.level.steady = span.left = span.right = static_cast<float>(heard);
}

void VoiceState::describe_panning(VoiceSpan& span, Tile& tile) const {
    dsp::SideGains steady;
    if (emitter_ && (emitter_->left().moves_at(origin_) || emitter_->right().moves_at(origin_))) {
        span.panning = VoiceSpan::Panning::moving_sides;
        tile.ramps.push_back(emitter_->left());
        tile.ramps.push_back(emitter_->right());
    } else if (emitter_) {
        steady = {emitter_->left().to, emitter_->right().to};
    } else if (pan_.ramp().moves_at(origin_)) {
        span.panning = VoiceSpan::Panning::moving_pan;
        tile.ramps.push_back(pan_.ramp());
    } else {
        steady = sides_;
    }
    span.left = sample_gain(span.level.steady * steady.left);
    span.right = sample_gain(span.level.steady * steady.right);
}

void VoiceState::describe_round(VoiceSpan& span, Tile& tile) const {
    span.panning = VoiceSpan::Panning::round;
    span.left = span.right = sample_gain(span.level.steady);
    const dsp::Ramp& azimuth = emitter_ ? emitter_->azimuth() : pan_.ramp();
    const double spread = view_ != nullptr && view_->stereo() ? patch_->spread : 0;
    for (const double offset : {-spread, spread}) {
        dsp::Ramp& side = tile.ramps.emplace_back(azimuth);
        side.from += offset;
        side.to += offset;
    }
}

dsp::Automation VoiceState::send_gain(const Send& send, Frame now) const {
    dsp::Automation gain(send.gain, started_);
    gain.advance(now);
    return gain;
}

Frame VoiceState::natural_end(Frame now) const { return std::min(length_end_, part_end(now)); }

Frame VoiceState::part_end(Frame now) const {
    if (view_ == nullptr || view_->frames() == kNever) return kNever;
    const Cursor here = cursor(now);
    const double left = static_cast<double>(view_->part_frames()) - here.frames();
    const double speed = here.step > 0 ? static_cast<double>(here.step) * 0x1p-32 : 1;
    return now + math::ceil(left / speed);
}

template <typename ValueOf>
double VoiceState::worth_by(const ValueOf& value, Frame frame) const {
    double worth = draw_.gain * value(sound_gain_) * value(gain_) * value(exit_) * value(fades_.cut);
    // What is still on its way in counts as it will be, or a new voice would always be the first to go.
    worth *= value(fades_.out) * (envelope_.attacking() ? 1 : value(envelope_.level()));
    if (emitter_) worth *= emitter_->distance_gain();
    if (view_ == nullptr || view_->frames() == kNever) return worth;
    return worth * (1 - cursor(frame).frames() / static_cast<double>(view_->frames()));
}

double VoiceState::worth(Frame now) const {
    return worth_by([now](const auto& ramp) { return ramp.at(now); }, now);
}

double VoiceState::least_worth(Frame now, Frame last) const {
    last = std::max(now, std::min(last, change_ - 1));
    const auto least = [&](const auto& ramp) {
        // A ramp is monotonic, but for its rounding.
        const double first = ramp.at(now);
        const double then = ramp.at(last);
        return first == then ? first : std::min(first, then) * (1 - 1e-9);
    };
    return worth_by(least, last);
}

}  // namespace mixdown::mixer
