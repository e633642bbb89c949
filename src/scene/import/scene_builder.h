// Builds the scene that a timeline stands for. Each value has the line of what it came from.
#pragma once

#include "scene/json/document.h"

namespace mixdown::scene::otio {

class SceneBuilder {
public:
    explicit SceneBuilder(const std::string& name) : out_(name, 0) {}

    /// What follows comes from `source`.
    void from(Node source) { out_.set_line(source.line()); }

    /// The value that follows is the member `key`.
    SceneBuilder& operator[](Key key) {
        out_.key(spelling(key));
        return *this;
    }
    SceneBuilder& operator[](std::string_view name) {
        out_.key(without_vars(name));
        return *this;
    }

    void text(std::string_view value) { out_.scalar(Kind::string, without_vars(value)); }
    void number(std::string_view digits) { out_.scalar(Kind::number, digits); }
    void number(std::int64_t value) { number(std::to_string(value)); }
    void yes() { out_.scalar(Kind::boolean, "true"); }
    /// Nothing for an empty text.
    void note(std::string_view remark) {
        if (!remark.empty()) (*this)[Key::note].out_.scalar(Kind::string, remark);
    }

    void open(Kind kind) { out_.open(kind); }
    void close() { out_.close(); }
    [[nodiscard]] std::size_t bytes() const { return out_.bytes(); }
    Document finish() { return out_.finish(); }

private:
    /// An editor's names are meant as they stand.
    static std::string without_vars(std::string_view text) {
        std::string escaped(text);
        for (std::size_t at = escaped.find("${"); at != std::string::npos; at = escaped.find("${", at + 3))
            escaped.insert(at, 1, '$');
        return escaped;
    }

    DocumentBuilder out_;
};

}  // namespace mixdown::scene::otio
