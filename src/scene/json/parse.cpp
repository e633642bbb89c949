// From text to a Document in one pass. nlohmann's parser, which takes ten times as long, reads the strings that have
// escapes and words the errors.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/limits.h"
#include "base/text.h"
#include "scene/json/document.h"
#include "scene/json/syntax_advice.h"

namespace mixdown::scene {
namespace {

/// Keeps what the parser says of the first fault.
struct Complaint : nlohmann::detail::json_sax_acceptor<nlohmann::json> {
    bool parse_error(std::size_t position, const std::string& /*token*/, const std::exception& error) {
        offset = position - 1;
        text = error.what();
        return false;
    }

    std::size_t offset = 0;
    std::string text;
};

/// Recursive descent, as deep as the builder allows. It takes comments of both kinds. The text has no NUL in it.
class Scanner {
public:
    Scanner(std::string_view text, std::string name, std::uint32_t first_line)
        : text_(text), builder_(std::move(name), 2 * text.size()), first_line_(first_line), line_(first_line) {}

    Document parse() {
        if (text_.starts_with("\xef\xbb\xbf")) at_ = 3;
        value();
        if (next() != '\0') refuse();
        return builder_.finish();
    }

private:
    [[nodiscard]] char peek(std::size_t ahead = 0) const {
        return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
    }
    bool take(char letter) { return peek() == letter && ++at_ > 0; }

    /// The next letter that is neither space nor comment.
    char next() {
        for (;; ++at_) {
            const char letter = peek();
            if (letter == '\n') ++line_;
            if (letter == '/') {
                skip_comment();
            } else if (letter != ' ' && letter != '\n' && letter != '\r' && letter != '\t') {
                return letter;
            }
        }
    }

    /// Stops on its last letter.
    void skip_comment() {
        if (peek(1) == '/') {
            at_ = std::min(text_.find_first_of("\r\n", at_), text_.size()) - 1;
            return;
        }
        const std::size_t end = peek(1) == '*' ? text_.find("*/", at_ + 2) : std::string_view::npos;
        if (end == std::string_view::npos) refuse();
        line_ += static_cast<std::uint32_t>(std::ranges::count(text_.substr(at_, end - at_), '\n'));
        at_ = end + 1;
    }

    /// A member is on the line of its key.
    void value() {
        const char first = next();
        if (!builder_.has_key()) builder_.set_line(line_);
        switch (first) {
            case '{': return children(Kind::object, '}');
            case '[': return children(Kind::list, ']');
            case '"': return builder_.scalar(Kind::string, string());
            case 't': return word(Kind::boolean, "true");
            case 'f': return word(Kind::boolean, "false");
            case 'n': return word(Kind::null, "null");
            default: return builder_.scalar(Kind::number, number());
        }
    }

    void children(Kind kind, char closing) {
        ++at_;
        builder_.open(kind);
        for (bool more = next() != closing; more; more = next() == ',' && take(',')) {
            if (kind == Kind::object) {
                if (next() != '"') refuse();
                builder_.set_line(line_);
                builder_.key(string());
                if (next() != ':') refuse();
                ++at_;
            }
            value();
        }
        if (!take(closing)) refuse();
        builder_.close();
    }

    void word(Kind kind, std::string_view spelled) {
        if (!text_.substr(at_).starts_with(spelled)) refuse();
        at_ += spelled.size();
        builder_.scalar(kind, spelled);
    }

    void digits() {
        if (!is_digit(peek())) refuse();
        while (is_digit(peek())) ++at_;
    }

    std::string_view number() {
        constexpr std::size_t kSurelyFinite = 300;
        const std::size_t begin = at_;
        take('-');
        if (!take('0')) digits();
        if (take('.')) digits();
        const bool scaled = take('e') || take('E');
        if (scaled && !take('+')) take('-');
        if (scaled) digits();
        const std::string_view spelled = text_.substr(begin, at_ - begin);
        if ((scaled || spelled.size() > kSurelyFinite) && !nlohmann::json::accept(spelled)) refuse();
        return spelled == "-0" ? "0" : spelled;
    }

    /// Valid until the next call.
    std::string_view string() {
        const std::size_t begin = at_++;
        bool plain = true;
        for (char letter = peek(); letter != '"'; ++at_, letter = peek()) {
            if (static_cast<unsigned char>(letter) < ' ') refuse();
            plain = plain && letter != '\\' && static_cast<unsigned char>(letter) < 0x80;
            if (letter == '\\') ++at_;
        }
        const std::string_view quoted = text_.substr(begin, ++at_ - begin);
        if (plain) return quoted.substr(1, quoted.size() - 2);
        const nlohmann::json decoded = nlohmann::json::parse(quoted, nullptr, /*allow_exceptions=*/false);
        if (!decoded.is_string()) refuse();
        return decoded_ = decoded.get<std::string>();
    }

    [[noreturn]] void refuse() {
        Complaint complaint;
        nlohmann::json::sax_parse(text_, &complaint, nlohmann::json::input_format_t::json, /*strict=*/true,
                                  /*ignore_comments=*/true);
        const std::string_view before = text_.substr(0, std::min(complaint.offset, text_.size() - 1));
        builder_.set_line(first_line_ + static_cast<std::uint32_t>(std::ranges::count(before, '\n')));
        builder_.refuse("not valid JSON: " + syntax_advice(text_, complaint.offset, complaint.text));
    }

    std::string_view text_;
    DocumentBuilder builder_;
    std::uint32_t first_line_;
    std::uint32_t line_;
    std::size_t at_ = 0;
    std::string decoded_;
};

}  // namespace

Document Document::parse(std::string_view text, std::string name, std::uint32_t first_line) {
    const std::string trouble = text.size() > limits::kSceneBytes ? too_large() : encoding_advice(text);
    if (!trouble.empty()) throw SceneError({{name, first_line > 1 ? first_line : 0, "", trouble}});
    return Scanner(text, std::move(name), first_line).parse();
}

std::string json_string(std::string_view text) {
    try {
        return nlohmann::json(text).dump();
    } catch (const nlohmann::json::type_error&) {
        throw InputError(in_quotes(text) + " is not UTF-8, so a scene cannot hold it");
    }
}

}  // namespace mixdown::scene
