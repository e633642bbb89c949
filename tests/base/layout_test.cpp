#include "base/layout.h"

#include "support/catch.h"

namespace mixdown {

TEST_CASE("a layout is known by its name, its key and its number of channels") {
    for (const Layout layout : Layout::all()) {
        CHECK(Layout::named(layout.name()) == layout);
        CHECK(Layout::named(layout.key()) == layout);
        CHECK(Layout::with_channels(layout.channels()) == layout);
    }
    CHECK(Layout::of(6).mask() == 0x3F);
    CHECK(Layout::of(8).mask() == 0x63F);
    CHECK(!Layout::with_channels(4));
}

TEST_CASE("the fold-down keeps each speaker's power, or half of a surround's, and drops only the LFE") {
    for (const Layout from : {Layout::of(6), Layout::of(8)}) {
        for (const Layout to : {Layout::stereo(), Layout::of(6), from}) {
            for (int channel = 0; channel < from.channels(); ++channel) {
                double power = 0;
                for (const double gain : to.gains_from(from, channel)) power += gain * gain;
                const bool dropped = channel == Layout::kLfeChannel && !to.surround();
                CAPTURE(from.name(), to.name(), channel);
                CHECK(power == Approx(dropped ? 0 : channel > Layout::kLfeChannel && to != from ? 0.5 : 1));
            }
        }
    }
}

}  // namespace mixdown
