#include "audio/library/library.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "audio/bytes/sha256.h"
#include "audio/clips/clip_store.h"
#include "audio/clips/raw_stream.h"
#include "audio/clips/shared_decoding.h"
#include "audio/clips/streamed_clip.h"
#include "audio/codecs/formats.h"
#include "audio/ffmpeg/decode.h"
#include "audio/library/spool_pool.h"
#include "audio/prepare/channel_check.h"
#include "base/errors.h"
#include "platform/parallel.h"

namespace mixdown::audio {
namespace {

using ClipPointer = std::shared_ptr<const mixer::Clip>;

/// A longer file is analysed on all threads by itself.
constexpr Seconds kShortFile{600};
/// Files of this size or more stream.
constexpr std::int64_t kLargeFileBytes = std::int64_t{512} << 10;

/// The clips of one file may each come upon the same fault.
void add_warnings(std::vector<std::string>& warnings, const std::vector<std::string>& more) {
    for (const std::string& warning : more) {
        if (std::find(warnings.begin(), warnings.end(), warning) == warnings.end()) warnings.push_back(warning);
    }
}

void add_late_warnings(std::vector<std::string>& warnings, const ClipPointer& clip) {
    if (const auto* streamed = dynamic_cast<const StreamedClip*>(clip.get())) {
        add_warnings(warnings, streamed->source().repair_warnings());
    }
}

/// A loop that overshoots the end is taken to mean the end.
void settle_loop(Input& input, const std::string& name) {
    if (!input.loop) return;
    input.loop = input.loop->within({0, input.clip()->format().frames});
    if (!input.loop->empty()) return;
    input.loop.reset();
    input.warnings.push_back(about(name, "has loop points that enclose none of its frames; they are ignored"));
}

class ClipDecoder final : public Decoder {
public:
    explicit ClipDecoder(ClipPointer clip) : clip_(std::move(clip)) {}

    Frames read(Planes planes, Frames most) override {
        const FrameRange frames{position_, std::min(position_ + most, clip_->format().frames)};
        mixer::read(*clip_, frames, planes.front(), planes.back());
        position_ = frames.end;
        return frames.size();
    }
    void seek(Frame frame) override { position_ = frame; }

private:
    ClipPointer clip_;
    Frame position_ = 0;
};

/// For a clip that is held.
Sound sound_of(const ClipPointer& clip, const std::string& name) {
    const auto [rate, channels, frames] = clip->format();
    return {.name = name, .rate = rate, .channels = channels, .frames = frames, .decoder = [clip] {
                return std::make_unique<ClipDecoder>(clip);
            }};
}

}  // namespace

/// What select() takes other selections from.
struct SoundInMemory {
    explicit SoundInMemory(Sound whole) : sound(std::move(whole)) {}

    Sound sound;
    std::mutex mutex;
    std::map<Selection, std::shared_ptr<const Input>> selections;
};

struct ClipLibrary::State {
    /// Where a file's samples are kept.
    enum class Residence : std::uint8_t { streamed, held_within_budget, held };

    /// A file and a selection that have been asked for.
    struct OpenedFile {
        std::mutex mutex;  ///< Held while it is decoded.
        std::shared_ptr<const Input> input;
        std::weak_ptr<const Input> listed;  ///< The one that late_warnings() knows of. Under the library's lock.
    };

    explicit State(const Budget& budget)
        : held_left(budget.held),
          cache(std::make_shared<ChunkCache>(budget.cache)),
          pool(std::make_shared<PreparedPool>(cache, budget.prepared, budget.idle)) {}

    [[nodiscard]] ClipPointer stream(std::shared_ptr<const ClipSource> source) const {
        return std::make_shared<const StreamedClip>(std::move(source), cache, readers);
    }

    bool should_hold(Residence residence, std::int64_t bytes) {
        if (residence != Residence::held_within_budget) return residence == Residence::held;
        const std::lock_guard lock(mutex);
        if (bytes > held_left) return false;
        held_left -= bytes;
        return true;
    }

