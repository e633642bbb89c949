// libsndfile reads the headers. Plain samples in AIFF files are then read directly; it decodes the rest.
#include <fmt/core.h>
#include <sndfile.h>

#include <mutex>

#include "audio/codecs/core_audio_layout.h"
#include "audio/codecs/formats.h"
#include "base/owned.h"

namespace mixdown::audio {
namespace {

class Sndfile {
public:
    explicit Sndfile(const Bytes& bytes) : cursor_(bytes) {
        SF_VIRTUAL_IO io{
            [](void* self) -> sf_count_t { return cursor_of(self).bytes().size; },
            [](sf_count_t to, int whence, void* self) -> sf_count_t { return cursor_of(self).seek(to, whence); },
            [](void* to, sf_count_t count, void* self) {
                return static_cast<sf_count_t>(cursor_of(self).read(to, count));
            },
            nullptr, [](void* self) -> sf_count_t { return cursor_of(self).position(); }};
        static std::mutex opening;  // It keeps the last error in a global.
        const std::lock_guard lock(opening);
        file_.reset(sf_open_virtual(&io, SFM_READ, &info_, &cursor_));
        cursor_.check();
    }
    Sndfile(const Sndfile&) = delete;
    Sndfile& operator=(const Sndfile&) = delete;

    explicit operator bool() const { return file_ != nullptr; }
    [[nodiscard]] const SF_INFO& info() const { return info_; }
    [[nodiscard]] int container() const { return info_.format & SF_FORMAT_TYPEMASK; }
    [[nodiscard]] int codec() const { return info_.format & SF_FORMAT_SUBMASK; }

    template <typename T>
    bool ask(int question, std::span<T> answer) const {
        return sf_command(file_.get(), question, answer.data(), static_cast<int>(answer.size_bytes())) == SF_TRUE;
    }

    std::span<float> read(std::span<float> samples) {
        const sf_count_t frames = sf_readf_float(file_.get(), samples.data(), std::ssize(samples) / info_.channels);
        cursor_.check();
        if (sf_error(file_.get()) != SF_ERR_NO_ERROR) {
            throw_damaged(cursor_.bytes().name, fmt::format("(libsndfile: {})", sf_strerror(file_.get())));
        }
        return samples.first(frames * info_.channels);
    }

    /// Its log is the only place where it tells that it had to cut a size down to fit the file.
    [[nodiscard]] bool logged_truncation() const {
        std::string log(4096, '\0');
        ask(SFC_GET_LOG_INFO, std::span(log));
        return log.find("(should be") != std::string::npos || log.find("runcated") != std::string::npos;
    }

private:
    static ByteCursor& cursor_of(void* self) { return *static_cast<ByteCursor*>(self); }

    ByteCursor cursor_;
    SF_INFO info_{};
    Owned<SNDFILE, sf_close> file_;
};

class SndfileDecoder final : public BlockDecoder {
public:
    SndfileDecoder(const Bytes& bytes, int channels, bool truncated)
        : BlockDecoder({Encoding::f32, channels}), name_(bytes.name), file_(bytes), truncated_(truncated) {
        if (!file_ || file_.info().channels != channels) throw_damaged(name_, "in its header");
    }

private:
    std::span<const std::byte> next_block(Frames /*wanted*/) override {
        const std::span<float> block = file_.read(samples_);
        decoded_ += std::ssize(block) / format().channels;
        if (block.empty() && warnings().empty() && (truncated_ || decoded_ < file_.info().frames)) {
            warn(ends_early(name_, decoded_));
        }
        return std::as_bytes(block);
    }

