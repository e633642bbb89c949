#include "mixer/voice_stage.h"

#include <algorithm>
#include <utility>

#include "base/prefetch.h"
#include "kernels/curves.h"

namespace mixdown::mixer {
namespace {

/// Fewer frames than this are not worth a batch, whose members are cut at each other's ends.
constexpr Frames kWorthBatching = 2048;

/// A device's block reads too little of each clip for a hardware prefetcher to start, and finds the caches cold.
constexpr Frames kShortTile = 512;

void prefetch_samples(const VoiceSpan& span, FrameRange tile) {
    const FrameRange frames = span.frames.within(tile);
    if (span.view == nullptr || !span.audible() || frames.empty()) return;
    const FrameRange window = span.window(frames);
    const SampleRun run = span.view->direct(window.begin);
    if (run.frames.empty()) return;
    const kernels::Samples end = run.samples.from(std::min(window.size(), run.frames.size()));
    prefetch(run.samples.left, end.left);
    if (end.right != nullptr) prefetch(run.samples.right, end.right);
}

template <typename Visit>
void for_each_audible(const Tile& tile, BusId bus, FrameRange within, const Visit& visit) {
    for (SpanIndex i = tile.buses[bus].first_voice_span; i != kNoSpan; i = tile.voice_spans[i].next) {
        const VoiceSpan& span = tile.voice_spans[i];
        if (span.next != kNoSpan) {
            // Spans lie in order of time and are read in order of voice, which no hardware prefetcher can follow.
            const VoiceSpan& next = tile.voice_spans[span.next];
            prefetch(&next, &next + 1);
            if (within.size() <= kShortTile) prefetch_samples(next, within);
        }
        const FrameRange frames = span.frames.within(within);
        if (span.audible() && !frames.empty()) visit(span, frames);
    }
}

}  // namespace

VoiceStage::VoiceStage(const Setup& setup)
    : arithmetic_(setup.arithmetic),
      reader_(setup),
      panner_(setup.layout, SpanReader::kPiece),
      level_(SpanReader::kPiece),
      sides_(SpanReader::kPiece) {
    for (StereoBuffer& room : rooms_) room = StereoBuffer(SpanReader::kRoom);
    for (auto* sums : {&bus_sums_, &master_sums_}) {
        for (Buffer<double>& side : *sums) side = Buffer<double>(SpanReader::kPiece);
    }
}

void VoiceStage::run(Tile& tile) noexcept {
    if (arithmetic_ == Arithmetic::int16) {
        return for_each_piece(tile.frames, SpanReader::kPiece, [&](FrameRange part) { run_integer(tile, part); });
    }
    for (std::size_t bus = 0; bus < tile.buses.size(); ++bus) run_bus(tile, static_cast<BusId>(bus));
    run_sends(tile);
}

/// After each bus's own voices, in the order in which the senders started.
void VoiceStage::run_sends(Tile& tile) {
    std::ranges::sort(tile.voice_sends, {}, &VoiceSend::order);
    for (const VoiceSend& send : tile.voice_sends) {
        const VoiceSpan& span = tile.voice_spans[send.span];
        const FrameRange frames = span.frames.within(tile.frames);
        const bool open = send.gain.moves_at(frames.begin) || send.gain.to != 0;
        if (open && span.audible()) add_alone(tile, send.to, span, frames, &send.gain);
    }
}

void VoiceStage::run_bus(Tile& tile, BusId bus) {
    for_each_audible(tile, bus, tile.frames, [&](const VoiceSpan& span, FrameRange frames) {
        const bool steady = span.level.count == 0 && span.panning == VoiceSpan::Panning::steady;
        const bool lasting = frames.size() >= std::min(kWorthBatching, tile.frames.size());
        // An interpolator mixes as it goes, and a long filter needs long pieces and the cache for its own table.
        const bool filtered = span.resampler || (span.view != nullptr && span.view->converts());
        if (steady && lasting && !filtered && span.pairs == 1) return add_steady(tile, bus, span, frames);
        flush(tile, bus);
        add_alone(tile, bus, span, frames);
    });
    flush(tile, bus);
}

void VoiceStage::add_steady(Tile& tile, BusId bus, const VoiceSpan& span, FrameRange frames) {
    const bool short_loop =
        span.view != nullptr && span.view->cut().loop && span.view->cut().loop->size() < kWorthBatching;
    while (span.view != nullptr && !short_loop && !frames.empty()) {
        const SampleRun run = span.view->direct(span.window(frames).begin);
        if (run.frames.empty()) break;
        const Frame end = std::min(frames.end, frames.begin + run.frames.size());
        batch(tile, bus, {&span, {frames.begin, end}, run.samples});
        frames.begin = end;
    }
    if (!frames.empty()) batch(tile, bus, {&span, frames});
}

void VoiceStage::batch(Tile& tile, BusId bus, const Batched& batched) {
    batch_[batched_++] = batched;
    if (batched_ == kBatch) flush(tile, bus);
}

/// Goes through the stretches in which the same members of the batch sound.
void VoiceStage::flush(Tile& tile, BusId bus) {
    if (batched_ == 0) return;
    const auto onto = tile.buses[bus].silent ? kernels::Onto::silence : kernels::Onto::block;
    const StereoBlock whole = tile.overwrite(bus);
    for (Frame at = tile.frames.begin; at < tile.frames.end;) {
        Frame end = tile.frames.end;
        bool any = false;
        for (const Batched& member : std::span(batch_.data(), batched_)) {
            if (member.frames.end <= at) continue;
            const bool sounds = member.frames.begin <= at;
            end = std::min(end, sounds ? member.frames.end : member.frames.begin);
            const Frames most = member.span->view != nullptr ? kBatchPiece : kTonePiece;
            if (sounds && !member.in_place) end = std::min(end, at + most);
            any = any || sounds;
        }
        const StereoBlock block = whole.part(at - tile.frames.begin, end - at);
        if (any) {
            mix_batch(block, {at, end}, onto);
        } else if (onto == kernels::Onto::silence) {
            block.clear();
        }
        at = end;
    }
    batched_ = 0;
}

void VoiceStage::mix_batch(StereoBlock block, FrameRange frames, kernels::Onto onto) {
    std::array<kernels::MixInput, kBatch> inputs;
    std::size_t count = 0;
    for (std::size_t i = 0; i < batched_; ++i) {
        const Batched& member = batch_[i];
        if (member.frames.within(frames).empty()) continue;
        // Taken apart, since a copy of the whole would wait for the narrow stores that have just made it.
        const auto [layout, left, right] = member.in_place ? member.in_place->from(frames.begin - member.frames.begin)
                                                           : reader_.read(*member.span, frames, rooms_[i].block());
        if (count > 0 && layout != inputs[0].samples.layout) {
            kernels::mix({inputs.data(), count}, block, std::exchange(onto, kernels::Onto::block));
            count = 0;
        }
        inputs[count++] = {{layout, left, right}, member.span->left, member.span->right};
    }
    kernels::mix({inputs.data(), count}, block, onto);
}

void VoiceStage::add_alone(Tile& tile, BusId bus, const VoiceSpan& span, FrameRange frames, const dsp::Ramp* send) {
    add_pair(tile, bus, span, 0, frames, send);
    for (int pair = 1; pair < span.pairs; ++pair) {
        VoiceSpan further = span;
        further.view += pair;
        if (further.view->frames() == 0) continue;
        // A pan balances the surrounds as it does the fronts, and leaves the centre and the LFE alone.
        if (pair == Layout::kCentrePair || span.panning == VoiceSpan::Panning::round) {
            further.panning = VoiceSpan::Panning::steady;
            further.left = further.right = sample_gain(span.level.steady);
        }
        add_pair(tile, bus, further, pair, frames, send);
    }
}

void VoiceStage::add_pair(Tile& tile, BusId bus, const VoiceSpan& span, int pair, FrameRange frames,
                          const dsp::Ramp* send) {
    for_each_piece(frames, SpanReader::kPiece, [&](FrameRange part) {
        const auto block = [&] { return pair == 0 ? tile.sound(bus, part) : tile.all(bus, part).pair(pair); };
        if (span.resampler && send == nullptr && span.panning == VoiceSpan::Panning::steady)
            return reader_.mix(span, part, span.level.count > 0 ? trace_level(tile, span.level, part) : nullptr,
                               block());
        kernels::MixInput input{reader_.read(span, part, rooms_[0].block()), span.left, span.right};
        if (send != nullptr) {
            const AudioBlock sent = unpacked(input.samples, part, rooms_[1]);
            for (float* plane : sent.used()) {
                if (send->moves_at(part.begin)) {
                    send->multiply(part, plane);
                } else {
                    kernels::scale(std::span(plane, sent.frames), sample_gain(send->to));
                }
            }
            input.samples = sent.channels == 2 ? kernels::samples_of(sent.pair(0))
                                               : kernels::Samples{kernels::SampleLayout::f32_mono, sent.planes[0]};
        }
        if (span.panning == VoiceSpan::Panning::round) return add_round(tile, bus, span, part, input.samples);
        if (span.level.count == 0 && span.panning == VoiceSpan::Panning::steady)
            return kernels::mix({&input, 1}, block());
        add_moving(tile, span, part, input, block());
    });
}

AudioBlock VoiceStage::unpacked(kernels::Samples samples, FrameRange part, StereoBuffer& room) {
    AudioBlock block = AudioBlock::of(room.first(part.size()));
    kernels::unpack(samples, block.planes[0], block.planes[1], block.frames);
    block.channels = samples.stereo() ? 2 : 1;
    return block;
}

void VoiceStage::add_round(Tile& tile, BusId bus, const VoiceSpan& span, FrameRange part, kernels::Samples samples) {
    const AudioBlock sides = unpacked(samples, part, rooms_[2]);
    for (int side = 0; side < sides.channels; ++side) {
        if (span.level.count > 0)
            kernels::scale_along(std::span(sides.planes[side], sides.frames), trace_level(tile, span.level, part));
        const dsp::Ramp& azimuth = tile.ramps[span.level.first + span.level.count + side];
        panner_.add(sides.planes[side], span.left, azimuth, part, tile.all(bus, part));
    }
}

void VoiceStage::add_moving(const Tile& tile, const VoiceSpan& span, FrameRange part, const kernels::MixInput& input,
                            StereoBlock block) {
    if (span.panning == VoiceSpan::Panning::steady) {
        const float* level = trace_level(tile, span.level, part);
        return kernels::mix_along(input, level, level, block);
    }
    const dsp::Ramp* panning = &tile.ramps[span.level.first + span.level.count];
    const StereoBlock sides = sides_.first(part.size());
    if (span.panning == VoiceSpan::Panning::moving_pan) {
        panning[0].fill(part, sides.right);
        kernels::pan_gains(sides.right, sides.left, sides.right, sides.frames);
    } else {
        panning[0].fill(part, sides.left);
        panning[1].fill(part, sides.right);
    }
    if (span.level.count > 0) kernels::scale_along(sides, trace_level(tile, span.level, part));
    kernels::mix_along(input, sides.left, sides.right, block);
}

/// One voice after another often fades along the very same curve, as when a sound's voices are stolen.
const float* VoiceStage::trace_level(const Tile& tile, const GainProduct& level, FrameRange part) {
    dsp::Ramp ramp = tile.ramps[level.first];
    ramp.origin -= part.begin;
    if (level.count > 1 || ramp != traced_ramp_ || part.size() > traced_frames_) {
        tile.fill(level, part, level_.data());
        traced_ramp_ = ramp;
        traced_frames_ = level.count > 1 ? 0 : part.size();
    }
    return level_.data();
}

/// Floats could not hold the sums exactly on their way through the buses, so the master gets the whole sum here.
void VoiceStage::run_integer(Tile& tile, FrameRange part) {
    const Frames frames = part.size();
    const auto write = [&](const std::array<Buffer<double>, 2>& sums, BusId bus, double least, double most) {
        const StereoBlock block = tile.sound(bus, part);
        for (Frame i = 0; i < frames; ++i) {
            block.left[i] = static_cast<float>(std::clamp(sums[0][i], least, most) / 32768);
            block.right[i] = static_cast<float>(std::clamp(sums[1][i], least, most) / 32768);
        }
    };
    for (Buffer<double>& side : master_sums_) std::fill_n(side.data(), frames, 0.0);
    for (std::size_t index = 0; index < tile.buses.size(); ++index) {
        const auto bus = static_cast<BusId>(index);
        if (tile.buses[bus].first_voice_span == kNoSpan) continue;
        for (Buffer<double>& side : bus_sums_) std::fill_n(side.data(), frames, 0.0);
        for_each_audible(tile, bus, part, [&](const VoiceSpan& span, FrameRange heard) {
            const auto samples = reader_.read(span, heard, rooms_[0].block());
            const StereoBlock floats = rooms_[1].block();
            kernels::unpack(samples, floats.left, floats.right, heard.size());
            for (std::size_t side = 0; side < 2; ++side) {
                kernels::mix_percent(side == 1 && samples.stereo() ? floats.right : floats.left,
                                     static_cast<std::int32_t>(span.level.steady),
                                     &bus_sums_[side][heard.begin - part.begin], heard.size());
            }
        });
        for (std::size_t side = 0; side < 2; ++side) {
            for (Frame i = 0; i < frames; ++i) master_sums_[side][i] += bus_sums_[side][i];
        }
        write(bus_sums_, bus, -0x1p53, 0x1p53);
    }
    write(master_sums_, kMaster, -32768, 32767);
}

}  // namespace mixdown::mixer
