// The rules of an `expect` that need no scene, and so serve a render and a finished file alike.
#pragma once

#include <string>
#include <vector>

#include "audio/library/coding.h"
#include "scene/score/delivery.h"

namespace mixdown::jobs {

// Each returns a miss for every rule that is broken. A miss's frame is at `rate`.

std::vector<Fault> missed_levels(const scene::Expectations& expect, const mastering::Levels& levels, Frames length,
                                 SampleRate rate);
std::vector<Fault> missed_length_and_rate(const scene::Expectations& expect, Frames length, SampleRate rate);
std::vector<Fault> missed_coding(const scene::Expectations& expect, const audio::Coding& coding);

/// Such as "0.250 s" or "3 frames".
std::string length_in_words(Frames frames, SampleRate rate);

}  // namespace mixdown::jobs
