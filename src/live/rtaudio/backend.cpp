// The backend over RtAudio 5.2 or 6.
#include <RtAudio.h>

#include <algorithm>
#include <cstdarg>
#include <stdexcept>
#include <utility>

#include "live/device.h"
#include "platform/modules.h"
#include "platform/threads.h"

namespace mixdown::live {
namespace {

/// Left to itself PulseAudio would queue two seconds.
constexpr unsigned kBuffers = 4;

struct NamedDevice {
    std::string name;
    unsigned id;
    unsigned channels;
};

/// The widest layout, up to the one that is `wanted`, that a device with `available` channels can play.
int layout_for(RtAudio::Api api, unsigned available, int wanted) {
    // RtAudio gives PulseAudio no channel map, and the one that it then assumes has no LFE and no surrounds.
    if (api == RtAudio::LINUX_PULSE) wanted = 2;
    int widest = 1;
    for (const Layout layout : Layout::all()) {
        if (layout.channels() <= wanted && static_cast<unsigned>(layout.channels()) <= available)
            widest = layout.channels();
    }
    return widest;
}

/// ALSA has the rear pair before C and the LFE.
void to_alsa_order(std::span<float> samples, int channels) {
    for (auto frame = samples.begin(); frame != samples.end(); frame += channels)
        std::swap_ranges(frame + 2, frame + 4, frame + 4);
}

/// ALSA prints a page of messages for each card that is not there. This silences it on the calling thread alone.
void hush_alsa() {
#ifdef __linux__
    using Handler = void (*)(const char*, int, const char*, int, const char*, va_list);
    const auto set_handler = reinterpret_cast<Handler (*)(Handler)>(platform::find_function("snd_lib_error_set_local"));
    if (set_handler != nullptr) set_handler([](const char*, int, const char*, int, const char*, va_list) {});
#endif
}

/// Without the name of the function that RtAudio puts first, and without its full stop.
std::string plain_cause(const std::string& text) {
    const std::size_t colon = text.find(": ");
    const std::size_t begin = colon == std::string::npos ? 0 : colon + 2;
    return text.substr(begin, text.find_last_not_of(". \n") + 1 - begin);
}

/// RtAudio 5 gives its error callback no context, but calls it on the thread that plays.
[[gnu::tls_model("initial-exec")]] thread_local DeviceClient* client_of_thread = nullptr;

/// To RtAudio a failed write is only a warning, after which it asks for blocks as fast as it can.
template <typename Kind>
void report(Kind /*kind*/, const std::string& text) {
    const bool recovered = text.find("underrun") != std::string::npos;
    if (client_of_thread != nullptr && !recovered) client_of_thread->fail(plain_cause(text));
}

/// What differs between RtAudio's versions. A failure throws std::runtime_error.
class Session : public RtAudio {
public:
    explicit Session(const std::string& api) : RtAudio(getCompiledApiByName(api)), api_(api) {
        hush_alsa();
#if RTAUDIO_VERSION_MAJOR >= 6
        setErrorCallback(report<RtAudioErrorType>);
#else
        showWarnings(false);
#endif
    }

    /// The default first.
    std::vector<NamedDevice> outputs() {
#if RTAUDIO_VERSION_MAJOR >= 6
        const std::vector<unsigned> ids = getDeviceIds();
#else
        std::vector<unsigned> ids(getDeviceCount());
        std::generate(ids.begin(), ids.end(), [id = 0U]() mutable { return id++; });
#endif
        std::vector<NamedDevice> found;
        for (const unsigned id : ids) {
            const DeviceInfo info = getDeviceInfo(id);
            if (info.outputChannels == 0) continue;
            found.insert(info.isDefaultOutput ? found.begin() : found.end(),
                         {api_ + ":" + info.name, id, info.outputChannels});
        }
        return found;
    }

