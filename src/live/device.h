// Sound devices, as a backend must offer them. It has no audio logic: it asks for blocks, and says when it fails.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/layout.h"
#include "base/units.h"

namespace mixdown::live {

struct DeviceRequest {
    std::string name;  ///< Empty for the default.
    SampleRate rate;
    Frames buffer = 512;  ///< The device may choose another size.
    Layout layout;        ///< The mixer's. The device may choose a narrower one, or mono.
};

inline constexpr FrameRange kBufferSizes{16, 16'384 + 1};
inline constexpr const char* kNullDevice = "null";

struct DeviceBlock {
    std::span<float> samples;  ///< Interleaved, in a WAV file's order.
    int channels = 2;
    Frames latency = 0;      ///< Until its first frame is heard.
    bool after_gap = false;  ///< The device ran dry before it.
};

/// What a device calls, on its own thread.
class DeviceClient {
public:
    virtual ~DeviceClient() = default;
    virtual void fill(const DeviceBlock& block) noexcept = 0;
    virtual void fail(const std::string& cause) noexcept = 0;
};

/// It plays from when it is made until it goes.
class Device {
public:
    virtual ~Device() = default;
};

/// Each call may block for ever, if a server hangs, and throws std::runtime_error.
class Backend {
public:
    virtual ~Backend() = default;
    [[nodiscard]] virtual std::string version() const = 0;
    /// The outputs of one of apis(), each as "API:NAME", the default first.
    [[nodiscard]] virtual std::vector<std::string> devices(const std::string& api) const = 0;
    /// The APIs that it knows, the preferred first.
    [[nodiscard]] virtual std::vector<std::string> apis() const = 0;
    /// The request names one of devices().
    [[nodiscard]] virtual std::unique_ptr<Device> open(const DeviceRequest& request,
                                                       std::shared_ptr<DeviceClient> client) const = 0;
};

/// The one function that the backend's module exports.
using BackendEntry = const Backend*();
inline constexpr const char* kBackendEntry = "mixdown_backend_3";

}  // namespace mixdown::live
