// WAV, with a header that holds no date, version or other thing that could differ between runs.
#include <algorithm>

#include "audio/output/sound_writer.h"

namespace mixdown::audio {
namespace {

/// In a 32-bit size: see the ds64 chunk or, without one, read to the end.
constexpr std::int64_t kSizeElsewhere = 0xffffffff;
constexpr std::size_t kDs64Bytes = 28;

constexpr auto field = little_endian_bytes;

std::string riff_chunk(const char* id, const std::string& body) {
    return id + field(std::ssize(body), 4) + body + std::string(body.size() % 2, '\0');
}

std::string format_chunks(const SoundFileSettings& settings, std::int64_t frames) {
    const PcmFormat format = settings.format;
    const int tag = format.floating() ? 3 : 1;
    const std::string bits = field(8 * kernels::bytes_of(format.encoding), 2);
    const std::string shape = field(format.channels, 2) + field(settings.rate.hz, 4) +
                              field(settings.rate.hz * format.frame_bytes(), 4) + field(format.frame_bytes(), 2) + bits;
    std::string body = field(tag, 2) + shape + (format.floating() ? field(0, 2) : "");
    if (format.channels > 2) {
        // WAVE_FORMAT_EXTENSIBLE, in which the tag is the start of a GUID.
        const std::string guid = field(tag, 4) + field(0x0010'0000, 4) + field(0x719B'3800'AA00'0080, 8);
        body = field(0xFFFE, 2) + shape + field(22, 2) + bits + field(Layout::of(format.channels).mask(), 4) + guid;
    }
    return riff_chunk("fmt ", body) + (format.floating() ? riff_chunk("fact", field(frames, 4)) : "");
}

/// Editors read the INFO list, and players the ID3 tag, which alone can hold a cover. Chapters are cue points.
std::string tag_chunks(const SoundFileSettings& settings) {
    const Metadata& metadata = settings.metadata;
    std::string info;
    for (const TagNames& tag : kTagNames) {
        if (const std::string& text = metadata.tags.*tag.text; !text.empty() && tag.riff != nullptr)
            info += riff_chunk(tag.riff, text + '\0');
    }
    const std::string id3 = id3_tag({metadata.tags, metadata.language, metadata.cover}, settings.rate);
    return (info.empty() ? "" : riff_chunk("LIST", "INFO" + info)) + (id3.empty() ? "" : riff_chunk("id3 ", id3));
}

/// The chapters, and the other cue points that do not repeat one of them.
std::vector<CuePoint> cue_points(const SoundFileSettings& settings) {
    std::vector<CuePoint> points = settings.cues;
    for (const Chapter& chapter : settings.metadata.chapters) {
        const CuePoint point{chapter.frames.begin, chapter.title};
        if (std::ranges::find(settings.cues, point) == settings.cues.end()) points.push_back(point);
    }
    std::ranges::stable_sort(points, {}, &CuePoint::frame);
    return points;
}

/// Version 1 of EBU Tech 3285's chunk, blank but for the originator and the time reference.
std::string broadcast_chunk(Frame time_reference) {
    std::string body(602, '\0');
    body.replace(256, 7, "mixdown");
    body.replace(338, 10, field(time_reference, 8) + field(1, 2));
    return riff_chunk("bext", body);
}

std::string cue_chunks(const SoundFileSettings& settings) {
    const Frame last = std::min(settings.frames.value_or(kNever), kSizeElsewhere);
    std::string points;
    std::string labels;
    std::int64_t count = 0;
    for (const CuePoint& cue : cue_points(settings)) {
        if (cue.frame < 0 || cue.frame > last) continue;
        const std::string id = field(++count, 4);
        points += id + field(cue.frame, 4) + "data" + field(0, 8) + field(cue.frame, 4);
        labels += riff_chunk("labl", id + cue.label + '\0');
    }
    return count == 0 ? "" : riff_chunk("cue ", field(count, 4) + points) + riff_chunk("LIST", "adtl" + labels);
}

class WavWriter final : public SoundWriter {
public:
    WavWriter(OutputFile& file, const SoundFileSettings& settings) : file_(file), settings_(settings) {
        const std::string header = wav_header(settings, settings.frames);
        if (settings.frames) file.reserve(std::ssize(header) + *settings.frames * settings.format.frame_bytes());
        file.write(header);
    }

    void write(std::span<const std::byte> bytes) override {
        file_.write(bytes);
        written_ += std::ssize(bytes);
    }

    void finish() override {
        const Frames frames = written_ / settings_.format.frame_bytes();
        if (settings_.frames && frames != *settings_.frames) file_.fail("its length is not the one in its header");
        if (!settings_.frames && !file_.seekable()) return;
        if (written_ % 2 != 0) file_.write(field(0, 1));
        if (settings_.frames) return;
        const std::string header = wav_header(settings_, frames);
        file_.write_at(0, std::as_bytes(std::span(header)));
    }

private:
    OutputFile& file_;
    SoundFileSettings settings_;
    std::int64_t written_ = 0;
};

}  // namespace

std::string wav_header(const SoundFileSettings& settings, std::optional<Frames> frames) {
    const std::string chunks = (settings.time_reference ? broadcast_chunk(*settings.time_reference) : "") +
                               format_chunks(settings, std::min(frames.value_or(kNever), kSizeElsewhere)) +
                               cue_chunks(settings) + tag_chunks(settings);
    // A recording keeps room for the ds64 chunk that it will need if it grows past 4 GiB.
    const std::string room = riff_chunk("JUNK", std::string(kDs64Bytes, '\0'));
    const std::string first = settings.frames ? "" : room;
    const auto header = [&](const char* form, std::int64_t form_size, const std::string& lead, std::int64_t data_size) {
        return form + field(form_size, 4) + "WAVE" + lead + chunks + "data" + field(data_size, 4);
    };
    if (!frames) return header("RIFF", kSizeElsewhere, first, kSizeElsewhere);

    const std::int64_t data = *frames * settings.format.frame_bytes();
    const std::int64_t rest = 4 + std::ssize(chunks) + 8 + data + data % 2;
    if (rest + std::ssize(first) < kSizeElsewhere) return header("RIFF", rest + std::ssize(first), first, data);
    const std::string sizes = field(rest + std::ssize(room), 8) + field(data, 8) + field(*frames, 8) + field(0, 4);
    return header("RF64", kSizeElsewhere, riff_chunk("ds64", sizes), kSizeElsewhere);
}

std::unique_ptr<SoundWriter> open_wav_writer(OutputFile& file, const SoundFileSettings& settings) {
    return std::make_unique<WavWriter>(file, settings);
}

}  // namespace mixdown::audio
