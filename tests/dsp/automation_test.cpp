#include "dsp/automation.h"

#include "base/buffer.h"
#include "support/catch.h"
#include "support/signals.h"

namespace mixdown::dsp {

TEST_CASE("a ramp's frames are its values, and it lands exactly") {
    const Shape shape = GENERATE(Shape::linear, Shape::exponential, Shape::smooth, Shape::equal_power, Shape::approach);
    const auto [from, to] = GENERATE(std::pair(0.0, 0.7), std::pair(0.9, 0.1));
    constexpr Frame kLate = Frame{1} << 35;
    const Ramp ramp = Ramp::over({kLate, kLate + 1000}, from, to, shape);
    test::Signal values(1000 + kOverrun);
    ramp.fill({kLate, kLate + 1000}, values.data());
    const auto value_at = [&, ramp = ramp](double i) { return ramp.at(kLate + 1 + static_cast<Frame>(i)); };
    CHECK(test::largest_error(std::span(values).subspan(1, 999), value_at) < 2e-7);
    CHECK(ramp.at(kLate) == from);
    CHECK(ramp.at(kLate + 1000) == to);
}

TEST_CASE("keys hold at both ends, and two on one frame jump") {
    const Keyframes keys{{10, 1}, {20, 3}, {20, 8}, {130, 2, Shape::exponential, true}};
    Automation automation({.keys = &keys}, 100);
    for (const auto& [frame, value] :
         {std::pair(100, 1.0), {110, 1}, {115, 2}, {120, 8}, {125, 4}, {130, 2}, {9999, 2}}) {
        CHECK(automation.at(frame) == Approx(value));
        automation.advance(frame);
        CHECK(automation.ramp().at(frame) == Approx(value));
    }
    CHECK(automation.next_change() == kNever);
}

TEST_CASE("a move leaves from where the value stands, and cancels the keys") {
    const Keyframes keys{{0, 0}, {100, 1}, {200, 0}};
    Automation automation({.keys = &keys}, 0);
    automation.move_to(0.1, {50, 60}, Shape::linear);
    CHECK(automation.at(55) == Approx(0.3));
    CHECK(automation.at(150) == 0.1);
}

}  // namespace mixdown::dsp
