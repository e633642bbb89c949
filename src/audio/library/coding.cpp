#include "audio/library/coding.h"

#include "audio/codecs/formats.h"
#include "audio/codecs/mpeg_frames.h"
#include "audio/ffmpeg/sound_tracks.h"

namespace mixdown::audio {

Coding coding_of(const Path& path) {
    const Bytes bytes = Bytes::of_file(path);
    if (!open_sound(bytes)) {
        const SoundTracks file = probe_sound_tracks(path);
        return {!file.tracks.empty() && file.tracks.front().lossless()};
    }
    const Bytes content = without_id3_tags(bytes);
    if (MpegFrame::parse(content.text(0, 4))) return {false, constant_mp3_bitrate(content)};
    return {content.text(0, 4) != "OggS"};
}

}  // namespace mixdown::audio
