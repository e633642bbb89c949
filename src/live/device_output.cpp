#include "live/device_output.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <utility>

#include "base/errors.h"
#include "live/devices.h"
#include "live/timeout.h"

namespace mixdown::live {
namespace {

constexpr std::chrono::milliseconds kBetweenLooks{50};

}  // namespace

/// Joins a device to the DeviceOutput, which can cut it: a device that hangs may outlive the DeviceOutput, and wake up
/// later.
class DeviceOutput::Line final : public DeviceClient {
public:
    explicit Line(const Fill& fill) : fill_(fill) {}

    void fill(const DeviceBlock& block) noexcept override {
        inside_ = true;
        if (cut_) {
            std::fill(block.samples.begin(), block.samples.end(), 0.0F);
        } else {
            fill_(block);
        }
        ++blocks_;
        inside_ = false;
    }

    void fail(const std::string& cause) noexcept override {
        cut_ = true;
        const std::lock_guard lock(mutex_);
        if (!failure_) failure_ = cause;
    }

    void cut() {
        cut_ = true;
        while (inside_) std::this_thread::yield();
    }

    [[nodiscard]] std::uint64_t blocks() const { return blocks_; }
    [[nodiscard]] std::optional<std::string> failure() const {
        const std::lock_guard lock(mutex_);
        return failure_;
    }

private:
    const Fill& fill_;
    std::atomic<bool> inside_ = false;
    std::atomic<bool> cut_ = false;
    std::atomic<std::uint64_t> blocks_ = 0;
    mutable std::mutex mutex_;
    std::optional<std::string> failure_;
};

class DeviceOutput::Connection {
public:
    explicit Connection(const Fill& fill) : line_(std::make_shared<Line>(fill)) {}
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;

    ~Connection() {
        line_->cut();
        if (!device_) return;
        finish_by(Clock::now() + (hung_ ? kBetweenLooks : kDeviceTimeout), [device = std::move(device_)]() mutable {
            device.reset();
            return true;
        });
    }

    /// Returns once the device has taken its first block. Throws OutputError.
    void start(const DeviceRequest& request, const Opener& open) {
        const Clock::time_point deadline = Clock::now() + kDeviceTimeout;
        device_ = finish_by(deadline, [open, request, line = line_] { return open(request, line); }).value_or(nullptr);
        while (device_ && line_->blocks() == 0 && Clock::now() < deadline) std::this_thread::sleep_for(kTick);
        hung_ = !device_ || line_->blocks() == 0;
        if (hung_)
            throw OutputError(
                fmt::format("{} has not started in {} s", describe_device(request.name), kDeviceTimeout.count()));
        allowance_ = kDeviceTimeout + duration_of(request.buffer, request.rate);
    }

    /// What is wrong, if anything. Looks are counted in place of time, which also passes while the process is stopped.
    std::optional<std::string> look() {
        const std::uint64_t blocks = line_->blocks();
        idle_looks_ = std::exchange(blocks_seen_, blocks) == blocks ? idle_looks_ + 1 : 0;
        hung_ = idle_looks_ * kBetweenLooks > allowance_;
        return hung_ ? fmt::format("it has taken no sound for {} s", kDeviceTimeout.count()) : line_->failure();
    }

private:
    std::shared_ptr<Line> line_;
    std::unique_ptr<Device> device_;
    Clock::duration allowance_{};
    std::uint64_t blocks_seen_ = 0;
    int idle_looks_ = 0;
    bool hung_ = false;
};

DeviceOutput::DeviceOutput(DeviceRequest request, Fill fill, bool keeps_time, const Opener& open)
    : request_(std::move(request)),
      fill_(std::move(fill)),
      keeps_time_(keeps_time),
      connection_(std::make_unique<Connection>(fill_)) {
    try {
        connection_->start(request_, open);
        if (request_.name != kNullDevice) watch_.emplace([this] { return watch(); });
    } catch (const OutputError& error) {
        give_up(error.what());
    }
}

DeviceOutput::~DeviceOutput() = default;

Clock::duration DeviceOutput::watch() {
    const std::optional<std::string> trouble = connection_->look();
    if (!trouble) return kBetweenLooks;
    give_up(fmt::format("{} has gone away: {}", describe_device(request_.name), *trouble));
    return PeriodicThread::kOver;
}

void DeviceOutput::give_up(const std::string& cause) {
    {
        const std::lock_guard lock(mutex_);
        failure_ = cause;
    }
    connection_ = std::make_unique<Connection>(fill_);
    if (keeps_time_) connection_->start({kNullDevice, request_.rate, request_.buffer, request_.layout}, open_device);
}

std::optional<std::string> DeviceOutput::failure() const {
    const std::lock_guard lock(mutex_);
    return failure_;
}

}  // namespace mixdown::live
