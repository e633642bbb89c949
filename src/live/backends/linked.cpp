// RtAudio inside the program, where it needs only the system's own libraries.
#include "live/backend.h"

namespace mixdown::live {

extern "C" BackendEntry mixdown_backend_3;

const Backend& load_backend() { return *mixdown_backend_3(); }

}  // namespace mixdown::live
