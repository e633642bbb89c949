// "mixdown render --live".
#pragma once

#include "cli/console.h"
#include "jobs/live/live_session.h"

namespace mixdown::cli {

Exit play_live(const jobs::Request& request, const jobs::LiveRequest& live, Console& console);
Exit watch_live(const jobs::Request& request, const jobs::LiveRequest& live, Console& console);

}  // namespace mixdown::cli
