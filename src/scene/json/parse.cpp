// From text to a Document, through nlohmann's SAX interface.

#include <algorithm>
#include <array>
#include <charconv>
#include <nlohmann/json.hpp>

#include "base/limits.h"
#include "base/text.h"
#include "scene/json/document.h"
#include "scene/json/syntax_advice.h"

namespace mixdown::scene {
namespace {

/// An iterator whose place the handler can see, which is how values get their lines.
struct SharedCursor {
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = const char&;

    const char& operator*() const { return **place; }
    SharedCursor& operator++() {
        ++*place;
        return *this;
    }
    bool operator==(const SharedCursor& other) const { return *place == *other.place; }

    const char** place;
};

class SaxHandler {
public:
    SaxHandler(std::string_view text, std::string name, std::uint32_t first_line)
        : text_(text), builder_(std::move(name), 2 * text.size()), line_(first_line) {}

    Document parse() {
        const char* end = text_.data() + text_.size();
        nlohmann::json::sax_parse(SharedCursor{&read_}, SharedCursor{&end}, this, nlohmann::json::input_format_t::json,
                                  /*strict=*/true, /*ignore_comments=*/true);
        return builder_.finish();
    }

    bool null() { return scalar(Kind::null, "null"); }
    bool boolean(bool value) { return scalar(Kind::boolean, value ? "true" : "false"); }
    bool number_integer(std::int64_t value) { return whole(value); }
    bool number_unsigned(std::uint64_t value) { return whole(value); }
    bool number_float(double /*value*/, std::string text) {
        std::replace(text.begin(), text.end(), ',', '.');  // The lexer writes the host program's locale's point.
        return scalar(Kind::number, text);
    }
    bool string(const std::string& value) { return scalar(Kind::string, value); }
    static bool binary(const nlohmann::json::binary_t& /*value*/) { return false; }
    bool start_object(std::size_t /*size*/) { return open(Kind::object); }
    bool start_array(std::size_t /*size*/) { return open(Kind::list); }
    bool end_object() { return close(); }
    bool end_array() { return close(); }

    bool key(const std::string& name) {
        count_lines();
        builder_.key(name);
        return true;
    }

    bool parse_error(std::size_t position, const std::string& /*token*/, const std::exception& error) {
        count_lines();
        builder_.refuse("not valid JSON: " + syntax_advice(text_, position - 1, error.what()));
    }

private:
    /// The last character read is left out, since a number is known to have ended only on the one after it.
    void count_lines() {
        if (read_ - counted_ > 1) {
            line_ += static_cast<std::uint32_t>(std::count(counted_, read_ - 1, '\n'));
            counted_ = read_ - 1;
        }
        builder_.set_line(line_);
    }

    template <typename Integer>
    bool whole(Integer value) {
        std::array<char, 24> digits{};
        return scalar(Kind::number,
                      {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr});
    }

    bool scalar(Kind kind, std::string_view text) {
        if (!builder_.has_key()) count_lines();
        builder_.scalar(kind, text);
        return true;
    }

    bool open(Kind kind) {
        if (!builder_.has_key()) count_lines();
        builder_.open(kind);
        return true;
    }

    bool close() {
        builder_.close();
        return true;
    }

    std::string_view text_;
    DocumentBuilder builder_;
    const char* read_ = text_.data();
    const char* counted_ = text_.data();
    std::uint32_t line_;
};

}  // namespace

Document Document::parse(std::string_view text, std::string name, std::uint32_t first_line) {
    const std::string trouble = text.size() > limits::kSceneBytes ? too_large() : encoding_advice(text);
    if (!trouble.empty()) throw SceneError({{name, first_line > 1 ? first_line : 0, "", trouble}});
    return SaxHandler(text, std::move(name), first_line).parse();
}

std::string json_string(std::string_view text) {
    try {
        return nlohmann::json(text).dump();
    } catch (const nlohmann::json::type_error&) {
        throw InputError(in_quotes(text) + " is not UTF-8, so a scene cannot hold it");
    }
}

}  // namespace mixdown::scene
