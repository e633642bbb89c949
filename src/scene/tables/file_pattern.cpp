#include "scene/tables/file_pattern.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/errors.h"
#include "base/text.h"

namespace mixdown::scene {
namespace {

namespace fs = std::filesystem;

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) == 0x80; }

/// After a mismatch only the last star has to take more, so the time is at most the product of the lengths.
bool fits_pattern(std::string_view name, std::string_view pattern) {
    if (name.starts_with('.') && !pattern.starts_with('.')) return false;
    std::optional<std::pair<std::string_view, std::string_view>> retry;
    while (!name.empty()) {
        if (pattern.starts_with('*')) {
            pattern.remove_prefix(1);
            retry = {name, pattern};
        } else if (pattern.starts_with('?') || pattern.starts_with(name.front())) {
            name.remove_prefix(1);
            while (pattern.front() == '?' && !name.empty() && continues_character(name.front())) name.remove_prefix(1);
            pattern.remove_prefix(1);
        } else if (retry) {
            retry->first.remove_prefix(1);
            std::tie(name, pattern) = *retry;
        } else {
            return false;
        }
    }
    return pattern.find_first_not_of('*') == std::string_view::npos;
}

/// Each number comes behind the count of its digits, so that plain order of the keys is natural order of the names.
std::string natural_key(const Path& name) {
    const std::string text = lower_case(text_of(name.stem())) + '\1' + lower_case(text_of(name.extension()));
    std::string key;
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t end = std::min(text.find_first_not_of("0123456789", at), text.size());
        if (end == at) {
            key += text[at++];
            continue;
        }
        const std::size_t first = std::min(text.find_first_not_of('0', at), end);
        key.append({'0', static_cast<char>(end - first)}).append(text, first, end - first);
        at = end;
    }
    return key;
}

}  // namespace

bool is_pattern(const Path& path) { return text_of(path).find_first_of("*?") != std::string::npos; }

std::vector<Path> matching_files(const Path& folder, const Path& pattern) {
    std::vector<Path> found{Path()};
    std::error_code unreadable;
    for (const Path& step : pattern) {
        if (!is_pattern(step)) {
            for (Path& path : found) path /= step;
            continue;
        }
        for (const Path& parent : std::exchange(found, {})) {
            std::vector<std::pair<std::string, Path>> names;
            for (fs::directory_iterator entry(folder / parent / ".", unreadable); entry != fs::directory_iterator();
                 entry.increment(unreadable)) {
                const Path name = entry->path().filename();
                if (fits_pattern(lower_case(text_of(name)), lower_case(text_of(step))))
                    names.emplace_back(natural_key(name), name);
            }
            std::ranges::sort(names);
            for (const auto& [key, name] : names) found.push_back(parent / name);
        }
    }
    // A link that leads nowhere stays, so that it is reported and no row is lost.
    std::erase_if(found, [&](const Path& path) {
        return !fs::exists(fs::symlink_status(folder / path, unreadable)) ||
               fs::is_directory(folder / path, unreadable);
    });
    return found;
}

std::vector<Path> folders_in(const Path& folder) {
    std::vector<Path> names;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); entry != fs::directory_iterator(); entry.increment(error)) {
        const Path name = entry->path().filename();
        if (std::error_code absent; fs::is_directory(entry->symlink_status(absent)) && fits_pattern(text_of(name), "*"))
            names.push_back(name);
    }
    if (error) throw InputError("cannot list " + in_quotes(text_of(folder)) + ": " + error.message());
    std::ranges::sort(names, {}, [](const Path& name) { return std::pair(natural_key(name), name); });
    return names;
}

}  // namespace mixdown::scene
