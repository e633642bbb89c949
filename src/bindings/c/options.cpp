#include "bindings/c/options.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"

namespace mixdown::bindings {
namespace {

[[noreturn]] void refuse_value(std::string_view name, std::string_view wanted, const Json& value) {
    throw InputError(fmt::format("the option \"{}\" takes {}, not {}", name, wanted,
                                 value.is_primitive() ? value.dump() : std::string("an ") + value.type_name()));
}

Path path_in(std::string_view name, const Json& value) {
    const std::string text = value.is_string() ? value.get<std::string>() : "";
    if (text.empty() || text.find('\0') != std::string::npos) refuse_value(name, "a path", value);
    return path_of(text);
}

/// As --var would give it, so that a golden reads the same whoever has made it.
std::string var_text(const Json& value) {
    return value.is_string() && !Json::accept(value.get_ref<const std::string&>()) ? value.get<std::string>()
                                                                                   : value.dump();
}

std::optional<audio::Encoding> read_encoding(JobOptions& options) {
    const std::optional<std::string> name = options.text("format");
    if (!name) return std::nullopt;
    const std::optional<audio::Encoding> encoding = jobs::encoding_named(*name);
    if (!encoding) refuse_value("format", "s16, s24 or f32", *name);
    return encoding;
}

}  // namespace

const Json* JobOptions::take(const char* name) {
    known_.emplace_back(name);
    const auto found = values_.find(name);
    return found == values_.end() || found->is_null() ? nullptr : &*found;
}

std::optional<std::string> JobOptions::text(const char* name) {
    const Json* value = take(name);
    if (value != nullptr && !value->is_string()) refuse_value(name, "text", *value);
    return value != nullptr ? std::optional(value->get<std::string>()) : std::nullopt;
}

Path JobOptions::path(const char* name) {
    const Json* value = take(name);
    return value != nullptr ? path_in(name, *value) : Path();
}

std::optional<std::string> JobOptions::text_or_number(const char* name) {
    const Json* value = take(name);
    if (value == nullptr) return std::nullopt;
    if (!value->is_string() && !value->is_number()) refuse_value(name, "a number or text", *value);
    return value->is_string() ? value->get<std::string>() : value->dump();
}

std::optional<std::uint64_t> JobOptions::whole(const char* name, std::uint64_t least, std::uint64_t most) {
    const Json* value = take(name);
    if (value == nullptr) return std::nullopt;
    if (!value->is_number_unsigned() || value->get<std::uint64_t>() < least || value->get<std::uint64_t>() > most)
        refuse_value(name, fmt::format("a whole number from {} to {}", least, most), *value);
    return value->get<std::uint64_t>();
}

std::optional<bool> JobOptions::flag(const char* name) {
    const Json* value = take(name);
    if (value != nullptr && !value->is_boolean()) refuse_value(name, "true or false", *value);
    return value != nullptr ? std::optional(value->get<bool>()) : std::nullopt;
}

void JobOptions::refuse_the_rest() const {
    for (const auto& [name, value] : values_.items()) {
        if (std::ranges::find(known_, name) != known_.end()) continue;
        NearMiss near(name);
        for (const std::string_view known : known_) near.consider(known);
        throw InputError(fmt::format("this call has no option {}{}", in_quotes(name), near.advice()));
    }
}

void read_scene_options(JobOptions& options, jobs::Request& request) {
    request.scene.folder = options.path("folder");
    if (!request.scene.folder.empty() && !request.scene.file.empty())
        throw InputError("the option \"folder\" is for a scene in memory: a file's paths count from its own folder");
    request.strict = options.flag("strict").value_or(false);
    request.speed.threads = static_cast<int>(options.whole("threads", 1, render::kMostThreads).value_or(0));

    scene::Overrides& overrides = request.overrides;
    overrides.seed = options.whole("seed", 0, UINT64_MAX);
    overrides.duration = options.text_or_number("duration");
    if (const std::optional<std::string> layout = options.text_or_number("channels")) {
        overrides.channels = scene::channels_named(*layout);
        if (!overrides.channels) refuse_value("channels", R"(1, 2, "5.1" or "7.1")", *layout);
    }
    if (const Json* vars = options.take("vars")) {
        if (!vars->is_object()) refuse_value("vars", "names with their values", *vars);
        for (const auto& [name, value] : vars->items()) overrides.vars[name] = var_text(value);
    }
    if (const Json* media = options.take("media")) {
        if (!media->is_array()) refuse_value("media", "a list of folders", *media);
        for (const Json& folder : *media) overrides.media.push_back(path_in("media", folder));
    }
}

jobs::RangeRequest read_range(JobOptions& options) {
    return {options.text_or_number("start"), options.text_or_number("end")};
}

jobs::RenderOutputs read_outputs(JobOptions& options) {
    jobs::RenderOutputs outputs{.mix = options.path("output"), .stems = options.path("stems")};
    outputs.plot = options.path("plot");
    if (const Json* report = options.take("report"); report != nullptr && *report != false) {
        outputs.report_json = true;
        if (*report != true) outputs.report = path_in("report", *report);
    }
    outputs.format.encoding = read_encoding(options);
    outputs.format.dither = options.flag("dither").value_or(false);
    if (const auto bitrate = options.whole("bitrate", 1000, 10'000'000))
        outputs.format.bitrate = static_cast<int>(*bitrate);
    outputs.format.language = options.text("language").value_or("");
    outputs.stems_limited = options.flag("stemsLimited").value_or(false);
    outputs.keep_sound = options.flag("keepSound").value_or(false);
    outputs.samples = options.flag("samples").value_or(outputs.mix.empty() && outputs.stems.empty());
    return outputs;
}

}  // namespace mixdown::bindings
