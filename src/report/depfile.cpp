#include "report/depfile.h"

#include "report/quoting.h"

namespace mixdown::report {

// Each input is a target too, so that Make does not stop when one has been taken out of the scene and deleted.
std::string depfile_text(const std::vector<Path>& targets, const std::vector<Path>& inputs) {
    std::string rule;
    for (const Path& target : targets) rule += make_word(target) + (&target == &targets.back() ? ":" : " ");
    std::string empty_rules;
    for (const Path& input : inputs) {
        if (input == "-") continue;
        const std::string word = make_word(input);
        rule += " \\\n  " + word;
        // Make would take these for patterns, and Ninja refuses their escaped form as an output that it does not know.
        if (word.find('%') == std::string::npos) empty_rules += word + ":\n";
    }
    return rule + "\n" + empty_rules;
}

}  // namespace mixdown::report
