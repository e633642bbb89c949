#include "audio/clips/library.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <unordered_map>

#include "audio/clips/clip_store.h"
#include "audio/clips/raw_stream.h"
#include "audio/clips/streamed_clip.h"
#include "audio/codecs/formats.h"
#include "audio/codecs/sha256.h"
#include "audio/ffmpeg/decode.h"
#include "base/errors.h"

namespace mixdown::audio {
namespace {

using ClipPointer = std::shared_ptr<const mixer::Clip>;

/// Files of this size or more stream.
constexpr std::int64_t kLargeFileBytes = std::int64_t{512} << 10;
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

}  // namespace

struct ClipLibrary::State {
    explicit State(const Budget& budget)
        : held_left(budget.held),
          cache(std::make_shared<ChunkCache>(budget.cache)),
          pool(std::make_shared<PreparedPool>(budget.prepared, budget.idle)) {}

    [[nodiscard]] ClipPointer stream(std::shared_ptr<const ClipSource> source) const {
        return std::make_shared<const StreamedClip>(std::move(source), cache, readers);
    }

    /// Keeps the list of prepared clips in proportion to those that are alive.
    void forget_dead_clips() {
        if (prepared.size() < next_sweep) return;
        std::erase_if(prepared, [](const auto& entry) { return entry.second.expired(); });
        next_sweep = 2 * prepared.size() + 64;
    }

    /// The clip is held if its samples fit in `budget`.
    std::shared_ptr<Input> load(Sound sound, const ChannelPick& pick, std::int64_t& budget) {
        Downmix downmix = Downmix::plan(sound, pick);
        const auto source = std::make_shared<const ClipSource>(std::move(sound), std::move(downmix));
        const Sound& facts = source->sound();
        auto input =
            std::make_shared<Input>(Input{{}, {}, facts.loop, facts.portable, source->is_16_bit(), facts.warnings});

        std::shared_ptr<const ClipSource> played = source;
        if (!facts.frames) {
            ClipReader reader(*source);
            played = spool_source(spool, facts.name, source->pcm_format(), facts.rate,
                                  [&](StereoBlock to) { return reader.read_floats(to); });
            add_warnings(input->warnings, reader.warnings());
        }
        const Frames frames = played->sound().frames.value_or(0);
        check_length(facts.name, frames, facts.rate);
        input->clip =
            spend(budget, frames * played->pcm_format().frame_bytes()) ? hold_source(arena, *played) : stream(played);
        if (input->clip->streamed()) streamed.push_back(played);
        if (frames == 0) input->warnings.push_back(about(facts.name, "holds no samples"));
        add_warnings(input->warnings, source->repair_warnings());
        settle_loop(*input, facts.name);
        return input;
    }

    std::mutex mutex;
    std::int64_t held_left;
    SampleArena arena;
    std::shared_ptr<ChunkCache> cache;
    std::shared_ptr<ReaderPool> readers = std::make_shared<ReaderPool>();
    std::shared_ptr<PreparedPool> pool;
    std::shared_ptr<ScratchFile> spool = std::make_shared<ScratchFile>();
    std::map<std::pair<std::string, ChannelPick>, std::shared_ptr<const Input>> inputs;
    std::unordered_multimap<std::size_t, std::weak_ptr<const PreparedClip>> prepared;  ///< By a hash.
    std::size_t next_sweep = 0;
    std::vector<std::weak_ptr<const ClipSource>> streamed;
};

ClipLibrary::ClipLibrary(const Budget& budget) : state_(std::make_unique<State>(budget)) {}
ClipLibrary::~ClipLibrary() { state_->pool->close(); }

bool ClipLibrary::is_current(const Input& input) {
    return input.path.empty() || platform::status_of(input.path) == input.status;
}

std::shared_ptr<const Input> ClipLibrary::open(const Path& path, const ChannelPick& pick) {
    const std::lock_guard lock(state_->mutex);
    std::shared_ptr<const Input>& known = state_->inputs[{text_of(path), pick}];
    if (known && is_current(*known)) return known;
    const std::optional<platform::FileStatus> status = platform::status_of(path);
    const Bytes bytes = Bytes::of_file(path);
    std::int64_t nothing = 0;
    const std::shared_ptr<Input> input = state_->load(open_sound_file(path, bytes, state_->spool), pick,
                                                      bytes.size < kLargeFileBytes ? state_->held_left : nothing);
    input->path = path;
    input->status = status;
    return known = input;
}

std::shared_ptr<const Input> ClipLibrary::decode(std::span<const std::byte> bytes, const std::string& name) {
    std::optional<Sound> sound = open_sound(Bytes::copy_of(bytes, name));
    if (!sound) throw_unreadable(name, "it is not WAV, AIFF, FLAC, Ogg or MP3");
    std::int64_t unlimited = kNever;
    const std::lock_guard lock(state_->mutex);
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
    const std::lock_guard lock(state_->mutex);
    return state_->load(std::move(sound), {}, unlimited);
}

std::shared_ptr<const PreparedClip> ClipLibrary::prepare(const ClipPointer& dry, Recipe recipe, std::string_view hint) {
    const std::size_t hash = std::hash<std::string>()(
        fmt::format("{} {} {} {}", fmt::ptr(dry.get()), recipe.excerpt.first, recipe.excerpt.frames, hint));
    const std::lock_guard lock(state_->mutex);
    for (auto [entry, end] = state_->prepared.equal_range(hash); entry != end; ++entry) {
        auto known = entry->second.lock();
        if (known && &known->dry() == dry.get() && known->recipe() == recipe) return known;
    }
    state_->forget_dead_clips();
    auto clip = std::make_shared<const PreparedClip>(dry, std::move(recipe), state_->cache, state_->pool);
    state_->prepared.emplace(hash, clip);
    return clip;
}

SpooledStream ClipLibrary::spool_stream(const Path& path, const StreamFormat& format, SampleRate mixer_rate,
                                        Frames most) {
    check_format(text_of(path), format.rate.hz, format.channels);
    const std::lock_guard lock(state_->mutex);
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
    const std::lock_guard lock(state_->mutex);
    std::vector<std::string> warnings;
    for (const auto& kept : state_->streamed) {
        if (const auto played = kept.lock()) add_warnings(warnings, played->repair_warnings());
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
