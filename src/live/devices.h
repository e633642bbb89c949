// Finding a device by name: the null device, or one of the backend's, whose module is loaded only for this.
#pragma once

#include <optional>

#include "live/device.h"

namespace mixdown::live {

/// May block for ever. Throws OutputError, which names the device.
std::unique_ptr<Device> open_device(const DeviceRequest& request, std::shared_ptr<DeviceClient> client);

/// Such as `the device "NAME"`.
std::string describe_device(const std::string& name);

/// The default first and the null device last. An API that does not answer in time is left out.
std::vector<std::string> list_devices();

/// Unset if there is no backend.
std::optional<std::string> backend_version();

}  // namespace mixdown::live
