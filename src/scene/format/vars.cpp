#include "scene/format/vars.h"

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "scene/format/object.h"
#include "scene/json/syntax_advice.h"

namespace mixdown::scene {
namespace {

Document replacement_value(const std::string& text) {
    try {
        return Document::parse(text, "");
    } catch (const SceneError&) {
        return Document::of_string(text, "");
    }
}

}  // namespace

/// One pass over a document. A var's own value may mention others.
class Vars::Expansion {
public:
    Expansion(Vars& vars, const Document& source)
        : vars_(vars), builder_(source.name(), source.bytes()), faults_(source) {
        fill(source.root());
        faults_.throw_if_failed();
    }

    Document result() { return builder_.finish(); }

private:
    void fill(Node node) {
        if (active_.empty()) {
            user_ = node;
            builder_.set_line(node.line());
        }
        spend(node.is(Kind::list) || node.is(Kind::object) ? 1 : node.text().size());
        if (node.is(Kind::string)) return fill_string(node);
        if (!node.is(Kind::list) && !node.is(Kind::object)) return builder_.copy(node);
        builder_.open(node.kind());
        for (const Node child : node) {
            if (node.is(Kind::object)) fill_key(child);
            const bool remark = child.key() == Key::note && child.is(Kind::string);
            if (active_.empty() && (remark || child.key() == Key::vars)) {
                builder_.copy(child);
            } else {
                fill(child);
            }
        }
        builder_.close();
    }

    void fill_key(Node member) {
        if (active_.empty()) user_ = member;
        builder_.key(filled(member.name()));
    }

    void fill_string(Node node) {
        const std::string_view text = node.text();
        if (!text.starts_with("${") || text.find('}') != text.size() - 1)
            return builder_.scalar(Kind::string, filled(text));
        const std::string_view name = text.substr(2, text.size() - 3);
        if (active_.empty()) builder_.from_var(name);
        const bool found = with_value(name, [&](Node value) { fill(value); });
        if (!found) builder_.copy(node);
    }

    std::string filled(std::string_view text) {
        spend(text.size());
        std::string result;
        for (std::size_t open = text.find("${"); open != std::string_view::npos; open = text.find("${")) {
            result += text.substr(0, open);
            if (open > 0 && text[open - 1] == '$') {
                result += '{';
                text.remove_prefix(open + 2);
                continue;
            }
            const std::size_t close = text.find('}', open);
            if (close == std::string_view::npos) {
                faults_.error(user_, R"("${" has no closing brace; write "$${" for the characters themselves)");
                break;
            }
            const std::string_view name = text.substr(open + 2, close - open - 2);
            with_value(name, [&](Node value) {
                if (!value.is(Kind::list) && !value.is(Kind::object)) return void(result += filled(value.text()));
                faults_.error(user_,
                              "the var " + in_quotes(name) + " is a list or an object, so it must be the whole string");
            });
            text.remove_prefix(close + 1);
        }
        return result += text;
    }

    bool with_value(std::string_view name, FunctionRef<void(Node)> use) {
        const auto found = vars_.values_.find(name);
        if (found == vars_.values_.end()) {
            if (!unknown_.emplace(name).second) return false;
            NearMiss near(name);
            for (const auto& known : vars_.values_) near.consider(known.first);
            faults_.error(user_, "no var is named " + in_quotes(name) + near.advice());
            return false;
        }
        if (std::find(active_.begin(), active_.end(), name) != active_.end() || active_.size() == limits::kNesting) {
            faults_.error(user_,
                          "the var " + in_quotes(name) + " is part of a cycle of vars, or of a chain of over 64");
            faults_.throw_if_failed();
        }
        vars_.undeclared_.erase(found->first);
        active_.push_back(name);
        use(found->second.root());
        active_.pop_back();
        return true;
    }

    /// Vars that mention vars can grow exponentially, so the scene's size limit holds for what they add too.
    void spend(std::size_t bytes) {
        constexpr std::size_t kOverhead = 10;
        if (active_.empty()) return;
        added_ += bytes + kOverhead;
        if (added_ > limits::kSceneBytes) builder_.refuse("with its vars filled in, " + too_large());
    }

    Vars& vars_;
    DocumentBuilder builder_;
    Diagnostics faults_;
    Node user_;                             ///< The node of the source that is being filled in.
    std::vector<std::string_view> active_;  ///< The vars whose values are being read.
    std::set<std::string, std::less<>> unknown_;
    std::size_t added_ = 0;
};

Vars::Vars(const Document& scene, const std::map<std::string, std::string>& replacements) {
    Diagnostics faults(scene);
    const Entry declared{scene.root().find(Key::vars), scene_form().find(Key::vars, use::kAny), &faults};
    declared.for_each_named([&](Node member) {
        DocumentBuilder builder("", 0);
        builder.copy(member);
        values_.emplace(member.name(), builder.finish());
    });
    faults.throw_if_failed();
    for (const auto& [name, text] : replacements) {
        if (values_.insert_or_assign(name, replacement_value(text)).second) undeclared_.insert(name);
    }
}

Document Vars::fill_in(Document document) {
    if (!document.mentions_vars()) return document;
    return Expansion(*this, document).result();
}

std::vector<Fault> Vars::unused(const std::string& file) const {
    std::vector<Fault> warnings;
    for (const std::string& name : undeclared_) {
        NearMiss near(name);
        for (const auto& known : values_) {
            if (!undeclared_.contains(known.first)) near.consider(known.first);
        }
        warnings.push_back({file, 0, "", "the scene has no var " + in_quotes(name) + " to replace" + near.advice()});
    }
    return warnings;
}

}  // namespace mixdown::scene
