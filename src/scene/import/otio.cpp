#include "scene/import/otio.h"

#include <fmt/core.h>

#include <cmath>

#include "base/text.h"

namespace mixdown::scene::otio {
namespace {

/// Every usual rate of pictures and of samples divides this one.
constexpr std::int64_t kTicksASecond = 705'600'000;
/// A source's clock may count from 1970.
constexpr double kFarthestSeconds = 4e9;
constexpr std::size_t kMostWarnings = 500;

bool is_nearly_whole(double value) { return std::abs(value - static_cast<double>(math::nearest(value))) < 1e-6; }

double required_number(Node time, std::string_view name, const ImportLog& log) {
    const Node value = member(time, name);
    if (!value.is(Kind::number))
        log.refuse(value ? value : time, fmt::format(R"(a time needs a number as its "{}")", name));
    return to_number(value.text()).value_or(0);
}

}  // namespace

Node member(Node object, std::string_view name) {
    if (!object.is(Kind::object)) return {};
    for (const Node child : object) {
        if (child.name() == name) return child.is(Kind::null) ? Node() : child;
    }
    return {};
}

std::optional<double> number_in(Node node) {
    return node.is(Kind::number) || node.is(Kind::string) ? to_number(node.text()) : std::nullopt;
}

std::string_view schema_of(Node node) {
    const std::string_view schema = string_in(member(node, "OTIO_SCHEMA"));
    return schema.substr(0, schema.rfind('.'));
}

std::string label_of_item(Node item) {
    const std::string kind = lower_case(schema_of(item));
    const std::string_view name = string_in(member(item, "name"));
    return name.empty() ? "an unnamed " + kind : fmt::format("the {} {}", kind, in_quotes(name));
}

Fault ImportLog::error_at(Node node, std::string message) const {
    Fault fault = file_.fault_at(node, std::move(message));
    fault.severity = Severity::error;
    return fault;
}

void ImportLog::refuse(Node node, std::string message) const { throw SceneError({error_at(node, std::move(message))}); }

void ImportLog::warn(Node node, std::string message, Severity severity) {
    if (warnings_.size() < kMostWarnings) {
        warnings_.emplace_back(file_.fault_at(node, std::move(message))).severity = severity;
    } else if (severity == Severity::warning) {
        ++unlisted_;
    }
}

std::vector<Fault> ImportLog::warnings() const {
    std::vector<Fault> sorted = warnings_;
    std::stable_sort(sorted.begin(), sorted.end(), [](const Fault& a, const Fault& b) { return a.line < b.line; });
    if (unlisted_ > 0) sorted.push_back({file_.name(), 0, "", "and " + counted(unlisted_, "more warning")});
    return sorted;
}

Rational read_rate(Node time, const ImportLog& log) {
    const double rate = required_number(time, "rate", log);
    if (rate < 1e-3 || rate > 1e12)
        log.refuse(member(time, "rate"), fmt::format("a time cannot have the rate {}", rate));
    if (is_nearly_whole(rate)) return math::nearest(rate);
    for (const std::int64_t nominal : {24, 30, 48, 60, 120}) {
        if (std::abs(rate - static_cast<double>(nominal) / 1.001) < 0.005) return {nominal * 1000, 1001};
    }
    if (is_nearly_whole(rate * 1.001)) return {math::nearest(rate * 1.001) * 1000, 1001};
    return {math::nearest(rate * 1e6), 1'000'000};
}

Rational seconds_of(double count, const Rational& rate) {
    if (std::abs(count) < 1e12 && is_nearly_whole(count)) return Rational(math::nearest(count)) / rate;
    const double seconds = std::clamp(count / rate.to_double(), -kFarthestSeconds, kFarthestSeconds);
    return {math::nearest(seconds * kTicksASecond), kTicksASecond};
}

Rational read_moment(Node owner, std::string_view name, const ImportLog& log) {
    const Node time = member(owner, name);
    if (!time.is(Kind::object)) log.refuse(time ? time : owner, fmt::format(R"(expected a time as "{}")", name));
    const double value = required_number(time, "value", log);
    if (value == 0) return {};
    const Rational rate = read_rate(time, log);
    if (std::abs(value / rate.to_double()) > kFarthestSeconds) log.refuse(time, "this time is out of all range");
    return seconds_of(value, rate);
}

std::optional<Period> read_period(Node owner, std::string_view name, const ImportLog& log) {
    const Node range = member(owner, name);
    if (!range) return std::nullopt;
    const Rational begin = read_moment(range, "start_time", log);
    const Rational length = read_moment(range, "duration", log);
    if (length < 0) log.refuse(member(range, "duration"), "a duration cannot be negative");
    return Period{begin, begin + length};
}

}  // namespace mixdown::scene::otio
