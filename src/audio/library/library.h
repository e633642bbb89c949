// Turns the names of files into clips, each decoded or opened once.
#pragma once

#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "audio/analysis/analysis.h"
#include "audio/codecs/pcm.h"
#include "audio/prepare/prepared_pool.h"
#include "base/paths.h"
#include "dsp/stream_conditioner.h"
#include "mixer/clip.h"
#include "mixer/patch.h"
#include "platform/file.h"

namespace mixdown::audio {

/// `use_channels`: one or two of the file's channels, counted from 0. Empty to fold down by the layout.
using ChannelPick = std::vector<int>;

/// What is taken from a file.
struct Selection {
    ChannelPick channels;
    std::optional<int> track;  ///< Which of its sound tracks, counted from 0.
    Layout layout;             ///< Of the mix that it will play in.
    bool flips_right = false;  ///< For a stereo sound that is taken whole.

    auto operator<=>(const Selection&) const = default;
};

struct SoundInMemory;

struct Input {
    Path path;  ///< As it was given; empty for one made from memory.
    ClipPairs pairs;
    std::shared_ptr<const Analysis> analysis;
    std::optional<FrameRange> loop;  ///< The file's own loop points, within the clip.
    bool portable = true;            ///< Whether it decodes to the same bits on every platform.
    bool is_16_bit = false;          ///< Whether every sample is a whole number of 1/32768ths.
    std::vector<std::string> warnings;
    std::optional<platform::FileStatus> status;  ///< The file's, when it was opened.
    int file_channels = 0;                       ///< Before any pick or fold-down.
    std::optional<int> lost_channel;             ///< One that is not silent, and that has no speaker to play on.
    std::optional<std::string> truncation;  ///< The message for a file that ends early. It is not among the warnings.
    std::shared_ptr<SoundInMemory> in_memory;  ///< For select().

    /// All of a mono or stereo sound.
    [[nodiscard]] const std::shared_ptr<const mixer::Clip>& clip() const { return pairs.front(); }
};

struct StreamFormat {
    enum class Encoding : std::uint8_t { s16, s24, f32 };
    Encoding encoding = Encoding::s16;
    int channels = 2;
    SampleRate rate;
    mixer::Resampler resampler = mixer::Resampler::linear;
    bool fades = true;  ///< The `fade` underrun policy, rather than `zero`.

    /// For decode_pcm().
    [[nodiscard]] PcmFormat pcm() const;
    [[nodiscard]] dsp::StreamConditioner::Settings conditioning(SampleRate mixer_rate) const;
};

struct StreamCounters {
    Frames consumed = 0;  ///< In the stream's own frames.
    Frames starved = 0;
};

struct SpooledStream {
    std::shared_ptr<const mixer::Clip> clip;  ///< At the mixer's rate, fades included.
    StreamCounters counters;
    std::vector<std::string> warnings;
};

/// Any thread may call it. Its clips may outlive it. Every failure is an InputError that names the file,
/// but for a temporary file that cannot be written, which is an OutputError.
class ClipLibrary {
public:
    /// Bytes of decoded samples. They change how much memory and time a job takes, and never a bit of it.
    struct Budget {
        std::int64_t held = std::int64_t{48} << 20;      ///< For small files. Once it is spent they stream too.
        std::int64_t prepared = std::int64_t{32} << 20;  ///< For prepared clips. The rest go to a temporary file.
        std::int64_t idle = std::int64_t{12} << 20;      ///< For those, anywhere, that nothing is about to play.
        std::int64_t cache = std::int64_t{24} << 20;     ///< For all streamed clips. Pinned chunks may exceed it.
    };

    ClipLibrary() : ClipLibrary(Budget{}) {}
    explicit ClipLibrary(const Budget& budget);
    ~ClipLibrary();

    /// The same path and selection give the same Input. Its clip's length is the true one. Different files are
    /// decoded on different threads at once.
    std::shared_ptr<const Input> open(const Path& path, const Selection& selection = {});
    std::shared_ptr<const Input> open(const Path& path, const ChannelPick& pick) {
        return open(path, Selection{.channels = pick});
    }
    /// Another selection of the same file, or of the same sound in memory.
    std::shared_ptr<const Input> select(const std::shared_ptr<const Input>& input, const Selection& selection);
    /// Opens files on up to `threads` threads, so that open() finds them ready. A failure is left for open() to tell.
    /// Those that `needs_speech` picks by their index are analysed too.
    void preload(std::span<const Path> paths, int threads, const Selection& selection = {},
                 const std::vector<bool>& needs_speech = {});
    /// The bytes of a file in any format that open() reads by itself. `name` is for messages.
    std::shared_ptr<const Input> decode(std::span<const std::byte> bytes, const std::string& name);
    /// Interleaved samples of one or two channels.
    std::shared_ptr<const Input> adopt(std::span<const float> samples, int channels, SampleRate rate,
                                       const std::string& name = "samples in memory");

    /// How many files and selections have been asked for. The library keeps them all.
    [[nodiscard]] std::size_t file_count() const;
    /// The samples_digest() of an input's clip, which is read only the first time.
    std::string digest(const Input& input);

    /// False once the input's file has been changed or replaced. open() then reads it again.
    [[nodiscard]] static bool is_current(const Input& input);

    [[nodiscard]] PreparedPool& prepared() const;

    /// Reads raw PCM to its end from a file, a FIFO or, for "-", standard input. It stops after `most` frames at the
    /// mixer's rate, so that a scene with a duration can take an endless producer.
    SpooledStream spool_stream(const Path& path, const StreamFormat& format, SampleRate mixer_rate,
                               Frames most = kNever);

    /// What has come to light since, in the parts of streamed files that were read; in the order of opening.
    [[nodiscard]] std::vector<std::string> late_warnings() const;
    /// The same for just these inputs, in their order.
    [[nodiscard]] static std::vector<std::string> late_warnings(std::span<const std::shared_ptr<const Input>> inputs);

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// The SHA-256, in hex, of the clip's decoded samples, as interleaved little-endian floats.
std::string samples_digest(const mixer::Clip& clip);

}  // namespace mixdown::audio
