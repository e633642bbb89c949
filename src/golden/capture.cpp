#include "golden/capture.h"

#include <algorithm>
#include <array>

#include "render/hasher.h"
#include "render/length.h"
#include "render/mix_job.h"

namespace mixdown::golden {
namespace {

/// Digests one track a second at a time. Silence that is skipped and zeros that are given come to the same.
class SecondDigester {
public:
    explicit SecondDigester(const mixer::Setup& setup)
        : rate_(setup.rate), encoder_({audio::Encoding::f32, setup.channels}) {}

    void add(render::TileJob& job, Frame first, const AudioBlock& block) {
        for (Frame at = first; at < first + block.frames;) {
            const std::int64_t second = at / rate_.hz;
            const Frames frames = std::min(first + block.frames, (second + 1) * rate_.hz) - at;
            const auto bytes =
                encoder_.encode(block.part(at - first, frames), at, job.scratch(encoder_.format().bytes(frames)));
            if (std::any_of(bytes.begin(), bytes.end(), [](std::byte byte) { return byte != std::byte{0}; })) {
                if (second != std::ssize(seconds_) - 1) open(second);
                pad_to(at);
                sha256_.update(bytes);
                reached_ = at + frames;
            }
            at += frames;
        }
    }

    SecondDigests finish() {
        close();
        return std::move(seconds_);
    }

private:
    void open(std::int64_t second) {
        close();
        seconds_.resize(second + 1, kSilentSecond);
        sha256_ = {};
        reached_ = second * rate_.hz;
    }

    void close() {
        if (seconds_.empty()) return;
        pad_to(std::ssize(seconds_) * rate_.hz);
        const auto digest = static_cast<std::uint32_t>(std::stoul(sha256_.hex().substr(0, 8), nullptr, 16));
        seconds_.back() = std::max(digest, kSilentSecond + 1);
    }

    void pad_to(Frame frame) {
        constexpr Frames kPiece = 512;
        static constexpr std::array<std::byte, kPiece * kMostChannels * sizeof(float)> kZeros{};
        for_each_piece({reached_, frame}, kPiece, [&](FrameRange piece) {
            sha256_.update(std::span(kZeros).first(encoder_.format().bytes(piece.size())));
        });
    }

    SampleRate rate_;
    audio::PcmEncoder encoder_;
    audio::Sha256 sha256_;
    Frame reached_ = 0;
    SecondDigests seconds_;
};

class Digester final : public render::BusListener, public render::SoundListener {
public:
    explicit Digester(const mixer::Setup& setup) : stages_(setup.buses), output_(setup) {
        for (std::size_t bus = 0; bus < setup.buses; ++bus) buses_.emplace_back(setup);
    }

    void hear(render::TileJob& job, mixer::Tile& tile, FrameRange part) override {
        for (std::size_t index = 0; index < buses_.size(); ++index) {
            const auto bus = static_cast<mixer::BusId>(index);
            job.in_order(stages_[bus], [&] {
                if (!tile.buses[bus].silent) buses_[bus].add(job, part.begin, tile.all(bus, part));
            });
        }
    }

    void hear(render::TileJob& job, Frame first, const AudioBlock& block) override {
        job.in_order(output_stage_, [&] { output_.add(job, first, block); });
    }

    void finish(const scene::Score& score, Golden& golden) {
        for (std::size_t bus = 0; bus < buses_.size(); ++bus) {
            SecondDigests seconds = buses_[bus].finish();
            if (!seconds.empty()) golden.buses[score.buses[bus].name] = std::move(seconds);
        }
        golden.output = output_.finish();
    }

private:
    std::vector<render::OrderedStage> stages_;
    std::vector<SecondDigester> buses_;
    render::OrderedStage output_stage_;
    SecondDigester output_;
};

}  // namespace

Capture capture(const scene::Score& score, const Path& folder, render::SpeedOptions speed,
                render::SoundListener* meters) {
    const Frames length = render::length_of(score);
    render::Hasher hasher(score.mastering.channels);
    Digester digester(score.setup);
    render::MixJob job{
        .length = length, .range = {0, length}, .speed = speed, .buses = {&digester}, .mix = {&hasher, &digester}};
    if (meters != nullptr) job.mix.push_back(meters);
    const render::MixOutcome outcome = render::run_mix(score, job);

    Capture made{{{}, score.setup.rate, score.mastering.channels, length, hasher.hex(), outcome.loudness_gain},
                 outcome};
    digester.finish(score, made.golden);
    for (const auto& input : score.inputs) {
        const auto path = input->path.lexically_normal().lexically_proximate(folder.lexically_normal());
        made.golden.inputs.push_back({text_of(path), audio::samples_digest(*input->clip), input->portable});
    }
    return made;
}

}  // namespace mixdown::golden
