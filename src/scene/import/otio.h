// The values that an OpenTimelineIO file is made of, and what is said about them.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "base/rational.h"
#include "scene/json/document.h"

namespace mixdown::scene::otio {

/// Absent if `object` is, and for a member that is null.
Node member(Node object, std::string_view name);
template <typename... Names>
Node member(Node object, std::string_view name, Names... inner) {
    return member(member(object, name), inner...);
}

/// Empty for anything but a string.
inline std::string_view string_in(Node node) { return node.is(Kind::string) ? node.text() : std::string_view(); }
/// Also one in quotes, as metadata that came from XML has them.
std::optional<double> number_in(Node node);
inline bool is_flag(Node node, bool value) { return node.is(Kind::boolean) && (node.text() == "true") == value; }

/// "Clip" for an object of the schema "Clip.2". Empty for a value that has none.
std::string_view schema_of(Node node);
/// Such as `the clip "door"`.
std::string label_of_item(Node item);

/// In seconds.
struct Period {
    Rational begin;
    Rational end;

    [[nodiscard]] Rational length() const { return end - begin; }
    [[nodiscard]] bool empty() const { return !(begin < end); }
    [[nodiscard]] bool holds(const Rational& time) const { return !(time < begin) && !(end < time); }
    [[nodiscard]] Period within(const Period& other) const {
        return {std::max(begin, other.begin), std::min(end, other.end)};
    }
};

/// Collects the warnings about one file, and ends its reading at an error.
class ImportLog {
public:
    explicit ImportLog(const Document& file) : file_(file) {}

    [[noreturn]] void refuse(Node node, std::string message) const;
    [[nodiscard]] Fault error_at(Node node, std::string message) const;
    void warn(Node node, std::string message, Severity severity = Severity::warning);

    /// In file order.
    [[nodiscard]] std::vector<Fault> warnings() const;

private:
    const Document& file_;
    std::vector<Fault> warnings_;
    std::int64_t unlisted_ = 0;
};

/// The rate of a RationalTime. 23.976 and its kin become the /1001 rates that they stand for.
Rational read_rate(Node time, const ImportLog& log);
/// `count` units of a rate, in seconds, without the noise that floating point has left in a fraction of one.
Rational seconds_of(double count, const Rational& rate);
/// The RationalTime `name` of `owner`, which has to be there.
Rational read_moment(Node owner, std::string_view name, const ImportLog& log);
/// The TimeRange `name` of `owner`, if it has one.
std::optional<Period> read_period(Node owner, std::string_view name, const ImportLog& log);

}  // namespace mixdown::scene::otio
