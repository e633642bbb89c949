// A request's options, which come from a caller who may have misspelt or mistyped them.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "jobs/deliver/render.h"

namespace mixdown::bindings {

using Json = nlohmann::json;

/// Null counts as absent. Each function throws InputError for a value of another type.
class JobOptions {
public:
    explicit JobOptions(const Json& values) : values_(values) {}

    const Json* take(const char* name);
    std::optional<std::string> text(const char* name);
    /// Empty if it is absent.
    Path path(const char* name);
    /// Text, or a number as a scene would write it.
    std::optional<std::string> text_or_number(const char* name);
    std::optional<std::uint64_t> whole(const char* name, std::uint64_t least, std::uint64_t most);
    std::optional<bool> flag(const char* name);

    /// Throws InputError for one that nothing has asked for.
    void refuse_the_rest() const;

private:
    const Json& values_;
    std::vector<std::string_view> known_;
};

/// The options of every command.
void read_scene_options(JobOptions& options, jobs::Request& request);
jobs::RangeRequest read_range(JobOptions& options);
jobs::RenderOutputs read_outputs(JobOptions& options);

}  // namespace mixdown::bindings