    /// Adds what it finds out to `input`.
    ClipPointer make_clip(const Sound& sound, Downmix downmix, Residence residence, Input& input) {
        const auto source = std::make_shared<const ClipSource>(sound, std::move(downmix));
        std::shared_ptr<const ClipSource> played = source;
        if (!sound.frames) {
            ClipReader reader(*source);
            played = spool_source(spools.borrow().file(), sound.name, source->pcm_format(), sound.rate,
                                  [&](StereoBlock to) { return reader.read_floats(to); });
            add_warnings(input.warnings, reader.warnings());
        }
        const Frames frames = played->sound().frames.value_or(0);
        check_length(sound.name, frames, sound.rate);
        const bool held = should_hold(residence, frames * played->pcm_format().frame_bytes());
        ClipPointer clip = held ? hold_source(arena, *played) : stream(played);
        if (frames == 0) add_warnings(input.warnings, {about(sound.name, "holds no samples")});
        add_warnings(input.warnings, source->repair_warnings());
        input.is_16_bit = input.is_16_bit && source->is_16_bit();
        return clip;
    }

    std::shared_ptr<Input> load(Sound sound, const Selection& selection, Residence residence) {
        std::vector<Downmix> pairs = Downmix::plan(sound, selection.channels, selection.layout);
        if (selection.flips_right) pairs = {Downmix{{{{0, 1}}, {{1, -1}}}}};
        auto input = std::make_shared<Input>(Input{.loop = sound.loop,
                                                   .portable = sound.portable,
                                                   .is_16_bit = true,
                                                   .warnings = sound.warnings,
                                                   .file_channels = sound.channels});
        if (selection.channels.empty())
            input->lost_channel = first_sounding_channel(sound, Downmix::unplaced_channels(sound));
        if (pairs.size() > 1) {
            sound = with_shared_decoding(std::move(sound), static_cast<int>(pairs.size()), spools.borrow().file());
            add_warnings(input->warnings, sound.warnings);
        }
        for (const Downmix& pair : pairs) input->pairs.push_back(make_clip(sound, pair, residence, *input));
        if (const auto early = std::ranges::find_if(input->warnings, says_ends_early); early != input->warnings.end())
            input->truncation = *early;
        std::erase_if(input->warnings, says_ends_early);
        settle_loop(*input, sound.name);
        input->analysis = std::make_shared<const Analysis>(input->pairs);
        return input;
    }

    std::shared_ptr<const Input> hold(Sound sound) {
        const std::shared_ptr<Input> input = load(sound, {}, Residence::held);
        // A mono or stereo clip has all of the sound, so the bytes need not be kept.
        input->in_memory = std::make_shared<SoundInMemory>(sound.channels > 2 ? std::move(sound)
                                                                              : sound_of(input->clip(), sound.name));
        return input;
    }

    OpenedFile& entry_for(const Path& path, Selection selection) {
        selection.layout = selection.channels.empty() ? selection.layout.mixed() : Layout::stereo();
        const std::lock_guard lock(mutex);
        return files[{text_of(path), std::move(selection)}];
    }

    std::shared_ptr<const Input> open(OpenedFile& entry, const Path& path, const Selection& selection) {
        const std::lock_guard lock(entry.mutex);
        if (entry.input && is_current(*entry.input)) return entry.input;
        const std::optional<platform::FileStatus> status = platform::status_of(path);
        const Bytes bytes = Bytes::of_file(path);
        Sound sound = open_sound_file(path, bytes, spools.borrow().file(), selection.track);
        const std::shared_ptr<Input> input =
            load(std::move(sound), selection,
                 bytes.size < kLargeFileBytes ? Residence::held_within_budget : Residence::streamed);
        input->path = path;
        input->status = status;
        return entry.input = input;
    }

