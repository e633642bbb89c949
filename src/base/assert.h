// Preconditions. The checked builds test them; a release build spends nothing on them.
#pragma once

#include <cassert>

#define MIXDOWN_EXPECTS(condition) assert(condition)
