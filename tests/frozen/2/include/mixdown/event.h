// The parts of a command: its fields, its target and its time. They mean what they do in a scene's event.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "mixdown/scene.h"

namespace mixdown {
inline namespace v1 {

class Value;

/// Such as {{"gain", "-6dB"}, {"pitch", 1.5}, {"loop", true}}.
using Fields = std::vector<std::pair<std::string, Value>>;

/// A JSON value. A string stays text: no "${var}" in it is filled in.
class MIXDOWN_API Value {
public:
    Value(std::nullptr_t) : json_("null") {}
    Value(bool truth) : json_(truth ? "true" : "false") {}
    template <std::integral Whole>
    Value(Whole number) : json_(std::to_string(number)) {}
    /// These two throw for a number that is not finite.
    Value(float number);
    Value(double number);
    /// These three throw for text that is not UTF-8.
    Value(std::string_view text);
    Value(const std::string& text) : Value(std::string_view(text)) {}
    Value(const char* text) : Value(std::string_view(text)) {}

    /// For a position, keys or effects: Value::list({1, 0, -2.5}).
    static Value list(const std::vector<Value>& items);
    /// For an envelope, an effect or a duck: Value::object({{"attack", 0.1}}).
    static Value object(const Fields& fields);

    [[nodiscard]] const std::string& json() const noexcept { return json_; }

private:
    std::string json_;
};

/// Stands for a voice by its id. It is safe to keep: once the voice has ended, commands to it do nothing.
/// If you choose the "id" yourself, it stands for whichever voice was last started with that id.
struct Voice {
    std::string id;  ///< Empty for no voice.

    friend bool operator==(const Voice&, const Voice&) = default;
};

/// A Voice, or the name of a bus, of "master" or "listener", or a voice's id. A name that is unknown is an error.
struct Target {
    Target(Voice voice) : name(std::move(voice.id)), may_be_gone(true) {}
    Target(std::string text) : name(std::move(text)) {}
    Target(const char* text) : name(text) {}

    std::string name;
    bool may_be_gone = false;
};

/// By default at once: on the next frame that is mixed. So is a time that has passed. A delay is capped at an hour.
struct When {
    static When after(double seconds) { return {seconds, -1}; }
    /// On that frame of Mixer::now()'s timeline.
    static When at(std::int64_t frame) { return {0, frame}; }

    double delay = 0;         ///< In seconds.
    std::int64_t frame = -1;  ///< It replaces the delay, unless it is negative.
};

}  // namespace v1
}  // namespace mixdown
