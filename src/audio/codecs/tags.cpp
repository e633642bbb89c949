#include "audio/codecs/tags.h"

#include <fmt/core.h>

#include <charconv>

#include "base/text.h"

namespace mixdown::audio {

void Tags::add(std::string_view comment) {
    constexpr std::size_t kLongestUseful = 100;  // Cover art comes as a comment too.
    const std::size_t equals = comment.find('=');
    if (equals == std::string_view::npos || comment.size() > kLongestUseful) return;
    std::string name = lower_case(std::string(comment.substr(0, equals)));
    std::string value = lower_case(std::string(comment.substr(equals + 1)));
    std::erase(name, '_');
    std::erase(value, ' ');
    values_.emplace(name, value);
}

void Tags::add_all(std::string_view header) {
    const auto take = [&](std::size_t count) {
        const std::string_view taken = header.substr(0, count);
        header.remove_prefix(taken.size());
        return taken;
    };
    take(little_endian(take(4)));  // The encoder's name.
    for (std::uint64_t count = little_endian(take(4)); count > 0 && !header.empty(); --count) {
        add(take(little_endian(take(4))));
    }
}

std::optional<std::int64_t> Tags::number(const std::string& name) const {
    const auto found = values_.find(name);
    if (found == values_.end()) return std::nullopt;
    const std::string& text = found->second;
    const bool hex = text.starts_with("0x");
    const char* end = text.data() + text.size();
    std::int64_t value = 0;
    const std::from_chars_result parsed = std::from_chars(text.data() + (hex ? 2 : 0), end, value, hex ? 16 : 10);
    if (parsed.ec != std::errc() || parsed.ptr != end || value < 0 || value > kNever) return std::nullopt;
    return value;
}

void Tags::set_loop(Sound& sound) const {
    bool tagged = false;
    for (const char* name : {"loopstart", "looplength", "loopend"}) {
        if (!values_.contains(name)) continue;
        tagged = true;
        if (number(name)) continue;
        return sound.warnings.push_back(about(
            sound.name, fmt::format("has a {} tag that is not a number of frames; its loop tags are ignored", name)));
    }
    if (!tagged) return;
    const Frame start = number("loopstart").value_or(0);
    const Frames length = number("looplength").value_or(0);
    const Frame end = number("loopend").value_or(0);
    sound.loop = FrameRange{start, length > 0 ? start + length : end > 0 ? end : kNever};
}

bool is_foreign_tag(const Bytes& bytes, std::int64_t at) {
    const std::string start = bytes.text(at, 3);
    return start == "ID3" || start == "TAG" || start == "APE" || start == "LYR";
}

}  // namespace mixdown::audio
