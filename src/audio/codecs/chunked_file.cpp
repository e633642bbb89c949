#include "audio/codecs/chunked_file.h"

#include <fmt/core.h>

#include <algorithm>

#include "audio/codecs/core_audio_layout.h"
#include "audio/codecs/tags.h"

namespace mixdown::audio {
namespace {

constexpr std::int64_t kAllOnes = 0xffffffff;
/// Some recorders fill up the last sector.
constexpr std::int64_t kMostSlackBytes = 4096;

/// What programs that write to a pipe put for a size: all ones (ffmpeg), 2 GiB or just under (arecord, LAME), and
/// 0x7ffff000 or, in AIFF, 0x7f000000, rounded down to whole frames (SoX).
bool is_placeholder(std::int64_t size) {
    const auto just_below = [&](std::int64_t mark) { return size <= mark && size > mark - 0x2000; };
    return just_below(kAllOnes) || just_below(0x80000000) || just_below(0x7f000008);
}

constexpr std::size_t kWavStartBytes = 16;

/// Eight fixed bytes and four printable ones do not come about in samples by chance.
bool starts_wav(std::string_view text) {
    const auto printable = [](char letter) { return letter >= ' ' && letter <= '~'; };
    return text.size() >= kWavStartBytes && (text.starts_with("RIFF") || text.starts_with("RF64")) &&
           text.substr(8, 4) == "WAVE" && std::all_of(text.begin() + 12, text.begin() + 16, printable);
}

std::optional<std::int64_t> find_wav_start(const Bytes& bytes, std::int64_t at) {
    // A short piece must not cost a long read.
    for (std::size_t count = 1 << 10; at < bytes.size; count = std::min<std::size_t>(2 * count, 256 << 10)) {
        const std::string text = bytes.text(at, count + kWavStartBytes);
        for (std::size_t type = 7; (type = text.find("WAVE", type + 1)) != std::string::npos;) {
            if (starts_wav(std::string_view(text).substr(type - 8))) return at + static_cast<std::int64_t>(type) - 8;
        }
        at += static_cast<std::int64_t>(count);
    }
    return std::nullopt;
}

}  // namespace

std::optional<ChunkedFile> ChunkedFile::read(const Bytes& bytes) {
    const std::string head = bytes.text(0, 40);
    if (head.size() < 12) return std::nullopt;
    const std::string form = head.substr(0, 4);
    const std::string type = head.substr(8, 4);
    const bool aiff = form == "FORM" && (type == "AIFF" || type == "AIFC");
    const bool wav = type == "WAVE" && (form == "RIFF" || form == "RIFX" || form == "RF64" || form == "BW64");
    const bool wide = head.starts_with("riff\x2e\x91\xcf\x11") && head.size() == 40 && head.substr(24, 4) == "wave";
    if (!aiff && !wav && !wide) return std::nullopt;
    ChunkedFile file(bytes, aiff || form == "RIFX", wide);
    file.walk();
    return file;
}

std::int64_t ChunkedFile::field(std::string_view body, std::size_t at, std::size_t width) const {
    if (at + width > body.size()) return 0;
    const std::string_view bytes = body.substr(at, width);
    return static_cast<std::int64_t>(
        std::min<std::uint64_t>(big_endian_ ? audio::big_endian(bytes) : little_endian(bytes), kNever));
}

ChunkedFile::ChunkHead ChunkedFile::head_at(std::int64_t at) const {
    const std::string head = bytes_.text(at, head_bytes());
    if (!wide_) return {head.substr(0, 4), field(head, 4, 4)};
    const std::int64_t size = field(head, 16, 8);  // It counts the head too.
    return {head.substr(0, 4), size == kNever ? kNever : std::max<std::int64_t>(size - head_bytes(), 0)};
}

void ChunkedFile::walk() {
    std::int64_t sound_end = 0;  // Of the samples, and of the whole chunks that follow them.
    for (std::int64_t at = wide_ ? 40 : 12; at + head_bytes() <= bytes_.size;) {
        if (starts_wav(bytes_.text(at, kWavStartBytes))) break;
        auto [id, size] = head_at(at);
        if (id == std::string(4, '\0')) break;
        const bool follows_sound = at == sound_end && is_chunk_at(at);
        at += head_bytes();
        keep_chunk(id, bytes_.part(at, size));
        const bool is_samples = (id == "data" || id == "SSND") && !has_samples();
        if (is_samples) size = take_samples(at, size, id == "SSND" ? 8 + field(bytes_.text(at, 4), 0, 4) : 0);
        const std::int64_t body = at;
        at = after_padding(at, std::min(size, bytes_.size));
        if (is_samples || follows_sound) sound_end = at;
        const bool goes_on = is_samples && bytes_.size - at > kMostSlackBytes && !is_chunk_at(at) &&
                             !is_foreign_tag(bytes_, at) && !starts_wav(bytes_.text(at, kWavStartBytes));
        if (!goes_on) continue;
        // The size is wrong, one way or the other, so the next piece may start anywhere.
        if (end_at_next_piece(body)) samples_ = samples_.part(0, bytes_.size - body);
        if (bytes_.size - at > 1) uncounted_ = bytes_.size - at;
        return;
    }
    if (has_samples()) end_at_next_piece(sound_end);
}

void ChunkedFile::keep_chunk(const std::string& id, const Bytes& body) {
    constexpr std::size_t kUsefulBytes = 64;
    if (id == "ds64") long_size_ = field(body.text(0, kUsefulBytes), 8, 8);
    if (id == "fmt " && format_chunk_.empty()) format_chunk_ = body.text(0, kUsefulBytes);
    if (id == "bext" && body.size >= 346) time_reference_ = field(body.text(338, 8), 0, 8);
    if (id == "smpl") sampler_chunk_ = body.text(0, kUsefulBytes);
    if (id == "CHAN") layout_chunk_ = body.text(0, kLongestCoreAudioLayout);
}

/// False if no WAV file starts from `from` on.
bool ChunkedFile::end_at_next_piece(std::int64_t from) {
    const std::optional<std::int64_t> next = wide_ || big_endian_ ? std::nullopt : find_wav_start(bytes_, from);
    if (next) bytes_ = bytes_.part(0, *next);
    return next.has_value();
}

/// The samples start `lead` bytes into the chunk whose body is at `at`. Returns the chunk's real size.
std::int64_t ChunkedFile::take_samples(std::int64_t at, std::int64_t size, std::int64_t lead) {
    bool unknown = wide_ ? size == kNever : is_placeholder(size) && (size > bytes_.size - at || size == kAllOnes);
    if (long_size_ && size == kAllOnes) {
        size = *long_size_;
        unknown = size == kNever;
    }
    // A recorder that was never stopped leaves the size at 0.
    if (size <= lead && bytes_.size - at > lead) unknown = !is_chunk_at(at + lead);
    if (unknown || size > bytes_.size - at) end_at_next_piece(at);
    const std::int64_t rest = bytes_.size - at;
    if (!unknown) announced_ = std::max<std::int64_t>(size - lead, 0);
    samples_ = bytes_.part(at + lead, unknown ? rest : announced_);
    return unknown ? rest : size;
}

/// Whether a chunk that fits in the file starts there, as opposed to samples.
bool ChunkedFile::is_chunk_at(std::int64_t at) const {
    const auto [id, size] = head_at(at);
    const auto printable = [](char letter) { return letter >= ' ' && letter <= '~'; };
    // The GUID of Wave64's markers is no word.
    return size <= bytes_.size - at - head_bytes() && (wide_ ? size > 0 : std::all_of(id.begin(), id.end(), printable));
}

/// Where the chunk behind a body starts. Some writers forget the byte that pads a chunk to an even size.
std::int64_t ChunkedFile::after_padding(std::int64_t at, std::int64_t size) const {
    const std::int64_t end = at + size;
    if (wide_) return (end + 7) / 8 * 8;
    if (size % 2 == 0 || starts_wav(bytes_.text(end, kWavStartBytes))) return end;
    return bytes_.text(end, 1) == std::string(1, '\0') || is_chunk_at(end + 1) ? end + 1 : end;
}

Sound ChunkedFile::sound(PcmFormat format, SampleRate rate) const {
    Sound sound = Sound::of_pcm({samples_, format}, rate);
    sound.time_reference = time_reference_;
    const Frames found = samples_.size / format.frame_bytes();
    const Frames announced = announced_ / format.frame_bytes();
    if (found < announced) sound.warnings.push_back(ends_early(bytes_.name, found, announced));
    if (uncounted_ > 0) {
        const std::string text = fmt::format(
            "goes on for {} bytes after the {} frames that its header counts; "
            "those bytes do not play",
            uncounted_, found);
        sound.warnings.push_back(about(bytes_.name, text));
    }
    return sound;
}

}  // namespace mixdown::audio
