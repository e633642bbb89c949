// Writes one JSON object as it is made, since a million cues would not fit a DOM in the memory that a job may take.
#pragma once

#include <fmt/format.h>

#include <string>
#include <utility>

#include "base/function_ref.h"
#include "report/quoting.h"

namespace mixdown::report {

using TextSink = FunctionRef<void(std::string_view)>;

class JsonWriter {
public:
    explicit JsonWriter(TextSink write) : write_(write) {}

    template <typename Value>
    void field(std::string_view name, const Value& value) {
        text_ += fmt::format("{}\n  \"{}\": {}", std::exchange(separator_, ","), name, value);
    }

    /// An item to a line.
    template <typename Items, typename Describe>
    void list(std::string_view name, const Items& items, const Describe& describe) {
        constexpr std::size_t kFlushBytes = 1 << 16;
        field(name, '[');
        const char* separator = "";
        for (const auto& item : items) {
            text_ += fmt::format("{}\n    {}", std::exchange(separator, ","), describe(item));
            if (text_.size() >= kFlushBytes) write_(std::exchange(text_, {}));
        }
        text_ += items.empty() ? "]" : "\n  ]";
    }

    void finish() { write_(text_ + "\n}\n"); }

private:
    TextSink write_;
    std::string text_;
    const char* separator_ = "{";
};

/// An empty text is null.
inline std::string text_or_null(const std::string& text) { return text.empty() ? "null" : json_string(text); }

/// A list on one line.
template <typename Items, typename Describe>
std::string inline_list(const Items& items, const Describe& describe) {
    std::string text = "[";
    for (const auto& item : items) text.append(text.size() > 1 ? ", " : "").append(describe(item));
    return text += ']';
}

}  // namespace mixdown::report
