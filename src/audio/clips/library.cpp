#include "audio/clips/library.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "audio/clips/clip_store.h"
#include "audio/clips/raw_stream.h"
#include "audio/clips/streamed_clip.h"
#include "audio/codecs/formats.h"
#include "audio/codecs/sha256.h"
#include "audio/ffmpeg/decode.h"
#include "base/errors.h"
#include "effects/chain.h"

namespace mixdown::audio {
namespace {

using ClipPointer = std::shared_ptr<const mixer::Clip>;

/// Files of this size or more stream.
constexpr std::int64_t kLargeFileBytes = std::int64_t{512} << 10;
/// For all the clips that have been through effects, in memory or not.
constexpr std::int64_t kMostProcessedBytes = std::int64_t{4} << 30;

/// Takes `bytes` out of `budget`, if there are that many.
bool spend(std::int64_t& budget, std::int64_t bytes) {
    if (bytes > budget) return false;
    budget -= bytes;
    return true;
}

void add_warnings(std::vector<std::string>& warnings, const std::vector<std::string>& more) {
    warnings.insert(warnings.end(), more.begin(), more.end());
}

/// A loop that overshoots the end is taken to mean the end.
void settle_loop(Input& input, const std::string& name) {
    if (!input.loop) return;
    input.loop = input.loop->within({0, input.clip->format().frames});
    if (!input.loop->empty()) return;
    input.loop.reset();
    input.warnings.push_back(about(name, "has loop points that enclose none of its frames; they are ignored"));
}

/// A clip, and then silence, through a list of effects.
class EffectsProducer {
public:
    EffectsProducer(const mixer::Clip& clip, const effects::EffectList& list, Frames frames)
        : dry_(clip), mono_(clip.format().channels == 1), chain_(list, clip.format().rate), frames_(frames) {}

    Frames read(StereoBlock to) {
        to.frames = std::min(to.frames, frames_ - position_);
        const Frames sounding = dry_.read(to);
        if (mono_) std::copy_n(to.left, sounding, to.right);
        to.part(sounding, to.frames - sounding).clear();
        chain_.process(to, position_);
        for (float* plane : {to.left, to.right}) kernels::bound(plane, to.frames, kLoudestSample);
        position_ += to.frames;
        return to.frames;
    }

private:
    ClipProducer dry_;
    bool mono_;
    effects::Chain chain_;
    Frames frames_;
    Frame position_ = 0;
};

}  // namespace

struct ClipLibrary::State {
    struct Processed {
        ClipPointer dry;  ///< Kept so that no other clip can take its address.
        effects::EffectList list;
        bool keep_tail;
        ClipPointer wet;
    };

    explicit State(const Budget& budget) : left(budget), streaming(std::make_shared<Streaming>(budget.cache)) {}

    [[nodiscard]] ClipPointer stream(std::shared_ptr<const ClipSource> track) const {
        return std::make_shared<const StreamedClip>(std::move(track), streaming);
    }

    /// The clip is held if its samples fit in `budget`.
    std::shared_ptr<Input> load(Sound sound, const ChannelPick& pick, std::int64_t& budget) {
        Downmix downmix = Downmix::plan(sound, pick);
        const auto source = std::make_shared<const ClipSource>(std::move(sound), std::move(downmix));
        const Sound& facts = source->sound();
        auto input =
            std::make_shared<Input>(Input{{}, {}, facts.loop, facts.portable, source->is_16_bit(), facts.warnings});

        std::shared_ptr<const ClipSource> track = source;
        if (!facts.frames) {
            ClipReader reader(*source);
            track = spool_source(spool, facts.name, source->pcm_format(), facts.rate,
                                 [&](StereoBlock to) { return reader.read_floats(to); });
            add_warnings(input->warnings, reader.warnings());
        }
        const Frames frames = track->sound().frames.value_or(0);
        check_length(facts.name, frames, facts.rate);
        input->clip =
            spend(budget, frames * track->pcm_format().frame_bytes()) ? hold_source(arena, *track) : stream(track);
        if (input->clip->streamed()) streamed.push_back(track);
        if (frames == 0) input->warnings.push_back(about(facts.name, "holds no samples"));
        add_warnings(input->warnings, source->repair_warnings());
        settle_loop(*input, facts.name);
        return input;
    }

