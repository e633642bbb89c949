#include "golden/capture.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "golden/outline.h"
#include "render/hasher.h"
#include "render/length.h"
#include "render/mix_job.h"
#include "render/scene_meters.h"

namespace mixdown::golden {
namespace {

/// Digests one track a second at a time. Silence that is skipped and zeros that are given come to the same.
class SecondDigester {
public:
    explicit SecondDigester(const mixer::Setup& setup)
        : rate_(setup.rate), encoder_({audio::Encoding::f32, setup.layout.channels()}) {}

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
        static constexpr std::array<std::byte, kPiece * kMaxMixChannels * sizeof(float)> kZeros{};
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

/// Measures the RMS level of each second. Each channel's sum runs in order of frames, so blocks change no bit of it.
class SecondMeter {
public:
    SecondMeter(SampleRate rate, int channels) : rate_(rate), sums_(channels) {}

    void add(Frame first, const AudioBlock& block) {
        for (Frames done = 0; done < block.frames;) {
            const Frames frames = std::min(block.frames - done, rate_.hz - (first + done) % rate_.hz);
            for (std::size_t channel = 0; channel < sums_.size(); ++channel) {
                double sum = sums_[channel];
                for (const double sample : std::span(block.planes[channel] + done, frames)) sum += sample * sample;
                sums_[channel] = sum;
            }
            done += frames;
            frames_ += frames;
            if (frames_ == rate_.hz) close();
        }
    }

    SecondLevels finish() {
        close();
        return std::move(levels_);
    }

private:
    void close() {
        const double energy = std::accumulate(sums_.begin(), sums_.end(), 0.0);
        if (energy > 0) {
            const double mean_square = energy / static_cast<double>(frames_ * std::ssize(sums_));
            levels_[second_] = static_cast<std::int32_t>(math::nearest(50 * Decibels::from_gain(mean_square).value));
        }
        std::ranges::fill(sums_, 0);
        frames_ = 0;
        ++second_;
    }

    SampleRate rate_;
    std::vector<double> sums_;
    Frames frames_ = 0;
    std::int64_t second_ = 0;
    SecondLevels levels_;
};

class Digester final : public render::BusListener, public render::SoundListener {
public:
    Digester(const mixer::Setup& setup, int channels)
        : stages_(setup.buses), output_(setup), meter_(setup.rate, channels) {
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
        job.in_order(meter_stage_, [&] { meter_.add(first, block); });
    }

    void finish(const scene::Score& score, Golden& golden) {
        for (std::size_t bus = 0; bus < buses_.size(); ++bus) {
            SecondDigests seconds = buses_[bus].finish();
            if (!seconds.empty()) golden.buses[score.buses[bus].name] = std::move(seconds);
        }
        golden.output = output_.finish();
        golden.levels = meter_.finish();
    }

private:
    std::vector<render::OrderedStage> stages_;
    std::vector<SecondDigester> buses_;
    render::OrderedStage output_stage_;
    SecondDigester output_;
    render::OrderedStage meter_stage_;
    SecondMeter meter_;
};

}  // namespace

std::string path_from(const Path& folder, const Path& file) {
    return text_of(file.lexically_normal().lexically_proximate(folder.lexically_normal()));
}

Capture capture(const scene::Score& score, audio::ClipLibrary& library, const CaptureOptions& options) {
    const Frames length = render::length_of(score);
    const int channels = score.mastering.layout.channels();
    render::Hasher hasher(channels);
    Digester digester(score.setup, channels);
    render::MixJob job{.length = length,
                       .range = {0, length},
                       .speed = options.speed,
                       .buses = {&digester},
                       .mix = {&hasher, &digester},
                       .progress = options.progress};
    std::optional<render::SceneMeters> meters;
    if (score.delivery.expect.of_levels()) meters.emplace(score, job, score.delivery.expect.of_dialog());
    const render::MixOutcome outcome = render::run_mix(score, job);

    Golden golden;
    golden.rate = score.setup.rate;
    golden.layout = score.mastering.layout;
    golden.frames = length;
    golden.sha256 = hasher.hex();
    golden.loudness_gain = outcome.loudness_gain;
    digester.finish(score, golden);
    for (const auto& input : score.inputs)
        golden.inputs.push_back({path_from(options.folder, input->path), library.digest(*input), input->portable});
    std::ranges::sort(golden.inputs);
    for (const scene::SourceFile& source : score.sources)
        golden.sources[path_from(options.folder, source.path)] = source.sha256;
    if (options.outline) golden.outline = outline_of(score, length);
    return {std::move(golden), outcome, meters ? std::optional(meters->levels(meters->mix(), outcome)) : std::nullopt};
}

}  // namespace mixdown::golden
