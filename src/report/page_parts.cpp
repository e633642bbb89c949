#include "report/page_parts.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <span>

#include "base/base64.h"
#include "page_sources.h"
#include "report/quoting.h"

namespace mixdown::report {
namespace {

std::string end_to_end(std::span<const std::string_view> files) {
    std::string whole;
    for (const std::string_view file : files) whole += file;
    return whole;
}

/// Puts each part in place of its {{name}}. Only the markup is searched, so a part may hold any text.
std::string filled_markup(const std::map<std::string_view, std::string>& parts) {
    const std::string markup = end_to_end(kPageMarkup);
    std::string page;
    std::string_view rest = markup;
    for (std::size_t open = rest.find("{{"); open != std::string_view::npos; open = rest.find("{{")) {
        const std::size_t close = rest.find("}}", open);
        page.append(rest.substr(0, open)).append(parts.at(rest.substr(open + 2, close - open - 2)));
        rest.remove_prefix(close + 2);
    }
    return page.append(rest);
}

}  // namespace

double hundredths(double value) { return static_cast<double>(math::nearest(value * 100)) / 100; }

std::string packed(std::size_t items, FunctionRef<double(std::size_t)> byte_of) {
    std::string bytes(items, '\0');
    for (std::size_t i = 0; i < items; ++i)
        bytes[i] = static_cast<char>(math::nearest(std::clamp<double>(byte_of(i), 0, 255)));
    return bytes.find_first_not_of('\0') == std::string::npos ? "" : base64(bytes);
}

double companded(double share) { return 255 * std::sqrt(std::max(share, 0.0)); }

nlohmann::json peak_data(double peak) {
    if (peak <= 0) return nullptr;
    return hundredths(Decibels::from_gain(peak).value);
}

nlohmann::json file_data(const Path& file, const Path& page, Seconds offset, Seconds end) {
    // A browser follows ".." in the address that it was given, and knows nothing of links.
    const auto whole = [](const Path& path) { return std::filesystem::absolute(path).lexically_normal(); };
    const Path way = whole(file).lexically_proximate(whole(page).parent_path());
    nlohmann::json urls = nlohmann::json::array({relative_url(way)});
    // Files that are sent to someone tend to end up in one folder.
    if (way != way.filename()) urls.push_back(relative_url(way.filename()));
    return {{"name", text_of(way.filename())}, {"urls", urls}, {"offset", offset.value}, {"end", end.value}};
}

std::string whole_page(const std::string& title, const std::string& headline, const nlohmann::json& data) {
    const bool compares = data.at("sounds").size() > 1;
    return filled_markup({{"title", xml_text(title)},
                          {"headline", xml_text(headline)},
                          {"kind", compares ? "comparison" : "mix"},
                          {"cue", compares ? "difference" : "cue"},
                          {"style", end_to_end(kPageStyles)},
                          {"data", json_in_html(data.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace))},
                          {"script", end_to_end(kPageScripts)}});
}

}  // namespace mixdown::report
