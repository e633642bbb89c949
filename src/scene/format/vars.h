// `${name}` in strings.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "scene/json/document.h"

namespace mixdown::scene {

class Vars {
public:
    /// The scene's own, with `replacements` in their place. Throws SceneError.
    Vars(const Document& scene, const std::map<std::string, std::string>& replacements);

    /// The document with every var filled in, outside notes. Throws SceneError.
    Document fill_in(Document document);

    /// Warnings about replacements that the scene neither declares nor has used.
    [[nodiscard]] std::vector<Fault> unused(const std::string& file) const;

private:
    class Expansion;

    std::map<std::string, Document, std::less<>> values_;
    std::set<std::string, std::less<>> undeclared_;
};

}  // namespace mixdown::scene
