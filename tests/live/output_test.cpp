#include "live/device_output.h"

#include <future>

#include "stage.h"
#include "support/catch.h"

namespace mixdown::test {
namespace {

/// It takes one block as it opens, and after that only those that the test gives its client.
struct HandDevice : live::Device {
    static live::DeviceOutput::Opener opener(std::shared_ptr<live::DeviceClient>& seen) {
        return [&seen](const live::DeviceRequest&, const std::shared_ptr<live::DeviceClient>& client) {
            seen = client;
            client->fill({});
            return std::make_unique<HandDevice>();
        };
    }
};

}  // namespace

TEST_CASE("the null device keeps time by the clock") {
    std::atomic<Frames> frames = 0;
    const auto count = [&](const live::DeviceBlock& block) { frames += std::ssize(block.samples) / 2; };
    const live::Clock::time_point began = live::Clock::now();
    const live::DeviceOutput output({"null", {kRate}, 480}, count, false);
    await([&] { return frames > kRate / 10; });
    CHECK(live::Clock::now() - began >= std::chrono::milliseconds(100));
    CHECK_FALSE(output.failure());
}

TEST_CASE("a device that does not start is given up, and is cut off if it wakes later") {
    std::promise<void> wake;
    auto woken = std::make_shared<std::promise<float>>();
    const auto hang = [asleep = wake.get_future().share(), woken](const live::DeviceRequest&, const auto& client) {
        asleep.wait();
        std::array block{1.0F, 1.0F};
        client->fill({block});
        woken->set_value(block[0]);
        return std::make_unique<HandDevice>();
    };
    {
        const live::DeviceOutput output(
            {"sleepy"}, [](const live::DeviceBlock& block) { block.samples[0] = 2; }, false, hang);
        CHECK(output.failure() == "the device \"sleepy\" has not started in 2 s");
    }
    wake.set_value();
    CHECK(woken->get_future().get() == 0);
}

TEST_CASE("a device that fails or falls silent is reported, and time is kept without it") {
    for (const bool fails : {true, false}) {
        std::atomic<int> blocks = 0;
        std::shared_ptr<live::DeviceClient> client;
        const live::DeviceOutput output(
            {"card"}, [&](const live::DeviceBlock&) { ++blocks; }, true, HandDevice::opener(client));
        if (fails) client->fail("unplugged");
        await([&] { return blocks > 2; });
        CHECK(output.failure() == std::string("the device \"card\" has gone away: ") +
                                      (fails ? "unplugged" : "it has taken no sound for 2 s"));
    }
}

}  // namespace mixdown::test
