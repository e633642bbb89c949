#include "base/errors.h"
#include "live/backend.h"

namespace mixdown::live {

const Backend& load_backend() {
    throw OutputError(
        "this package of mixdown cannot play on sound devices; the Debian package and the one for Windows can");
}

}  // namespace mixdown::live
