// A JSON object read against its Form, and the values that need nothing but their field to be understood.
#pragma once

#include <array>
#include <bitset>
#include <optional>

#include "base/function_ref.h"
#include "scene/format/fields.h"
#include "scene/json/diagnostics.h"

namespace mixdown::scene {

/// A value and the field that describes it. Each reader gives nothing if the value is absent, or is at fault.
struct Entry {
    Node node;
    const Field* field = nullptr;
    Diagnostics* faults = nullptr;

    explicit operator bool() const { return static_cast<bool>(node); }
    /// A part of this value, under the same field.
    [[nodiscard]] Entry part(Node inner) const { return {inner, field, faults}; }

    [[nodiscard]] std::optional<bool> flag() const;
    /// Within the field's range, and whole if the field says so.
    [[nodiscard]] std::optional<double> number() const;
    [[nodiscard]] std::optional<std::int64_t> whole() const;
    [[nodiscard]] std::optional<std::uint64_t> seed() const;
    /// A string that is not empty.
    [[nodiscard]] std::optional<std::string_view> name() const;
    /// The value of the enumerator that the word stands for.
    [[nodiscard]] std::optional<std::size_t> word() const;
    /// The same, but any other value is no fault.
    [[nodiscard]] std::optional<std::size_t> known_word() const;
    template <typename Enumeration>
    [[nodiscard]] Enumeration word_or(Enumeration fallback) const {
        return static_cast<Enumeration>(word().value_or(static_cast<std::size_t>(fallback)));
    }

    /// Visits the members of an object whose keys are the writer's own names, each name once.
    void for_each_named(FunctionRef<void(Node)> visit) const;

    /// False, with a fault if the value is there, unless it is of `kind`.
    [[nodiscard]] bool expect(Kind kind) const;
    /// `value`, or the end of the field's range if it misses that by no more than a script's rounding.
    [[nodiscard]] double snapped(double value) const;
    /// False, with a fault, unless the field's range holds `value`.
    [[nodiscard]] bool in_range(double value, std::string_view unit = "") const;
    /// Reports a value that is not `wanted`.
    std::nullopt_t mismatch(std::string_view wanted) const;
    std::nullopt_t refuse(std::string message) const;
};

class Object {
public:
    /// An absent node has no members. Reports one that is not an object, and repeated keys.
    Object(Node node, const Form& form, Diagnostics& faults);
    /// The object inside `entry`, checked for all of its field's uses.
    Object(const Entry& entry, std::string_view what);

    /// Reports and drops the members that are unknown, or that do not fit `uses`. `what` names the object: "a tone".
    void check(Uses uses, std::string_view what);
    /// The same for those that have no meaning in an int16 scene.
    void check_integer();
    /// Takes those members of `other` that fit `uses`, and that this object lacks.
    void inherit(Node other, Uses uses);
    /// Takes `member` as its own if it fits this object's uses, unless the object has its key or has withheld it.
    void adopt(Node member);
    /// Leaves the key at its default, whatever might be inherited or adopted.
    void withhold(Key key) { withheld_.set(index_of(key)); }
    void replace(Node member);
    void drop(Key key) { present_[index_of(key)] = false; }

    /// Appends bytes that are equal only for equal members.
    void fingerprint(Key key, std::string& bytes) const;

    [[nodiscard]] Node node() const { return node_; }
    [[nodiscard]] bool has(Key key) const { return present_[index_of(key)]; }
    [[nodiscard]] bool inherits(Key key) const { return has(key) && inherited_[index_of(key)]; }
    /// Whether it has the member, and not by inheritance.
    [[nodiscard]] bool owns(Key key) const { return has(key) && !inherited_[index_of(key)]; }
    Entry operator[](Key key) const {
        return has(key) ? Entry{member_at(key), form_->find(key, uses_), faults_} : Entry{};
    }

private:
    /// A union, so that one which was never set may be copied.
    union Slot {
        const char* record;
    };

    [[nodiscard]] Node member_at(Key key) const { return has(key) ? Node(members_[index_of(key)].record) : Node(); }
    void put(Node member) {
        members_[index_of(member.key())].record = member.address();
        present_[index_of(member.key())] = true;
    }
    void report_misfit(Node member, std::string_view what) const;

    Node node_;
    const Form* form_;
    Diagnostics* faults_;
    Uses uses_ = use::kAny;
    std::bitset<kKeyCount> present_;
    std::bitset<kKeyCount> inherited_;
    std::bitset<kKeyCount> withheld_;
    /// Only the present ones are initialised. An object is built for every event, so its cost must not grow with the
    /// number of keys that the format has.
    std::array<Slot, kKeyCount> members_;
};

}  // namespace mixdown::scene
