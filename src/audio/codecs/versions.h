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

/// False in a build that uses the system's libvorbis.
bool vorbis_is_portable();

}  // namespace mixdown::audio
