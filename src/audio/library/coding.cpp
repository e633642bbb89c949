#include "audio/library/coding.h"

#include "audio/codecs/formats.h"
#include "audio/codecs/mpeg_frames.h"
#include "audio/ffmpeg/sound_tracks.h"
#include "base/text.h"

namespace mixdown::audio {

Coding coding_of(const Path& path) {
    const Bytes bytes = Bytes::of_file(path);
    const std::optional<Sound> sound = open_sound(bytes);
    if (!sound) {
        const SoundTracks file = probe_sound_tracks(path);
        return {!file.tracks.empty() &&
                (file.tracks.front().lossless() ||
                 has_word("wavpack tta ape truehd mlp wmalossless", file.tracks.front().codec))};
    }
    const Bytes content = without_id3_tags(bytes);
    if (MpegFrame::parse(content.text(0, 4))) return {false, constant_mp3_bitrate(content)};
    const std::string kind = content.text(0, 4);
    if (kind == "OggS" || kind == "fLaC" || kind == "caff") return {kind != "OggS"};
    // ADPCM and the telephone's codes have fewer than 16 bits a sample.
    return {content.size >= 2 * sound->frames.value_or(0) * sound->channels};
}

}  // namespace mixdown::audio
