// From the options that a caller gives to a checked request, with the same refusals in every interface.
#pragma once

#include <vector>

#include "jobs/options/option.h"

namespace mixdown::jobs {

/// Every failure is an InputError, which spells options as the command line does: see respell().
class OptionReader {
public:
    OptionReader(Commands command, Interface front_end) : command_(command), front_end_(front_end) {}

    /// Those that this command has in this interface.
    [[nodiscard]] std::vector<const Option*> offered() const;
    /// By the interface's own spelling.
    [[nodiscard]] const Option& find(std::string_view spelled) const;

    /// An option that repeats is given each of its values in turn.
    void give(const Option& option, std::string text);
    /// Checks how they go together.
    Options finish() &&;

private:
    [[nodiscard]] const Option* given(std::string_view name) const;

    Commands command_;
    Interface front_end_;
    Options options_;
    std::vector<const Option*> given_;
};

/// Messages name options by their flags. This gives them the spelling of another interface, and leaves what stands in
/// double quotes, which is the user's text.
std::string respell(std::string_view message, Interface front_end);

}  // namespace mixdown::jobs
