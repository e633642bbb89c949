// Gains, pitches, cutoffs and vectors, constant or keyed.
#pragma once

#include "scene/format/quantities.h"
#include "scene/score/store.h"
#include "scene/time/context.h"

namespace mixdown::scene {

/// A constant of whichever type the field has. A cutoff of null is dsp::open_cutoff().
std::optional<Quantity> read_quantity(const Context& context, const Entry& entry);
std::optional<dsp::Vector> read_vector(const Entry& entry);
std::optional<dsp::Shape> read_curve(const Entry& entry);

struct Motion {
    dsp::ControlValue value;
    dsp::Shape curve = dsp::Shape::linear;  ///< The default for a move toward a constant.
};

/// Reads values that may have keys, which it leaves in a Store.
class KeyframeReader {
public:
    /// What the times of keys count from, unless they are absolute.
    enum class Origin : std::uint8_t { command, timeline };

    KeyframeReader(const Context& context, Store& store, Origin origin = Origin::command)
        : context_(context), store_(store), origin_(origin) {}

    /// The command's frame, where it is known, shows whether relative and absolute keys are in order.
    void set_frame(Frame frame) { frame_ = frame; }

    [[nodiscard]] std::optional<Motion> scalar(const Entry& entry) const;
    [[nodiscard]] dsp::ControlValue scalar_or(const Entry& entry, dsp::ControlValue fallback) const {
        return entry ? scalar(entry).value_or(Motion{fallback}).value : fallback;
    }
    [[nodiscard]] std::optional<mixer::VectorValue> vector(const Entry& entry) const;

private:
    /// Visits each key with its time filled in, its value's entry and its curve. False if any was at fault.
    using KeyVisitor = FunctionRef<void(dsp::Keyframe, const Entry&, std::optional<dsp::Shape>)>;
    [[nodiscard]] bool for_each_key(const Entry& list, KeyVisitor visit) const;
    [[nodiscard]] std::optional<dsp::Keyframe> key_time(const Entry& time,
                                                        const std::optional<dsp::Keyframe>& last) const;

    const Context& context_;
    Store& store_;
    Origin origin_;
    std::optional<Frame> frame_;
};

/// In the order of their buses.
std::vector<mixer::Send> read_sends(const Context& context, const Entry& entry, const KeyframeReader& keys);

/// Whether the field has decibels or octaves, in which an exponential curve could be even.
bool has_ratios(const Field& field);

inline mixer::VectorValue steady(const dsp::Vector& vector) { return {{{vector[0]}, {vector[1]}, {vector[2]}}}; }

}  // namespace mixdown::scene
