// Times the device callback with 256 sounding voices in 256-frame blocks, as a share of each block's own time.
//
//     cmake --build build --target bench_callback && build/bench_callback [SECONDS]
//
// Blocks are pulled back to back, and then at the pace of a device, so that the caches cool between them.
#include <mixdown/mixer.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <ctime>
#include <random>
#include <thread>

namespace {

using Clock = std::chrono::steady_clock;
using mixdown::Value;

constexpr int kRate = 48'000;
constexpr int kBlock = 256;
constexpr std::chrono::duration<double> kBlockTime{double{kBlock} / kRate};
constexpr int kClips = 32;

constexpr const char* kScene = R"({
    "buses": {
        "music": {"duck": {"by": "dialog"}},
        "effects": {"lowpass": 9000, "sends": {"hall": "-12dB"}},
        "hall": {"effects": [{"type": "reverb", "mix": 1}]}},
    "master": {"limiter": {}}})";

class Game {
public:
    /// Of the 256 voices, 96 play as they are, 96 are pitched (cubic), 32 are in space with Doppler (cubic), 8 are
    /// pitched with the sinc, 8 are converted from 44.1 kHz and 16 are tones and noise. A quarter of the clips are
    /// stereo.
    Game() : mixer(mixdown::Scene::from_json(kScene)) {
        for (int clip = 0; clip < kClips; ++clip)
            make_clip("clip" + std::to_string(clip), clip % 4 == 0 ? 2 : 1, kRate);
        make_clip("cd", 2, 44'100);
        for (int i = 0; i < 96; ++i) plain_.push_back(loop(any_clip(), {{"pan", draw(-1, 1)}}));
        for (int i = 0; i < 96; ++i)
            loop(any_clip(), {{"pan", draw(-1, 1)}, {"pitch", draw(0.8, 1.25)}, {"resample", "cubic"}});
        for (int i = 0; i < 32; ++i)
            placed_.push_back(loop(any_clip(), {{"position", any_place()}, {"resample", "cubic"}}));
        for (int i = 0; i < 8; ++i) loop(any_clip(), {{"pitch", draw(0.8, 1.25)}, {"bus", "dialog"}});
        for (int i = 0; i < 8; ++i) loop("cd", {{"bus", "music"}});
        for (int i = 0; i < 4; ++i) {
            for (const char* wave : {"sine", "saw", "square", "pink"})
                mixer.tone(wave, {{"hz", draw(50, 2000)}, {"gain", 0.02}});
        }
    }

    /// Two commands a block, which keep most of the placed voices and some of the gains moving.
    void update() {
        mixer.set(placed_[random_() % placed_.size()], {{"position", any_place()}, {"over", 0.5}});
        mixer.set(plain_[random_() % plain_.size()], {{"gain", draw(0.02, 0.1)}, {"over", 0.05}});
    }

    mixdown::Mixer mixer;

private:
    double draw(double least, double most) { return std::uniform_real_distribution(least, most)(random_); }
    std::string any_clip() { return "clip" + std::to_string(random_() % kClips); }
    Value any_place() { return Value::list({draw(-10, 10), 0, draw(-10, 10)}); }

    void make_clip(const std::string& name, int channels, int rate) {
        std::vector<float> samples(static_cast<std::size_t>(2 * rate * channels));
        for (float& sample : samples) sample = static_cast<float>(draw(-0.5, 0.5));
        mixer.clip_from_samples(name, samples, channels, rate);
    }

    mixdown::Voice loop(const std::string& clip, mixdown::Fields fields) {
        fields.insert(fields.end(), {{"loop", true}, {"gain", 0.05}, {"from", draw(0, 1.9)}});
        return mixer.play(clip, fields);
    }

    std::mt19937 random_{1};
    std::vector<mixdown::Voice> plain_;
    std::vector<mixdown::Voice> placed_;
};

double thread_seconds() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

void report(const char* clock, std::vector<double> seconds) {
    std::sort(seconds.begin(), seconds.end());
    const auto percent = [&](double rank) {
        return 100 * seconds[static_cast<std::size_t>(rank * static_cast<double>(seconds.size() - 1))] /
               kBlockTime.count();
    };
    std::printf("%-10s median %5.2f%%   99.9th percentile %5.2f%%   worst %6.2f%%\n", clock, percent(0.5),
                percent(0.999), percent(1));
}

/// Returns the number of blocks that stalled.
int measure(int blocks, bool paced) {
    Game game;
    std::vector<float> block(2 * kBlock);
    std::vector<double> wall;
    std::vector<double> processor;
    int stalls = 0;
    const Clock::time_point start = Clock::now();
    for (int i = 0; i < blocks; ++i) {
        game.update();
        if (paced) std::this_thread::sleep_until(start + i * kBlockTime);
        const double used = thread_seconds();
        const Clock::time_point began = Clock::now();
        stalls += game.mixer.pull(block) < kBlock ? 1 : 0;
        wall.push_back(std::chrono::duration<double>(Clock::now() - began).count());
        processor.push_back(thread_seconds() - used);
    }
    std::printf("%s: %d blocks of %d frames at %d Hz, 256 voices, %d stalled\n", paced ? "paced" : "back to back",
                blocks, kBlock, kRate, stalls);
    report("wall", wall);
    report("processor", processor);
    return stalls;
}

}  // namespace

int main(int argc, char** argv) {
    const auto blocks = static_cast<int>(std::max((argc > 1 ? std::stod(argv[1]) : 60) / kBlockTime.count(), 1.0));
    const int stalls = measure(blocks, false);
    return stalls + measure(blocks, true) == 0 ? 0 : 1;
}
