// A sound file whose header has been read, whatever its format.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "audio/bytes/bytes.h"
#include "audio/codecs/pcm.h"
#include "base/layout.h"

namespace mixdown::audio {

/// One for each channel, or none if the layout is unknown.
using Speakers = std::vector<Speaker>;

/// One plane of floats for each channel.
using Planes = std::span<float* const>;

/// Reads a sound in order. It throws InputError for damage that would put later samples in the wrong place.
class Decoder {
public:
    virtual ~Decoder() = default;

    /// Gives between 1 and `most` frames, or 0 at the end.
    virtual Frames read(Planes planes, Frames most) = 0;
    /// Exact. Only for a sound whose length is known.
    virtual void seek(Frame /*frame*/) {}

    /// Complete once read() has given 0.
    [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

protected:
    void warn(std::string warning) { warnings_.push_back(std::move(warning)); }
    /// Passes on those of a decoder that this one reads.
    void take_warnings(const Decoder& inner) {
        warnings_.insert(warnings_.end(), inner.warnings_.begin(), inner.warnings_.end());
    }

private:
    std::vector<std::string> warnings_;
};

/// For a codec that gives interleaved samples a block at a time.
class BlockDecoder : public Decoder {
public:
    Frames read(Planes planes, Frames most) final;

protected:
    explicit BlockDecoder(PcmFormat format) : format_(format) {}

    [[nodiscard]] const PcmFormat& format() const { return format_; }
    /// Whole frames, which stay valid until the next call; none at the end. `wanted` is only a hint.
    virtual std::span<const std::byte> next_block(Frames wanted) = 0;
    void drop_block() { block_ = {}; }

private:
    PcmFormat format_;
    std::span<const std::byte> block_;
};

/// Uncompressed samples.
struct PcmRegion {
    Bytes bytes;
    PcmFormat format;
};

struct Sound {
    std::string name;
    SampleRate rate;
    int channels = 0;
    Speakers speakers;
    /// Set only where the length has been checked against the data, and seeks are exact.
    std::optional<Frames> frames;
    std::optional<FrameRange> loop;  ///< As the file gives it: it may reach past the end.
    Frame time_reference = 0;        ///< A Broadcast WAV's place after midnight.
    bool portable = true;
    bool is_16_bit = false;
    std::vector<std::string> warnings;
    int tracks = 1;  ///< How many sound tracks its file has.
    std::optional<PcmRegion> pcm;
    /// Any thread may call it, for as many decoders as it needs.
    std::function<std::unique_ptr<Decoder>()> decoder;

    static Sound of_pcm(const PcmRegion& region, SampleRate rate);
};

/// Throws InputError unless the rate and the number of channels are ones that we handle.
void check_format(const std::string& name, std::int64_t hz, std::int64_t channels);

/// The warning for a file that holds less than its header says.
std::string ends_early(const std::string& name, Frames found, std::optional<Frames> announced = {});
bool says_ends_early(std::string_view warning);
[[noreturn]] void throw_damaged(const std::string& name, std::string_view where);
/// Such as "48000 Hz with 2 channels".
std::string format_in_words(std::int64_t hz, std::int64_t channels);
[[noreturn]] void throw_changes_format(const std::string& name, std::string_view from, std::string_view to);

}  // namespace mixdown::audio
