#include "kernels/network.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/network.cpp"
#include <hwy/foreach_target.h>

#include "kernels/bounds-inl.h"

HWY_BEFORE_NAMESPACE();
namespace mixdown::kernels::HWY_NAMESPACE {
namespace {

constexpr int kGroup = kNetworkLines / kNetworkRotors;

using Returns = std::array<std::array<float, kNetworkFrames>, kNetworkLines>;

/// `weight(tap)` gives the loss filter's taps.
template <typename Weight>
HWY_INLINE FloatVec line_end(const float* middle, Frames spacing, const Weight& weight) {
    const Floats d;
    const auto either_side = [&](Frames offset) HWY_ATTR {
        return hn::Add(hn::LoadU(d, middle - offset), hn::LoadU(d, middle + offset));
    };
    const auto outer = hn::Add(hn::Mul(either_side(spacing), weight(1)), hn::Mul(either_side(2 * spacing), weight(2)));
    return hn::Add(hn::Mul(hn::LoadU(d, middle), weight(0)), outer);
}

HWY_INLINE void butterfly(FloatVec& a, FloatVec& b) {
    const auto sum = hn::Add(a, b);
    b = hn::Sub(a, b);
    a = sum;
}

HWY_INLINE void rotate(FloatVec& a, FloatVec& b, FloatVec cosine, FloatVec sine) {
    const auto turned = hn::Sub(hn::Mul(a, cosine), hn::Mul(b, sine));
    b = hn::Add(hn::Mul(a, sine), hn::Mul(b, cosine));
    a = turned;
}

/// Reads the ends of four neighbouring lines and mixes them among themselves.
template <bool Gliding>
HWY_FLATTEN void mix_within_group(const Network& network, int group, Returns& returns, Frames frames) {
    const Floats d;
    const int first = kGroup * group;
    const auto four_of = [first](const auto& all) {
        return std::array{all[first], all[first + 1], all[first + 2], all[first + 3]};
    };
    const std::array lines = four_of(network.lines);
    const std::array losses = four_of(network.losses);
    const Rotor rotor = network.rotors[group];
    const Frames spacing = network.loss_spacing;
    auto elapsed = hn::Iota(d, static_cast<float>(network.elapsed));
    for (Frame i = 0; i < frames; i += lanes(d), elapsed = hn::Add(elapsed, hn::Set(d, static_cast<float>(lanes(d))))) {
        const auto cosine = horner(d, elapsed, rotor.cosine, rotor.cosine_step);
        const auto sine = horner(d, elapsed, rotor.sine, rotor.sine_step);
        const auto end_of = [&](int line) HWY_ATTR {
            return line_end(lines[line].end + i, spacing, [&](int tap) HWY_ATTR {
                if constexpr (Gliding) {
                    return horner(d, hn::Iota(d, static_cast<float>(network.glided + i)), losses[line][tap],
                                  network.loss_steps[first + line][tap]);
                } else {
                    return hn::Set(d, losses[line][tap]);
                }
            });
        };
        auto v0 = end_of(0);
        auto v1 = end_of(1);
        auto v2 = end_of(2);
        auto v3 = end_of(3);
        rotate(v0, v1, cosine, sine);
        rotate(v2, v3, sine, cosine);  // The other way round, and a quarter turn on.
        butterfly(v0, v2);
        butterfly(v1, v3);
        hn::Store(v0, d, &returns[first][i]);
        hn::Store(v1, d, &returns[first + 1][i]);
        hn::Store(v2, d, &returns[first + 2][i]);
        hn::Store(v3, d, &returns[first + 3][i]);
    }
}

/// Mixes one return of each group, adds the input, and writes four neighbouring lines.
HWY_INLINE void mix_across_groups(const Network& network, int member, const Returns& returns, const float* input,
                                  Frames frames) {
    const Floats d;
    const NetworkLine* lines = &network.lines[kGroup * member];
    const std::array heads{lines[0].head, lines[1].head, lines[2].head, lines[3].head};
    for (Frame i = 0; i < frames; i += lanes(d)) {
        auto v0 = hn::Load(d, &returns[member][i]);
        auto v1 = hn::Load(d, &returns[member + kGroup][i]);
        auto v2 = hn::Load(d, &returns[member + 2 * kGroup][i]);
        auto v3 = hn::Load(d, &returns[member + 3 * kGroup][i]);
        butterfly(v0, v1);
        butterfly(v2, v3);
        butterfly(v0, v2);
        butterfly(v1, v3);
        const auto fresh = hn::LoadU(d, input + i);
        hn::StoreU(flushed(hn::Add(v0, fresh)), d, heads[0] + i);
        hn::StoreU(flushed(hn::Add(v1, fresh)), d, heads[1] + i);
        hn::StoreU(flushed(hn::Add(v2, fresh)), d, heads[2] + i);
        hn::StoreU(flushed(hn::Sub(v3, fresh)), d, heads[3] + i);
    }
}

}  // namespace

void run_network(const Network& network, StereoBlock input) {
    alignas(64) Returns returns;
    for (int group = 0; group < kNetworkRotors; ++group) {
        network.gliding ? mix_within_group<true>(network, group, returns, input.frames)
                        : mix_within_group<false>(network, group, returns, input.frames);
    }
    for (int member = 0; member < kGroup; ++member) {
        mix_across_groups(network, member, returns, member < kGroup / 2 ? input.left : input.right, input.frames);
    }
}

void listen_to_network(const NetworkTaps& taps, StereoBlock block) {
    const Floats d;
    const std::array places = taps.places;
    for (Frame i = 0; i < block.frames; i += lanes(d)) {
        const auto tap = [&](int n)
                             HWY_ATTR { return hn::Mul(hn::LoadU(d, places[n] + i), hn::Set(d, taps.gains[n])); };
        const auto four = [&](int n) HWY_ATTR {
            return hn::Add(hn::Add(tap(n), tap(n + 2)), hn::Add(tap(n + 4), tap(n + 6)));
        };
        const auto put = [&](float* side, FloatVec own, FloatVec other) HWY_ATTR {
            const auto wet =
                hn::Add(hn::Mul(own, hn::Set(d, taps.own_side)), hn::Mul(other, hn::Set(d, taps.other_side)));
            store_within(hn::Add(hn::Mul(hn::LoadU(d, side + i), hn::Set(d, taps.dry)), wet), d, side + i,
                         block.frames - i);
        };
        const auto left = hn::Add(four(0), four(8));
        const auto right = hn::Add(four(1), four(9));
        put(block.left, left, right);
        put(block.right, right, left);
    }
}

}  // namespace mixdown::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace mixdown::kernels {

HWY_EXPORT(run_network);
HWY_EXPORT(listen_to_network);

void run_network(const Network& network, StereoBlock input) { HWY_DYNAMIC_DISPATCH(run_network)(network, input); }
void listen_to_network(const NetworkTaps& taps, StereoBlock block) {
    HWY_DYNAMIC_DISPATCH(listen_to_network)(taps, block);
}

}  // namespace mixdown::kernels
#endif