    Budget left;
    std::int64_t processed_left = kMostProcessedBytes;
    SampleArena arena;
    std::shared_ptr<Streaming> streaming;
    std::shared_ptr<ScratchFile> spool = std::make_shared<ScratchFile>();
    std::map<std::pair<std::string, ChannelPick>, std::shared_ptr<const Input>> inputs;
    std::map<const mixer::Clip*, std::vector<Processed>> processed;
    std::vector<std::weak_ptr<const ClipSource>> streamed;
};

ClipLibrary::ClipLibrary(const Budget& budget) : state_(std::make_unique<State>(budget)) {}
ClipLibrary::~ClipLibrary() = default;

std::shared_ptr<const Input> ClipLibrary::open(const Path& path, const ChannelPick& pick) {
    std::shared_ptr<const Input>& known = state_->inputs[{text_of(path), pick}];
    if (known) return known;
    const Bytes bytes = Bytes::of_file(path);
    std::int64_t nothing = 0;
    const std::shared_ptr<Input> input = state_->load(open_sound_file(path, bytes, state_->spool), pick,
                                                      bytes.size < kLargeFileBytes ? state_->left.held : nothing);
    input->path = path;
    return known = input;
}

std::shared_ptr<const Input> ClipLibrary::decode(std::span<const std::byte> bytes, const std::string& name) {
    std::optional<Sound> sound = open_sound(Bytes::copy_of(bytes, name));
    if (!sound) throw_unreadable(name, "it is not WAV, AIFF, FLAC, Ogg or MP3");
    std::int64_t unlimited = kNever;
    return state_->load(std::move(*sound), {}, unlimited);
}

std::shared_ptr<const Input> ClipLibrary::adopt(std::span<const float> samples, int channels, SampleRate rate) {
    const std::string name = "samples in memory";
    check_format(name, rate.hz, channels);
    if (channels > 2) throw InputError(about(name, "must have one or two channels"));
    if (samples.size() % channels != 0) throw InputError(about(name, "must be a whole number of frames"));
    Sound sound = Sound::of_pcm({Bytes::copy_of(std::as_bytes(samples), name), {Encoding::f32, channels}}, rate);
    sound.is_16_bit = std::all_of(samples.begin(), samples.end(), [](double x) {
        return x >= -1 && x < 1 && static_cast<double>(math::floor(x * 32768)) == x * 32768;
    });
    std::int64_t unlimited = kNever;
    return state_->load(std::move(sound), {}, unlimited);
}

ClipPointer ClipLibrary::with_effects(const ClipPointer& clip, const effects::EffectList& list, bool keep_tail) {
    if (list.empty()) return clip;
    std::vector<State::Processed>& versions = state_->processed[clip.get()];
    for (const State::Processed& version : versions) {
        if (version.keep_tail == keep_tail && version.list == list) return version.wet;
    }

    mixer::ClipFormat format = clip->format();
    if (keep_tail) format.frames += std::min(effects::tail(list, format.rate), kMostProcessedBytes);
    if (effects::widens(list)) format.channels = 2;
    const PcmFormat pcm{Encoding::f32, format.channels};
    const std::int64_t bytes = format.frames * pcm.frame_bytes();
    if (!spend(state_->processed_left, bytes)) {
        throw InputError(
            fmt::format("these effects make a clip of {} MiB, and all clips with effects together are limited "
                        "to {} MiB; put the effects on a bus",
                        bytes >> 20, kMostProcessedBytes >> 20));
    }
    EffectsProducer producer(*clip, list, format.frames);
    const auto produce = [&](StereoBlock to) { return producer.read(to); };
    ClipPointer wet =
        spend(state_->left.processed, bytes)
            ? hold_produced(state_->arena, format, produce)
            : state_->stream(spool_source(state_->spool, "a clip with effects", pcm, format.rate, produce));
    versions.push_back({clip, list, keep_tail, wet});
    return wet;
}

SpooledStream ClipLibrary::spool_stream(const Path& path, const StreamFormat& format, SampleRate mixer_rate,
                                        Frames most) {
    check_format(text_of(path), format.rate.hz, format.channels);
    RawStream raw(path, format.pcm());
    dsp::StreamConditioner conditioner(format.conditioning(mixer_rate));
    const auto produce = [&](StereoBlock to) {
        to.frames = std::clamp<Frames>(most, 0, to.frames);
        most -= to.frames;
        return conditioner.process(to, [&](StereoBlock wanted) { return raw.pull(wanted); });
    };
    const PcmFormat pcm{Encoding::f32, std::min(format.channels, 2)};
    const ClipPointer clip = state_->stream(spool_source(state_->spool, raw.name(), pcm, mixer_rate, produce));
    return {clip, {conditioner.consumed(), conditioner.starved()}, raw.warnings()};
}

std::vector<std::string> ClipLibrary::late_warnings() const {
    std::vector<std::string> warnings;
    for (const auto& kept : state_->streamed) {
        if (const auto track = kept.lock()) add_warnings(warnings, track->repair_warnings());
    }
    return warnings;
}

PcmFormat StreamFormat::pcm() const {
    using Pcm = kernels::Encoding;
    return {encoding == Encoding::s16 ? Pcm::s16 : encoding == Encoding::s24 ? Pcm::s24 : Pcm::f32, channels};
}

dsp::StreamConditioner::Settings StreamFormat::conditioning(SampleRate mixer_rate) const {
    using Interpolation = dsp::StreamConditioner::Interpolation;
    const Interpolation interpolation = resampler == mixer::Resampler::sinc    ? Interpolation::sinc
                                        : resampler == mixer::Resampler::cubic ? Interpolation::cubic
                                                                               : Interpolation::linear;
    return {rate, mixer_rate, channels > 1, interpolation, fades};
}

std::string samples_digest(const mixer::Clip& clip) {
    const PcmEncoder encoder({Encoding::f32, clip.format().channels});
    StereoBuffer samples(kProducedFrames);
    std::vector<std::byte> bytes(encoder.format().bytes(kProducedFrames));
    ClipProducer producer(clip);
    Sha256 hash;
    for (Frame at = 0; at < clip.format().frames; at += kProducedFrames) {
        StereoBlock block = samples.first(producer.read(samples.block()));
        if (clip.format().channels == 1) block.right = block.left;
        hash.update(encoder.encode(block, at, bytes));
    }
    return hash.hex();
}

}  // namespace mixdown::audio
