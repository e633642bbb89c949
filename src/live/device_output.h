#pragma once

#include <functional>
#include <mutex>
#include <optional>

#include "live/devices.h"
#include "live/periodic_thread.h"

namespace mixdown::live {

/// A device that is playing, and a watch on it. Whatever the device does, no call waits for it longer than
/// kDeviceTimeout.
class DeviceOutput {
public:
    using Fill = std::function<void(const DeviceBlock&)>;
    using Opener = std::function<std::unique_ptr<Device>(const DeviceRequest&, std::shared_ptr<DeviceClient>)>;

    /// A device that does not start, or goes away, is replaced by the null device if `keeps_time`.
    /// Without that, `fill` is called no more.
    DeviceOutput(DeviceRequest request, Fill fill, bool keeps_time, const Opener& open = open_device);
    DeviceOutput(const DeviceOutput&) = delete;
    DeviceOutput& operator=(const DeviceOutput&) = delete;
    ~DeviceOutput();

    /// Why the device that was asked for is not playing.
    [[nodiscard]] std::optional<std::string> failure() const;

private:
    class Line;
    class Connection;

    Clock::duration watch();
    void give_up(const std::string& cause);

    DeviceRequest request_;
    Fill fill_;
    bool keeps_time_;
    std::unique_ptr<Connection> connection_;
    mutable std::mutex mutex_;
    std::optional<std::string> failure_;
    std::optional<PeriodicThread> watch_;
};

}  // namespace mixdown::live
