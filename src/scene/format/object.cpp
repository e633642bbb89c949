#include "scene/format/object.h"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>
#include <charconv>
#include <cmath>
#include <unordered_set>

#include "base/math.h"
#include "base/text.h"

namespace mixdown::scene {
namespace {

std::string shown(Node node) {
    if (node.is(Kind::list)) return "a list";
    if (node.is(Kind::object)) return "an object";
    return node.is(Kind::string) ? in_quotes(node.text()) : std::string(node.text().substr(0, 40));
}

std::string range_in_words(Range range, std::string_view unit) {
    if (range.lowest == range.highest) return fmt::format("{}", range.lowest);
    if (range.ends == Range::open_below)
        return fmt::format("above {} and at most {}{}", range.lowest, range.highest, unit);
    return fmt::format("from {} to {}{}{}", range.lowest, range.ends == Range::open_above ? "below " : "",
                       range.highest, unit);
}

/// Our key for one that other tools use, where the two are too unlike for a spelling suggestion.
std::string_view usual_key(std::string_view foreign) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 14> kSynonyms{{
        {"volume", "gain"},
        {"level", "gain"},
        {"duration", "for"},
        {"length", "for"},
        {"time", "at"},
        {"start", "at"},
        {"freq", "hz"},
        {"frequency", "hz"},
        {"speed", "pitch"},
        {"sample_rate", "rate"},
        {"tempo", "bpm"},
        {"path", "file"},
        {"wet", "mix"},
        {"comment", "note"},
    }};
    for (const auto& [theirs, ours] : kSynonyms) {
        if (theirs == foreign) return ours;
    }
    return foreign;
}

std::string_view misfit_advice(Key key, Uses uses, Uses fits) {
    if (key == Key::effects && (uses & (use::kStart | use::kSound | use::kSetVoice)) != 0) {
        return "; a tone or a stream takes its effects from a bus";
    }
    if (key == Key::loudness && (uses & use::kBus) != 0)
        return R"(; it belongs in the scene's "master", or for each clip in the bus's "defaults")";
    if ((uses & use::kStart) != 0 && (fits & ~use::kSound) == 0) return "; it belongs in a named sound";
    if ((uses & use::kStart) != 0 && (fits & use::kBus) != 0) return "; it belongs on a bus";
    return fits == use::kMaster ? "; it belongs in the scene's \"master\"" : "";
}

}  // namespace

std::nullopt_t Entry::refuse(std::string message) const {
    faults->error(node, std::move(message));
    return std::nullopt;
}

std::nullopt_t Entry::mismatch(std::string_view wanted) const {
    std::string advice;
    if (node.is(Kind::string)) {
        const std::string text = folded(node.text());
        const bool literal =
            field->type != Type::word && (to_number(text) || text == "true" || text == "false" || text == "null");
        advice = literal ? "; write it without the quotes" : typing_advice(text);
    }
    return refuse(fmt::format("expected {}, not {}{}", wanted, shown(node), advice));
}

bool Entry::expect(Kind kind) const {
    constexpr std::array kWanted{"null", "true or false", "a number", "a string", "a list", "an object"};
    if (node && !node.is(kind)) mismatch(kWanted[static_cast<std::size_t>(kind)]);
    return node.is(kind);
}

double Entry::snapped(double value) const {
    const double end = std::clamp(value, field->range.lowest, field->range.highest);
    return std::abs(value - end) <= 1e-9 ? end : value;
}

bool Entry::in_range(double value, std::string_view unit) const {
    if (field->range.holds(value)) return true;
    refuse(fmt::format("{} is out of range: {} must be {}", shown(node), spelling(field->key),
                       range_in_words(field->range, unit)));
    return false;
}

std::optional<bool> Entry::flag() const {
    if (!expect(Kind::boolean)) return std::nullopt;
    return node.text() == "true";
}

std::optional<double> Entry::number() const {
    if (!expect(Kind::number)) return std::nullopt;
    const double value = snapped(to_number(node.text()).value_or(0));  // The parser lets only an underflow through.
    if (!in_range(value)) return std::nullopt;
    return value;
}

std::optional<std::int64_t> Entry::whole() const {
    const std::optional<double> value = number();
    if (!value) return std::nullopt;
    if (static_cast<double>(math::floor(*value)) != *value) return mismatch("a whole number");
    return math::floor(*value);
}

std::optional<std::uint64_t> Entry::seed() const {
    if (!expect(Kind::number)) return std::nullopt;
    std::string_view digits = node.text();
    if (digits.ends_with(".0")) digits.remove_suffix(2);
    std::uint64_t value = 0;
    const std::from_chars_result result = std::from_chars(digits.data(), digits.data() + digits.size(), value);
    if (result.ec == std::errc{} && result.ptr == digits.data() + digits.size()) return value;
    return mismatch("a seed, a whole number from 0 to 2^64 - 1");
}

std::optional<std::string_view> Entry::name() const {
    if (!expect(Kind::string)) return std::nullopt;
    if (node.text().empty()) return refuse("the string is empty");
    return node.text();
}

