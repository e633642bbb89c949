#include "audio/codecs/versions.h"

#include <FLAC/format.h>
#include <lame.h>
#include <opus.h>
#include <sndfile.h>
#include <vorbis/codec.h>

#ifndef MIXDOWN_BUNDLED
#include <openssl/opensslv.h>
#endif

namespace mixdown::audio {
namespace {

/// "1.2.0" from "libsndfile-1.2.0".
std::string version_in(const std::string& text) { return text.substr(text.find_last_of(" -") + 1); }

}  // namespace

std::vector<LibraryVersion> library_versions() {
    std::vector<LibraryVersion> versions{{"libsndfile", version_in(sf_version_string())},
                                         {"libvorbis", version_in(vorbis_version_string())},
                                         {"libFLAC", FLAC__VERSION_STRING},
                                         {"libopus", version_in(opus_get_version_string())},
                                         {"libmpg123", MIXDOWN_MPG123_VERSION},
                                         {"libmp3lame", get_lame_version()}};
#ifndef MIXDOWN_BUNDLED
    versions.push_back({"libcrypto", OPENSSL_VERSION_STR});
#endif
    return versions;
}

bool decoders_are_portable() { return MIXDOWN_OWN_DECODERS; }

}  // namespace mixdown::audio
