#include "audio/codecs/versions.h"
#include "audio/codecs/decoder_builds.h"

#include <FLAC/format.h>
#include <openssl/opensslv.h>
#include <opus.h>
#include <sndfile.h>
#include <vorbis/codec.h>

namespace mixdown::audio {
namespace {

/// "1.2.0" from "libsndfile-1.2.0".
std::string version_in(const std::string& text) { return text.substr(text.find_last_of(" -") + 1); }

}  // namespace

std::vector<LibraryVersion> library_versions() {
    return {{"libsndfile", version_in(sf_version_string())},
            {"libvorbis", version_in(vorbis_version_string())},
            {"libFLAC", FLAC__VERSION_STRING},
            {"libopus", version_in(opus_get_version_string())},
            {"libmpg123", MIXDOWN_MPG123_VERSION},
            {"libcrypto", OPENSSL_VERSION_STR}};
}

bool vorbis_is_portable() { return is_portable(DecoderBuild::own); }

}  // namespace mixdown::audio