    void open(unsigned id, int channels, const DeviceRequest& request, RtAudioCallback callback, void* context) {
        StreamParameters output;
        output.deviceId = id;
        output.nChannels = static_cast<unsigned>(channels);
        StreamOptions options;
        options.numberOfBuffers = kBuffers;
        options.streamName = "mixdown";
        auto buffer = static_cast<unsigned>(request.buffer);
#if RTAUDIO_VERSION_MAJOR >= 6
        if (openStream(&output, nullptr, RTAUDIO_FLOAT32, request.rate.hz, &buffer, callback, context, &options) ||
            startStream()) {
            throw std::runtime_error(getErrorText());
        }
#else
        openStream(&output, nullptr, RTAUDIO_FLOAT32, request.rate.hz, &buffer, callback, context, &options,
                   report<RtAudioError::Type>);
        startStream();
#endif
    }

private:
    std::string api_;
};

class RtDevice final : public Device {
public:
    RtDevice(const DeviceRequest& request, std::shared_ptr<DeviceClient> client)
        : client_(std::move(client)), session_(request.name.substr(0, request.name.find(':'))) {
        for (const NamedDevice& device : session_.outputs()) {
            if (device.name != request.name) continue;
            channels_ = layout_for(session_.getCurrentApi(), device.channels, request.layout.channels());
            session_.open(device.id, channels_, request, play, this);
            return;
        }
        throw std::runtime_error("it has gone away");
    }

    /// Stopping lets what is queued play out, where closing alone would drop it.
    ~RtDevice() override {
        try {
            if (session_.isStreamRunning()) session_.stopStream();
        } catch (const std::runtime_error&) {
            // A device that has gone has nothing left to play.
        }
    }

private:
    static int play(void* samples, void* /*input*/, unsigned frames, double /*time*/, RtAudioStreamStatus status,
                    void* context) {
        RtDevice& self = *static_cast<RtDevice*>(context);
        // RtAudio would ask for this too, but print how it went.
        if (std::exchange(client_of_thread, self.client_.get()) == nullptr) platform::ask_for_real_time();
        // Some APIs report no latency. Theirs is at least what they were asked to queue.
        const Frames reported = self.session_.getStreamLatency();
        const std::span block(static_cast<float*>(samples), std::size_t{frames} * self.channels_);
        self.client_->fill({.samples = block,
                            .channels = self.channels_,
                            .latency = reported > 0 ? reported : Frames{kBuffers} * frames,
                            .after_gap = (status & RTAUDIO_OUTPUT_UNDERFLOW) != 0});
        if (self.channels_ > 2 && self.session_.getCurrentApi() == RtAudio::LINUX_ALSA)
            to_alsa_order(block, self.channels_);
        return 0;
    }

    std::shared_ptr<DeviceClient> client_;
    int channels_ = 2;
    Session session_;
};

class RtBackend final : public Backend {
public:
    [[nodiscard]] std::string version() const override { return RtAudio::getVersion(); }

    [[nodiscard]] std::vector<std::string> apis() const override {
        std::vector<RtAudio::Api> compiled;
        RtAudio::getCompiledApi(compiled);
        // A desktop's sound server comes before the cards that it holds.
        std::stable_partition(compiled.begin(), compiled.end(), [](auto api) { return api == RtAudio::LINUX_PULSE; });
        std::vector<std::string> names(compiled.size());
        std::transform(compiled.begin(), compiled.end(), names.begin(), RtAudio::getApiName);
        return names;
    }

    [[nodiscard]] std::vector<std::string> devices(const std::string& api) const override {
        std::vector<std::string> names;
        for (NamedDevice& device : Session(api).outputs()) names.push_back(std::move(device.name));
        return names;
    }

    [[nodiscard]] std::unique_ptr<Device> open(const DeviceRequest& request,
                                               std::shared_ptr<DeviceClient> client) const override try {
        return std::make_unique<RtDevice>(request, std::move(client));
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(plain_cause(error.what()));
    }
};

}  // namespace

extern "C" [[gnu::visibility("default")]] const Backend* mixdown_backend_3() {
    static const RtBackend backend;
    return &backend;
}

}  // namespace mixdown::live
