#pragma once

#include <string>
#include <string_view>

#include "base/function_ref.h"
#include "report/json_writer.h"
#include "report/render_facts.h"

namespace mixdown::report {

/// The JSON of --report, a piece at a time.
void write_report(TextSink write, const RenderFacts& facts, const std::string& sha256);

}  // namespace mixdown::report
