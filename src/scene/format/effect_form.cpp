// The fields of effects, made from their descriptors.
#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "effects/settings.h"
#include "scene/format/fields.h"
#include "scene/format/tables.h"

namespace mixdown::scene {
namespace {

static_assert(std::variant_size_v<effects::EffectSettings> <= use::kMostVariants);

/// Holds the forms of the objects inside effects. A deque never moves them.
using InnerForms = std::deque<Form>;

std::vector<Field> fields_of(const std::vector<effects::Parameter>& parameters, Uses uses, InnerForms& inner);

/// Makes the field for one parameter, whose binding holds its default.
struct FieldMaker {
    const effects::Parameter& parameter;
    Uses uses;
    InnerForms& inner;

    Field operator()(const bool* flag) const {
        return {key(), uses, Type::flag, fmt::format("{} ({}).", parameter.description, *flag)};
    }
    Field operator()(const effects::KeyInput& /*input*/) const { return named(); }
    Field operator()(const effects::ResponseFile& /*file*/) const { return named(); }
    Field operator()(const double* value) const { return numeric(Type::number, *value); }
    Field operator()(const Decibels* level) const { return numeric(Type::number, level->value); }
    Field operator()(const Hertz* frequency) const { return numeric(Type::number, frequency->value); }
    Field operator()(const Seconds* time) const { return numeric(Type::length, time->value); }
    Field operator()(const effects::WholeFrames& time) const {
        return numeric(Type::length, static_cast<double>(time.default_milliseconds) / 1000);
    }
    Field operator()(const effects::Choice& choice) const {
        return {key(), uses, Type::word, fmt::format("{} ({}).", parameter.description, choice.words[choice.chosen]),
                choice.words};
    }
    Field operator()(const effects::ObjectList& list) const {
        const Form& form = inner.emplace_back(fields_of(list.append(), use::kAny, inner));
        return {key(), uses, Type::objects, fmt::format("{}.", parameter.description), Inner(form)};
    }

    [[nodiscard]] Key key() const { return key_spelled(parameter.name); }
    [[nodiscard]] Field named() const { return {key(), uses, Type::name, fmt::format("{}.", parameter.description)}; }
    [[nodiscard]] Field numeric(Type type, double fallback) const {
        if (parameter.mobility == effects::Mobility::movable)
            type = type == Type::length ? Type::keyed_length : Type::keyed_number;
        MIXDOWN_EXPECTS(parameter.range.holds(fallback));
        return {key(), uses, type, fmt::format("{} ({:.4g}).", parameter.description, fallback), parameter.range};
    }
};

std::vector<Field> fields_of(const std::vector<effects::Parameter>& parameters, Uses uses, InnerForms& inner) {
    std::vector<Field> fields;
    fields.reserve(parameters.size());
    for (const effects::Parameter& parameter : parameters) {
        fields.push_back(std::visit(FieldMaker{parameter, uses, inner}, parameter.binding));
    }
    return fields;
}

std::vector<Field> effect_fields(InnerForms& inner) {
    std::vector<Field> fields{
        {Key::type, use::kAny, Type::word, "Which effect this is."},
        {Key::id, use::kAny, Type::name, "On a bus, the name by which a `set` moves its parameters."},
        {Key::enabled, use::kAny, Type::flag, "false leaves the effect out."},
        {Key::priority, use::kAny, Type::number, "Higher ones run first (0).", {-1e9, 1e9}},
    };
    for (effects::EffectSettings& effect : effects::default_effects()) {
        const effects::Descriptor descriptor = effects::descriptor_of(effect);
        fields.front().words.add({descriptor.name, effect.index()});
        for (Field& field : fields_of(descriptor.parameters, use::variant(effect.index()), inner))
            fields.push_back(std::move(field));
    }
    return fields;
}

}  // namespace

std::vector<Field> effect_set_fields() {
    std::vector<Field> fields;
    for (const Field& field : effect_form().fields()) {
        if (field.type != Type::keyed_number && field.type != Type::keyed_length) continue;
        const auto known = std::ranges::find(fields, field.key, &Field::key);
        if (known == fields.end()) {
            fields.emplace_back(field.key, use::kSetEffect, field.type,
                                "A parameter of the effect that is set, or keyframes.", field.range);
        } else {
            known->range = {std::min(known->range.lowest, field.range.lowest),
                            std::max(known->range.highest, field.range.highest)};
        }
    }
    return fields;
}

const Form& effect_form() {
    static InnerForms inner;
    static const Form form(effect_fields(inner));
    return form;
}

}  // namespace mixdown::scene
