#include "audio/codecs/chunked_file.h"

#include <fmt/core.h>

#include <algorithm>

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

}  // namespace

std::optional<ChunkedFile> ChunkedFile::read(const Bytes& bytes) {
    const std::string head = bytes.text(0, 12);
    if (head.size() < 12) return std::nullopt;
    const std::string form = head.substr(0, 4);
    const std::string type = head.substr(8);
    const bool aiff = form == "FORM" && (type == "AIFF" || type == "AIFC");
    const bool wav = type == "WAVE" && (form == "RIFF" || form == "RIFX" || form == "RF64" || form == "BW64");
    if (!aiff && !wav) return std::nullopt;
    ChunkedFile file(bytes, aiff || form == "RIFX");
    file.walk();
    if (!file.samples_.source) throw_damaged(bytes.name, "or truncated: it ends before its samples begin");
    return file;
}

std::int64_t ChunkedFile::field(std::string_view body, std::size_t at, std::size_t width) const {
    if (at + width > body.size()) return 0;
    const std::string_view bytes = body.substr(at, width);
    return static_cast<std::int64_t>(
        std::min<std::uint64_t>(big_endian_ ? audio::big_endian(bytes) : little_endian(bytes), kNever));
}

void ChunkedFile::walk() {
    for (std::int64_t at = 12; at + 8 <= bytes_.size;) {
        const std::string head = bytes_.text(at, 72);
        const std::string id = head.substr(0, 4);
        if (id == std::string(4, '\0')) return;
        std::int64_t size = field(head, 4, 4);
        const std::string body = head.substr(8, size);
        at += 8;
        if (id == "ds64") long_size_ = field(body, 8, 8);
        if (id == "fmt " && format_chunk_.empty()) format_chunk_ = body;
        if (id == "smpl") sampler_chunk_ = body;
        if (id == "CHAN") layout_chunk_ = body;
        if (id == "COMM") layout_comes_first_ = !layout_chunk_.empty();
        const bool has_samples = (id == "data" || id == "SSND") && !samples_.source;
        if (has_samples) size = take_samples(at, size, id == "SSND" ? 8 + field(head, 8, 4) : 0);
        at = size % 2 != 0 ? after_padding(at + size) : at + size;
        if (has_samples && bytes_.size - at > kMostSlackBytes && !is_chunk_at(at) && !is_foreign_tag(bytes_, at)) {
            uncounted_ = bytes_.size - at;
            return;
        }
    }
}

/// The samples start `lead` bytes into the chunk whose body is at `at`. Returns the chunk's real size.
std::int64_t ChunkedFile::take_samples(std::int64_t at, std::int64_t size, std::int64_t lead) {
    const std::int64_t rest = bytes_.size - at;
    bool unknown = is_placeholder(size) && (size > rest || size == kAllOnes);
    if (long_size_ && size == kAllOnes) {
        size = *long_size_;
        unknown = size == kNever;
    }
    // A recorder that was never stopped leaves the size at 0.
    if (size <= lead && rest > lead) unknown = !is_chunk_at(at + lead);
    if (!unknown) announced_ = std::max<std::int64_t>(size - lead, 0);
    samples_ = bytes_.part(at + lead, unknown ? rest : announced_);
    return unknown ? rest : size;
}

/// Whether a chunk that fits in the file starts there, as opposed to samples.
bool ChunkedFile::is_chunk_at(std::int64_t at) const {
    const std::string head = bytes_.text(at, 8);
    const auto printable = [](char letter) { return letter >= ' ' && letter <= '~'; };
    return head.size() == 8 && std::all_of(head.begin(), head.begin() + 4, printable) &&
           field(head, 4, 4) <= bytes_.size - at - 8;
}

/// Some writers forget the byte that pads a chunk to an even size.
std::int64_t ChunkedFile::after_padding(std::int64_t at) const {
    const bool padded = bytes_.text(at, 1) == std::string(1, '\0') || is_chunk_at(at + 1);
    return padded ? at + 1 : at;
}

Sound ChunkedFile::sound(PcmFormat format, SampleRate rate) const {
    Sound sound = Sound::of_pcm({samples_, format}, rate);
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
