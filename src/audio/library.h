// Turns the names of files into clips, each decoded or opened once.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "effects/settings.h"
#include "mixer/clip.h"
#include "mixer/patch.h"

namespace mixdown::audio {

/// `use_channels`: one or two of the file's channels, counted from 0. Empty to fold down by the layout.
using ChannelPick = std::vector<int>;

struct Input {
    std::filesystem::path path;  ///< As it was given; empty for one made from memory.
    std::shared_ptr<const mixer::Clip> clip;
    std::optional<FrameRange> loop;  ///< The file's own loop points, within the clip.
    bool portable = true;            ///< Whether it decodes to the same bits on every platform.
    bool is_16_bit = false;          ///< Whether every sample is a whole number of 1/32768ths.
    std::vector<std::string> warnings;
};

struct StreamFormat {
    enum class Encoding : std::uint8_t { s16, s24, f32 };
    Encoding encoding = Encoding::s16;
    int channels = 2;
    SampleRate rate;
    mixer::Resampler resampler = mixer::Resampler::linear;
    bool fades = true;  ///< The `fade` underrun policy, rather than `zero`.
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

/// One thread at a time may call it. Its clips may outlive it. Every failure is an InputError that names the file.
class Library {
public:
    Library();
    ~Library();

    /// The same path and pick give the same Input. Its clip's length is the true one.
    std::shared_ptr<const Input> open(const std::filesystem::path& path, const ChannelPick& pick = {});
    /// The bytes of a file in any format that open() reads by itself. `name` is for messages.
    std::shared_ptr<const Input> decode(std::span<const std::byte> bytes, const std::string& name);
    /// Interleaved samples of one or two channels.
    std::shared_ptr<const Input> adopt(std::span<const float> samples, int channels, SampleRate rate);

    /// The whole clip through `list`, at the clip's own rate, once for each distinct request.
    std::shared_ptr<const mixer::Clip> with_effects(const std::shared_ptr<const mixer::Clip>& clip,
                                                    const effects::List& list, bool keep_tail);

    /// Reads raw PCM to its end from a file, a FIFO or, for "-", standard input.
    SpooledStream spool_stream(const std::filesystem::path& path, const StreamFormat& format, SampleRate mixer_rate);

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// The SHA-256, in hex, of the clip's decoded samples, as interleaved little-endian floats.
std::string samples_digest(const mixer::Clip& clip);

}  // namespace mixdown::audio
