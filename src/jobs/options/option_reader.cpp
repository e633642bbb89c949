#include "jobs/options/option_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "base/text.h"
#include "jobs/deliver/file_names.h"

namespace mixdown::jobs {
namespace {

std::string flag_of(const Option& option) { return option.spelled(Interface::command_line); }

/// In decimal only: strtoull() would read 010 as 8, and -1 as 2^64 - 1.
bool read_whole(const Option& option, OptionValue& value) {
    const char* const end = value.text.data() + value.text.size();
    const std::from_chars_result read = std::from_chars(value.text.data(), end, value.whole);
    return read.ec == std::errc() && read.ptr == end && option.min <= value.whole && value.whole <= option.max;
}

void check_watched_outputs(const RenderOutputs& outputs) {
    std::vector names{outputs.report, outputs.plot, outputs.depfile};
    names.insert(names.end(), outputs.mixes.begin(), outputs.mixes.end());
    for (const Path& output : names) {
        if (output == "-") throw InputError("--watch replaces its outputs, so none can go to standard output");
    }
}

}  // namespace

std::vector<const Option*> OptionReader::offered() const {
    std::vector<const Option*> options;
    for (const Option& option : option_table()) {
        if ((option.commands & command_) != 0 && option.is_offered(front_end_)) options.push_back(&option);
    }
    return options;
}

const Option& OptionReader::find(std::string_view spelled) const {
    NearMiss near(spelled);
    for (const Option* option : offered()) {
        if (option->spelled(front_end_) == spelled) return *option;
        near.consider(option->spelled(front_end_));
    }
    throw InputError(fmt::format("this call has no option {}{}", in_quotes(spelled), near.advice()));
}

void OptionReader::give(const Option& option, std::string text) {
    using Type = Option::Type;
    OptionValue value{std::move(text)};
    const auto refuse = [&](std::string_view wanted) {
        throw InputError(fmt::format("{} takes {}, not {}", flag_of(option), wanted, in_quotes(value.text)));
    };
    if (option.type == Type::path || option.type == Type::paths) {
        if (value.text.empty()) throw InputError(flag_of(option) + " is empty");
        if (value.text.find('\0') != std::string::npos) refuse("a path");
    }
    if (option.type == Type::whole && !read_whole(option, value))
        refuse(fmt::format("a whole number from {} to {}", option.min, option.max));
    if (!option.apply(options_, value))
        refuse(option.type == Type::layout ? Layout::keys_in_words() : std::string(option.takes));
    if (option.type != Type::flag || value.flag()) given_.push_back(&option);
}

const Option* OptionReader::given(std::string_view name) const {
    const auto found = std::ranges::find(given_, name, &Option::name);
    return found != given_.end() ? *found : nullptr;
}

Options OptionReader::finish() && {
    for (const Option* option : given_) {
        if (!option->needs.empty() && given(option->needs) == nullptr) {
            const Option& needed = *std::ranges::find(option_table(), option->needs, &Option::name);
            throw InputError(fmt::format("{} needs {}", flag_of(*option), flag_of(needed)));
        }
        for (const std::string_view name : words_of(option->excludes)) {
            if (const Option* other = given(name))
                throw InputError(fmt::format("{} cannot go with {}", flag_of(*option), flag_of(*other)));
        }
    }
    check_name(options_.imported, "a scene", ".json");
    check_name(options_.measure.sheet, "a sheet", ".html .htm");
    if (options_.json && options_.measure.sheet == "-") throw InputError("only one output can go to standard output");
    if (options_.plays && options_.outputs.mixes.size() > 1) throw InputError("--live takes one -o");
    // A batch's names are patterns, which it checks once they are filled in.
    if ((command_ == command::kRender || command_ == command::kPlan) && options_.each.empty() &&
        options_.tracks.empty())
        check_output_names(options_.request, options_.outputs);
    if (options_.watch && !options_.plays) check_watched_outputs(options_.outputs);
    check_name(options_.live.record, "a record", ".json");
    check_name(options_.junit, "JUnit's results", ".xml");
    return std::move(options_);
}

std::string respell(std::string_view message, Interface front_end) {
    std::string text;
    bool quoted = false;
    for (std::size_t at = 0; at < message.size();) {
        const bool starts_flag = !quoted && message[at] == '-' && (at == 0 || is_space(message[at - 1]));
        const std::string_view word =
            message.substr(at, starts_flag ? message.find_first_not_of("-abcdefghijklmnopqrstuvwxyz", at) - at : 1);
        const auto table = starts_flag ? option_table() : std::span<const Option>();
        const auto option = std::ranges::find_if(
            table, [&](const Option& row) { return row.is_offered(front_end) && flag_of(row) == word; });
        text += option != table.end() ? '"' + option->spelled(front_end) + '"' : std::string(word);
        quoted = quoted != (word == "\"");
        at += word.size();
    }
    return text;
}

}  // namespace mixdown::jobs
