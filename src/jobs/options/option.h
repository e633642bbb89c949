// The options of every command, in one table. The command line, the C++ library and the C interface all read it, and
// tools/options/generate.py makes the Python and TypeScript signatures, the man page and the manual's table from it.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "jobs/deliver/render.h"
#include "jobs/live/live_session.h"
#include "jobs/measure/measure.h"

namespace mixdown::jobs {

/// All that options can say. A command uses its part.
struct Options {
    Request request;
    RenderOutputs outputs;
    LiveRequest live;
    MeasureRequest measure;
    Path each;
    Path tracks;
    Path goldens = "golden";
    Path junit;
    Path imported = "-";
    bool plays = false;
    bool watch = false;
    bool json = false;
    bool quiet = false;
    bool imports_sound = true;
};

/// Sets of commands.
using Commands = unsigned;
namespace command {
inline constexpr Commands kRender = 1U << 0;
inline constexpr Commands kCheck = 1U << 1;
inline constexpr Commands kHash = 1U << 2;
inline constexpr Commands kGoldenUpdate = 1U << 3;
inline constexpr Commands kGoldenCheck = 1U << 4;
inline constexpr Commands kImport = 1U << 5;
inline constexpr Commands kDiff = 1U << 6;
inline constexpr Commands kInfo = 1U << 7;
inline constexpr Commands kPlan = 1U << 8;
inline constexpr Commands kMeasure = 1U << 9;
}  // namespace command

enum class Interface : std::uint8_t { command_line, cpp, python, javascript };

/// One value of an option, as text. A flag's is "true" or "false", and a variable's is "NAME=VALUE".
struct OptionValue {
    std::string text;
    std::uint64_t whole = 0;  ///< Of Type::whole, once it has been checked.

    [[nodiscard]] Path path() const { return path_of(text); }
    [[nodiscard]] bool flag() const { return text == "true"; }
};

struct Option {
    enum class Type : std::uint8_t {
        flag,
        whole,
        path,
        text,
        quantity,  ///< Text or a number, such as a time.
        layout,
        paths,
        texts,
        vars,
    };

    /// Which interfaces have it.
    enum class Offer : std::uint8_t { all, command_line, libraries };

    std::string_view name;  ///< As C++ and Python spell it. The other spellings follow from it, but for the two below.
    Type type = Type::flag;
    std::string_view value_name;  ///< For the help. One such as "s16|s24" lists the choices.
    Commands commands = 0;
    std::string_view group;
    std::string_view help;
    /// Returns false if the value is not what it `takes`.
    bool (*apply)(Options&, const OptionValue&) = nullptr;
    std::string_view takes;
    std::uint64_t min = 0;
    std::uint64_t max = 0;
    std::string_view needs;     ///< Another option's name.
    std::string_view excludes;  ///< Names, with spaces between them.
    Offer offer = Offer::all;
    std::string_view flags;        ///< On the command line, such as "-o --output".
    std::string_view script_name;  ///< In Python and JavaScript.

    [[nodiscard]] bool repeats() const { return type == Type::paths || type == Type::texts || type == Type::vars; }
    [[nodiscard]] bool is_offered(Interface front_end) const {
        return offer == Offer::all || (offer == Offer::command_line) == (front_end == Interface::command_line);
    }
    /// Such as "--keep-sound", "keep_sound" or "keepSound".
    [[nodiscard]] std::string spelled(Interface front_end) const;
};

std::span<const Option> option_table();

}  // namespace mixdown::jobs
