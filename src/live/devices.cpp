#include "live/devices.h"

#include <fmt/format.h>

#include <fmt/ranges.h>
#include <algorithm>

#include "base/errors.h"
#include "live/backend.h"
#include "live/periodic_thread.h"
#include "live/timeout.h"

namespace mixdown::live {
namespace {

/// Takes blocks as the clock goes.
class NullDevice final : public Device {
public:
    NullDevice(const DeviceRequest& request, std::shared_ptr<DeviceClient> client)
        : rate_(request.rate),
          channels_(request.layout.channels()),
          client_(std::move(client)),
          samples_(channels_ * request.buffer),
          thread_([this] { return take_block(); }) {}

private:
    Clock::duration take_block() {
        // A moment's delay is made up for. After more, such as a suspended process, racing ahead would be no use.
        const bool late = Clock::now() > began_ + duration_of(taken_, rate_) + std::chrono::seconds(1);
        if (late) began_ = Clock::now() - duration_of(taken_, rate_);
        client_->fill({.samples = samples_, .channels = channels_, .after_gap = late});
        taken_ += std::ssize(samples_) / channels_;
        return began_ + duration_of(taken_, rate_) - Clock::now();
    }

    SampleRate rate_;
    int channels_;
    std::shared_ptr<DeviceClient> client_;
    std::vector<float> samples_;
    Clock::time_point began_ = Clock::now();
    Frames taken_ = 0;
    PeriodicThread thread_;
};

/// `name` is empty, an API, "API:NAME", or a part of just one device's name.
std::string find_device(const Backend& backend, const std::string& name) {
    std::vector<std::string> apis = backend.apis();
    const std::string named_api = name.substr(0, name.find(':'));
    const bool has_api = std::find(apis.begin(), apis.end(), named_api) != apis.end();
    if (has_api) apis = {named_api};
    const std::string part = has_api ? name.substr(std::min(named_api.size() + 1, name.size())) : name;

    for (const std::string& api : apis) {
        std::vector<std::string> found = backend.devices(api);
        const auto exact = std::find(found.begin(), found.end(), fmt::format("{}:{}", api, part));
        if (exact != found.end()) return *exact;
        std::erase_if(found, [&](const std::string& it) { return it.find(part, api.size() + 1) == std::string::npos; });
        if (found.size() > 1 && !part.empty())
            throw OutputError(fmt::format("it could be \"{}\"", fmt::join(found, "\" or \"")));
        if (!found.empty()) return found.front();
    }
    throw OutputError(name.empty() ? "this machine has none; the device \"null\" keeps time without one"
                                   : "there is no such device; \"mixdown info\" lists them");
}

}  // namespace

std::string describe_device(const std::string& name) {
    return name.empty() ? "the default device" : fmt::format("the device \"{}\"", name);
}

std::unique_ptr<Device> open_device(const DeviceRequest& request, std::shared_ptr<DeviceClient> client) try {
    if (request.name == kNullDevice) return std::make_unique<NullDevice>(request, std::move(client));
    const Backend& backend = load_backend();
    return backend.open({find_device(backend, request.name), request.rate, request.buffer, request.layout},
                        std::move(client));
} catch (const std::runtime_error& error) {
    throw OutputError(fmt::format("cannot open {}: {}", describe_device(request.name), error.what()));
}

std::vector<std::string> list_devices() {
    std::vector<std::string> names;
    if (backend_version()) {
        const Backend* backend = &load_backend();
        for (const std::string& api : backend->apis()) {
            const auto found =
                finish_by(Clock::now() + kDeviceTimeout, [backend, api] { return backend->devices(api); });
            if (found) names.insert(names.end(), found->begin(), found->end());
        }
    }
    names.emplace_back(kNullDevice);
    return names;
}

std::optional<std::string> backend_version() try {
    return load_backend().version();
} catch (const std::runtime_error&) {
    return std::nullopt;
}

}  // namespace mixdown::live
