#pragma once

#include <string>
#include <vector>

#include "golden/golden.h"

namespace mixdown::golden {

/// Equal samples match, whatever else has changed.
bool matches(const Golden& kept, const Golden& made);

/// Where two renders that do not match part ways, and what may be the cause; a finding to a line.
std::vector<std::string> explain(const Golden& kept, const Golden& made);

/// Nothing if they match. Two batches match if they have the same rows, in any order, and each of those does.
std::vector<std::string> differences(const GoldenFile& kept, const GoldenFile& made);

}  // namespace mixdown::golden
