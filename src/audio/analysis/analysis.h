// All that has been found out about one sound, each thing when it is first asked for and only once.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "audio/analysis/alignment.h"
#include "audio/analysis/music_edit.h"

namespace mixdown::audio {

/// Any thread may call any function. Each throws InputError if the file turns out to be damaged.
class Analysis : public std::enable_shared_from_this<Analysis> {
public:
    explicit Analysis(ClipPairs sound) : sound_(std::move(sound)) {}

    [[nodiscard]] const SpeechMap& speech(int threads = 1) const;
    /// Null unless something has needed it.
    [[nodiscard]] const SpeechMap* speech_if_known() const;
    [[nodiscard]] std::optional<Alignment> alignment_to(const Analysis& reference, int threads) const;
    [[nodiscard]] const MusicEditor& editor(FrameRange part) const;

private:
    ClipPairs sound_;
    mutable std::mutex mutex_;
    mutable std::optional<SpeechMap> speech_;
    mutable std::map<std::weak_ptr<const Analysis>, std::optional<Alignment>, std::owner_less<>> alignments_;
    mutable std::map<std::pair<Frame, Frame>, MusicEditor> editors_;
};

}  // namespace mixdown::audio
