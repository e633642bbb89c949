// The NAME=value comments that Vorbis, Opus and FLAC files share.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "audio/codecs/sound.h"

namespace mixdown::audio {

class Tags {
public:
    void add(std::string_view comment);
    /// From a comment header, after its signature.
    void add_all(std::string_view header);

    /// A whole number, in decimal or after "0x". `name` is in lower case, without underscores.
    [[nodiscard]] std::optional<std::int64_t> number(const std::string& name) const;

    /// Takes LOOPSTART with LOOPLENGTH or LOOPEND, in frames, and warns of any that is not a number.
    void set_loop(Sound& sound) const;

private:
    std::map<std::string, std::string> values_;
};

/// Whether an ID3, APE or Lyrics3 tag starts at `at`. Taggers append them to files of any format.
bool is_foreign_tag(const Bytes& bytes, std::int64_t at);

}  // namespace mixdown::audio