    std::string name_;
    Sndfile file_;
    bool truncated_;
    Frames decoded_ = 0;
    std::vector<float> samples_ = std::vector<float>(8 * kMaxFileChannels);
};

std::optional<Encoding> plain_encoding(int codec) {
    switch (codec) {
        case SF_FORMAT_PCM_U8: return Encoding::u8;
        case SF_FORMAT_PCM_S8: return Encoding::s8;
        case SF_FORMAT_PCM_16: return Encoding::s16;
        case SF_FORMAT_PCM_24: return Encoding::s24;
        case SF_FORMAT_PCM_32: return Encoding::s32;
        case SF_FORMAT_FLOAT: return Encoding::f32;
        case SF_FORMAT_DOUBLE: return Encoding::f64;
        default: return std::nullopt;
    }
}

/// Codecs that decode to 16 bits with integer arithmetic alone.
bool is_integer_codec(int codec) {
    return codec == SF_FORMAT_ULAW || codec == SF_FORMAT_ALAW || codec == SF_FORMAT_IMA_ADPCM ||
           codec == SF_FORMAT_MS_ADPCM;
}

std::optional<Speaker> speaker_at(int position) {
    switch (position) {
        case SF_CHANNEL_MAP_LEFT:
        case SF_CHANNEL_MAP_FRONT_LEFT: return Speaker::left;
        case SF_CHANNEL_MAP_RIGHT:
        case SF_CHANNEL_MAP_FRONT_RIGHT: return Speaker::right;
        case SF_CHANNEL_MAP_CENTER:
        case SF_CHANNEL_MAP_FRONT_CENTER: return Speaker::centre;
        case SF_CHANNEL_MAP_LFE: return Speaker::lfe;
        case SF_CHANNEL_MAP_REAR_LEFT: return Speaker::back_left;
        case SF_CHANNEL_MAP_REAR_RIGHT: return Speaker::back_right;
        case SF_CHANNEL_MAP_FRONT_LEFT_OF_CENTER: return Speaker::left_of_centre;
        case SF_CHANNEL_MAP_FRONT_RIGHT_OF_CENTER: return Speaker::right_of_centre;
        case SF_CHANNEL_MAP_REAR_CENTER: return Speaker::back_centre;
        case SF_CHANNEL_MAP_SIDE_LEFT: return Speaker::side_left;
        case SF_CHANNEL_MAP_SIDE_RIGHT: return Speaker::side_right;
        case SF_CHANNEL_MAP_TOP_CENTER: return Speaker::top_centre;
        case SF_CHANNEL_MAP_TOP_FRONT_LEFT: return Speaker::top_front_left;
        case SF_CHANNEL_MAP_TOP_FRONT_CENTER: return Speaker::top_front_centre;
        case SF_CHANNEL_MAP_TOP_FRONT_RIGHT: return Speaker::top_front_right;
        case SF_CHANNEL_MAP_TOP_REAR_LEFT: return Speaker::top_back_left;
        case SF_CHANNEL_MAP_TOP_REAR_CENTER: return Speaker::top_back_centre;
        case SF_CHANNEL_MAP_TOP_REAR_RIGHT: return Speaker::top_back_right;
        default: return std::nullopt;
    }
}

Speakers speakers_of(const Sndfile& file) {
    std::vector<int> positions(file.info().channels);
    if (!file.ask(SFC_GET_CHANNEL_MAP_INFO, std::span(positions))) return {};
    Speakers speakers;
    for (const int position : positions) {
        const std::optional<Speaker> speaker = speaker_at(position);
        if (!speaker) return {};
        speakers.push_back(*speaker);
    }
    return speakers;
}

std::optional<FrameRange> loop_of(const Sndfile& file) {
    SF_INSTRUMENT instrument{};
    if (!file.ask(SFC_GET_INSTRUMENT, std::span(&instrument, 1)) || instrument.loop_count < 1) return std::nullopt;
    return FrameRange{instrument.loops[0].start, instrument.loops[0].end};
}

}  // namespace

std::optional<Sound> open_with_sndfile(const Bytes& bytes, const std::optional<ChunkedFile>& chunks) {
    const Sndfile file(bytes);
    // It can cut MPEG audio short without a word.
    if (!file || file.container() == SF_FORMAT_MPEG || file.codec() == SF_FORMAT_MPEG_LAYER_III) return std::nullopt;
    const int channels = file.info().channels;
    check_format(bytes.name, file.info().samplerate, channels);
    const SampleRate rate{file.info().samplerate};
    const std::optional<Encoding> encoding = plain_encoding(file.codec());

    Sound sound{.name = bytes.name, .rate = rate, .channels = channels};
    if (chunks && encoding && file.container() == SF_FORMAT_AIFF) {
        const bool swapped = file.ask(SFC_RAW_DATA_NEEDS_ENDSWAP, std::span<char>());
        sound = chunks->sound({*encoding, channels, swapped}, rate);
    } else {
        const bool truncated = chunks ? chunks->truncated() : file.logged_truncation() || caf_is_truncated(bytes);
        sound.portable = encoding || is_integer_codec(file.codec());
        sound.is_16_bit = encoding ? kernels::bytes_of(*encoding) <= 2 : is_integer_codec(file.codec());
        sound.decoder = [=] { return std::make_unique<SndfileDecoder>(bytes, channels, truncated); };
    }
    // libsndfile knows few of Core Audio's layouts, and reads past the end of its own copy of some.
    if (file.container() == SF_FORMAT_AIFF || file.container() == SF_FORMAT_CAF) {
        sound.speakers = core_audio_speakers(chunks ? chunks->layout_chunk() : caf_chunk(bytes, "chan"), channels);
    } else {
        sound.speakers = speakers_of(file);
    }
    sound.loop = loop_of(file);
    return sound;
}

}  // namespace mixdown::audio
