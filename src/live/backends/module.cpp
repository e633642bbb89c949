// RtAudio in a module, since loading its libraries would cost every run some milliseconds.
#include "base/errors.h"
#include "live/backend.h"
#include "platform/modules.h"

namespace mixdown::live {

/// The module is never unloaded: a thread that was given up on may still be inside it.
const Backend& load_backend() {
    const Path home = platform::own_folder();
    for (const char* folder : {".", "mixdown", MIXDOWN_MODULES_FROM_PROGRAM}) {
        const Path path = home / folder / MIXDOWN_BACKEND_MODULE;
        if (exists(path)) return *reinterpret_cast<BackendEntry*>(platform::load_function(path, kBackendEntry))();
    }
    throw OutputError("this mixdown has no RtAudio module, " MIXDOWN_BACKEND_MODULE ", so its only device is \"null\"");
}

}  // namespace mixdown::live
