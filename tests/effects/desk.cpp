#include "effects/desk.h"

#include <algorithm>
#include <stdexcept>

#include "base/random.h"
#include "effects/allocations.h"

namespace mixdown::test {
namespace {

AudioBuffer buffer_of(const Channels& sound) {
    AudioBuffer buffer(static_cast<int>(sound.size()), sound.empty() ? 0 : std::ssize(sound[0]));
    for (std::size_t i = 0; i < sound.size(); ++i)
        std::copy(sound[i].begin(), sound[i].end(), buffer.block().planes[i]);
    return buffer;
}

bool all_zeros(const AudioBlock& block) {
    return std::ranges::all_of(block.used(), [&](const float* plane) {
        return std::all_of(plane, plane + block.frames, [](float sample) { return sample == 0; });
    });
}

}  // namespace

Channels Desk::play(const Channels& sound, Cuts cuts) const {
    std::vector<effects::MovingParameter> moving;
    std::vector<dsp::Automation> courses;
    for (const Move& move : moves) {
        moving.push_back(move.parameter);
        courses.emplace_back(dsp::ControlValue{0, &move.keys}, 0);
    }
    effects::Chain chain(list, {rate}, Layout::of(static_cast<int>(sound.size())), moving);
    AudioBuffer buffer = buffer_of(sound);
    AudioBuffer key_buffer = buffer_of(key);
    const AudioBlock whole = buffer.block();
    std::vector<dsp::Ramp> ramps(moves.size());
    for (Frame at = 0; at < whole.frames;) {
        const RandomKey dice = RandomKey{cuts.seed}.with(at);
        Frame end =
            std::min<Frame>(whole.frames, at + (cuts.seed == 0 ? 2048 : 1 + dice.below(1U << dice.with(1).below(13))));
        for (std::size_t i = 0; i < courses.size(); ++i) {
            courses[i].advance(at);
            ramps[i] = courses[i].ramp();
            end = std::min(end, courses[i].next_change());
        }
        const AudioBlock block = whole.part(at, end - at);
        const AudioBlock key_block = key_buffer.block().part(at, end - at);
        const auto process = [&] { chain.process(block, at, {ramps, {&key_block, 1}}); };
        if (!(chain.at_rest() && all_zeros(block)) && allocations_in(process) > 0)
            throw std::logic_error("the chain allocated");
        at = end;
    }
    Channels out;
    for (const float* plane : whole.used()) {
        // As at the mixer's output, zeros are made positive.
        for (float& sample : out.emplace_back(plane, plane + whole.frames)) sample += 0.0F;
    }
    return out;
}

Signal joined(std::initializer_list<Signal> parts) {
    Signal whole;
    for (const Signal& signal : parts) whole.insert(whole.end(), signal.begin(), signal.end());
    return whole;
}

Channels only_on(int channel, const Signal& sound, int channels) {
    Channels all(channels, Signal(sound.size()));
    all[channel] = sound;
    return all;
}

}  // namespace mixdown::test
