#pragma once

#include <string>
#include <vector>

namespace mixdown::audio {

struct LibraryVersion {
    std::string name;
    std::string version;
};

/// The libraries that read, write and hash files.
std::vector<LibraryVersion> library_versions();

/// False in a build that uses the system's Vorbis, Opus and MP3 decoders.
bool decoders_are_portable();

}  // namespace mixdown::audio