    std::mutex mutex;  ///< For the budget and the lists. It is never held while a file is read.
    std::int64_t held_left;
    SampleArena arena;
    std::shared_ptr<ChunkCache> cache;
    std::shared_ptr<ReaderPool> readers = std::make_shared<ReaderPool>();
    std::shared_ptr<PreparedPool> pool;
    SpoolPool spools;
    std::map<std::pair<std::string, Selection>, OpenedFile> files;
    std::map<std::weak_ptr<const mixer::Clip>, std::string, std::owner_less<>> digests;
    std::vector<std::weak_ptr<const mixer::Clip>> opened_clips;
};

ClipLibrary::ClipLibrary(const Budget& budget) : state_(std::make_unique<State>(budget)) {}
ClipLibrary::~ClipLibrary() { state_->pool->close(); }

std::size_t ClipLibrary::file_count() const {
    const std::lock_guard lock(state_->mutex);
    return state_->files.size();
}

std::string ClipLibrary::digest(const Input& input) {
    std::unique_lock lock(state_->mutex);
    if (const auto known = state_->digests.find(input.clip()); known != state_->digests.end()) return known->second;
    lock.unlock();
    std::string hex = samples_digest(*input.clip());
    lock.lock();
    return state_->digests[input.clip()] = std::move(hex);
}

bool ClipLibrary::is_current(const Input& input) {
    return input.path.empty() || platform::status_of(input.path) == input.status;
}

std::shared_ptr<const Input> ClipLibrary::open(const Path& path, const Selection& selection) {
    State::OpenedFile& entry = state_->entry_for(path, selection);
    std::shared_ptr<const Input> input = state_->open(entry, path, selection);
    const std::lock_guard lock(state_->mutex);
    if (entry.listed.lock() == input) return input;
    entry.listed = input;
    state_->opened_clips.insert(state_->opened_clips.end(), input->pairs.begin(), input->pairs.end());
    return input;
}

std::shared_ptr<const Input> ClipLibrary::select(const std::shared_ptr<const Input>& input,
                                                 const Selection& selection) {
    if (input->file_channels <= 2 && selection.channels.empty() && !selection.track && !selection.flips_right)
        return input;
    if (!input->in_memory) return open(input->path, selection);
    const std::lock_guard lock(input->in_memory->mutex);
    std::shared_ptr<const Input>& known = input->in_memory->selections[selection];
    if (!known) known = state_->load(input->in_memory->sound, selection, State::Residence::held);
    return known;
}

void ClipLibrary::preload(std::span<const Path> paths, int threads, const Selection& selection,
                          const std::vector<bool>& needs_speech) {
    platform::parallel_for(paths.size(), threads, [&](std::size_t index) {
        try {
            const auto input = state_->open(state_->entry_for(paths[index], selection), paths[index], selection);
            if (index < needs_speech.size() && needs_speech[index] &&
                input->clip()->format().frames < input->clip()->format().rate.frames(kShortFile))
                static_cast<void>(input->analysis->speech());
        } catch (const std::exception&) {
            return;  // open() meets it again, where the fault has a place in the scene.
        }
    });
}

std::shared_ptr<const Input> ClipLibrary::decode(std::span<const std::byte> bytes, const std::string& name) {
    std::optional<Sound> sound = open_sound(Bytes::copy_of(bytes, name));
    if (!sound) throw_unreadable(name, "it is not WAV, AIFF, FLAC, Ogg or MP3");
    return state_->hold(std::move(*sound));
}

std::shared_ptr<const Input> ClipLibrary::adopt(std::span<const float> samples, int channels, SampleRate rate,
                                                const std::string& name) {
    check_format(name, rate.hz, channels);
    if (channels > 2) throw InputError(about(name, "must have one or two channels"));
    if (samples.size() % channels != 0) throw InputError(about(name, "must be a whole number of frames"));
    Sound sound = Sound::of_pcm({Bytes::copy_of(std::as_bytes(samples), name), {Encoding::f32, channels}}, rate);
    sound.is_16_bit = std::all_of(samples.begin(), samples.end(), [](double x) {
        return x >= -1 && x < 1 && static_cast<double>(math::floor(x * 32768)) == x * 32768;
    });

    return state_->hold(std::move(sound));
}

PreparedPool& ClipLibrary::prepared() const { return *state_->pool; }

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
    const ClipPointer clip =
        state_->stream(spool_source(state_->spools.borrow().file(), raw.input().name(), pcm, mixer_rate, produce));
    return {clip, {conditioner.consumed(), conditioner.starved()}, raw.take_warnings()};
}

std::vector<std::string> ClipLibrary::late_warnings() const {
    const std::lock_guard lock(state_->mutex);
    std::vector<std::string> warnings;
    for (const auto& clip : state_->opened_clips) add_late_warnings(warnings, clip.lock());
    return warnings;
}

std::vector<std::string> ClipLibrary::late_warnings(std::span<const std::shared_ptr<const Input>> inputs) {
    std::vector<std::string> warnings;
    for (const auto& input : inputs) {
        for (const ClipPointer& pair : input->pairs) add_late_warnings(warnings, pair);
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
