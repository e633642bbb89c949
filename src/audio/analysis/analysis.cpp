#include "audio/analysis/analysis.h"

namespace mixdown::audio {

const SpeechMap& Analysis::speech(int threads) const {
    const std::lock_guard lock(mutex_);
    return speech_ ? *speech_ : speech_.emplace(map_speech(sound_, threads));
}

const SpeechMap* Analysis::speech_if_known() const {
    const std::lock_guard lock(mutex_);
    return speech_ ? &*speech_ : nullptr;
}

std::optional<Alignment> Analysis::alignment_to(const Analysis& reference, int threads) const {
    const MappedSound own{sound_, speech(threads)};
    const MappedSound other{reference.sound_, reference.speech(threads)};
    const std::lock_guard lock(mutex_);
    const auto known = alignments_.find(reference.weak_from_this());
    if (known != alignments_.end()) return known->second;
    return alignments_[reference.weak_from_this()] = align(own, other, threads);
}

const MusicEditor& Analysis::editor(FrameRange part) const {
    const std::lock_guard lock(mutex_);
    return editors_.try_emplace({part.begin, part.end}, sound_, part).first->second;
}

}  // namespace mixdown::audio
