#include "audio/analysis/spans.h"

#include <algorithm>

namespace mixdown::audio {

Spans merged(Spans ranges, Frames gap) {
    std::erase_if(ranges, [](FrameRange range) { return range.empty(); });
    std::ranges::sort(ranges, {}, &FrameRange::begin);
    Spans spans;
    for (const FrameRange range : ranges) {
        if (spans.empty() || range.begin > spans.back().end + gap) spans.push_back(range);
        spans.back().end = std::max(spans.back().end, range.end);
    }
    return spans;
}

std::span<const FrameRange> touching(const Spans& spans, FrameRange range) {
    const auto first = std::ranges::upper_bound(spans, range.begin, {}, &FrameRange::end);
    return {first, std::ranges::lower_bound(first, spans.end(), range.end, {}, &FrameRange::begin)};
}

Spans without(const Spans& spans, const Spans& removed) {
    Spans left;
    for (FrameRange rest : spans) {
        for (const FrameRange hole : touching(removed, rest)) {
            if (hole.begin > rest.begin) left.push_back({rest.begin, hole.begin});
            rest.begin = hole.end;
        }
        if (!rest.empty()) left.push_back(rest);
    }
    return left;
}

Spans shared(const Spans& spans, const Spans& others) {
    Spans both;
    for (const FrameRange span : spans) {
        if (span.empty()) continue;
        for (const FrameRange other : touching(others, span)) both.push_back(other.within(span));
    }
    return both;
}

Frames total_frames(std::span<const FrameRange> spans) {
    Frames frames = 0;
    for (const FrameRange span : spans) frames += span.size();
    return frames;
}

Spans excerpts(const Spans& spans, Frames piece, std::int64_t most) {
    std::int64_t offered = 0;
    for (const FrameRange span : spans) offered += span.size() / piece;
    Spans taken;
    std::int64_t number = 0;
    for (const FrameRange span : spans) {
        for (Frame at = span.begin; at + piece <= span.end; at += piece, ++number) {
            if (number * most >= std::ssize(taken) * offered) taken.push_back({at, at + piece});
        }
    }
    return taken;
}

}  // namespace mixdown::audio
