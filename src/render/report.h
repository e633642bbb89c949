#pragma once

#include <span>
#include <string>

#include "audio/output_file.h"
#include "render/findings.h"

namespace mixdown::render {

void write_report(audio::OutputFile& file, const Findings& findings, const std::string& sha256,
                  std::span<const std::string> warnings);

}  // namespace mixdown::render