std::optional<std::size_t> Entry::known_word() const {
    if (!node.is(Kind::string)) return std::nullopt;
    const std::string typed = folded(node.text());
    for (const Word& word : field->words) {
        if (typed == word.text) return word.value;
        std::string bare(word.text);
        if (std::erase(bare, '_') > 0 && typed == bare) return word.value;
    }
    return std::nullopt;
}

std::optional<std::size_t> Entry::word() const {
    if (const std::optional<std::size_t> known = known_word(); known || !node) return known;
    NearMiss near(node.is(Kind::string) ? folded(node.text()) : "");
    for (const Word& word : field->words) near.consider(word.text);
    return refuse(
        fmt::format("{} is not one of {}{}", shown(node), fmt::join(field->words.texts(), ", "), near.advice()));
}

void Entry::for_each_named(FunctionRef<void(Node)> visit) const {
    if (!expect(Kind::object)) return;
    std::unordered_set<std::string_view> seen;
    for (const Node member : node) {
        if (!seen.insert(member.name()).second) {
            faults->error(member, "the key " + in_quotes(member.name()) + " is repeated");
        } else if (member.name().empty()) {
            faults->error(member, "a name cannot be empty");
        } else if (member.key() != Key::note || !member.is(Kind::string) || field->type == Type::named_values) {
            visit(member);
        }
    }
}

Object::Object(Node node, const Form& form, Diagnostics& faults) : node_(node), form_(&form), faults_(&faults) {
    if (node && !node.is(Kind::object)) {
        faults.error(node, "expected an object, not " + shown(node));
        node_ = {};
    }
    for (const Node member : node_) {
        const Field* field = form.find(member.key(), use::kAny);
        if (field == nullptr) continue;
        if (has(member.key()) || withheld_[index_of(member.key())]) {
            faults.error(member, "the key " + in_quotes(member.name()) + " is repeated");
        } else if (member.is(Kind::null) && !field->takes_null()) {
            withhold(member.key());
        } else {
            put(member);
        }
    }
}

Object::Object(const Entry& entry, std::string_view what)
    : Object(entry.node, *entry.field->inner.form, *entry.faults) {
    check(entry.field->inner.uses, what);
}

void Object::check(Uses uses, std::string_view what) {
    uses_ = uses;
    for (const Node member : node_) {
        if (form_->find(member.key(), uses) != nullptr) continue;
        if (!has(member.key()) && form_->find(member.key(), use::kAny) != nullptr) continue;  // Reported already.
        report_misfit(member, what);
        drop(member.key());
    }
}

void Object::report_misfit(Node member, std::string_view what) const {
    if (const Field* field = form_->find(member.key(), use::kAny)) {
        const std::string_view advice =
            form_ == &event_form() ? misfit_advice(field->key, uses_, field->uses & use::kAny) : "";
        return faults_->error(member, fmt::format("{} does not apply to {}{}", in_quotes(member.name()), what, advice));
    }
    NearMiss near(form_->find(key_spelled(usual_key(member.name())), uses_) ? usual_key(member.name()) : member.name());
    for (const Field& field : form_->fields()) {
        if ((field.uses & uses_) != 0) near.consider(spelling(field.key));
    }
    faults_->error(member, "unknown key " + in_quotes(member.name()) + near.advice());
}

void Object::check_integer() {
    for (const Node member : node_) {
        const Entry entry = (*this)[member.key()];
        if (!entry || (entry.field->uses & use::kInteger) != 0) continue;
        // A length of 0 is allowed: in an int16 scene every fade and every move is instant anyway.
        const bool instant =
            entry.field->type == Type::length && member.is(Kind::number) && to_number(member.text()) == 0.0;
        if (!instant) entry.refuse(in_quotes(member.name()) + " has no meaning in an int16 scene");
        drop(member.key());
    }
}

void Object::inherit(Node other, Uses uses) {
    uses_ |= uses;
    for (const Node member : other) {
        if (has(member.key()) || form_->find(member.key(), uses) == nullptr) continue;
        adopt(member);
        inherited_.set(index_of(member.key()), has(member.key()));
    }
}

void Object::adopt(Node member) {
    const Field* field = form_->find(member.key(), uses_);
    if (field == nullptr || has(member.key()) || withheld_[index_of(member.key())]) return;
    if (member.is(Kind::null) && !field->takes_null()) return withhold(member.key());
    replace(member);
}

void Object::fingerprint(Key key, std::string& bytes) const {
    const Node member = member_at(key);
    if (owns(key)) {
        member.fingerprint(bytes);
    } else if (member) {
        // A named sound is never moved, so its member's address stands for it, however large it is.
        const char* const address = member.address();
        bytes.append(1, '@').append(reinterpret_cast<const char*>(&address), sizeof address);
    }
}

void Object::replace(Node member) {
    MIXDOWN_EXPECTS(member);
    put(member);
    inherited_.reset(index_of(member.key()));
}

}  // namespace mixdown::scene
