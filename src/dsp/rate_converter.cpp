#include "dsp/rate_converter.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <numeric>

#include "base/assert.h"
#include "dsp/prototypes.h"

namespace mixdown::dsp {
namespace {

/// Enough to keep the error between two blended rows 125 dB down.
constexpr double kBlendedPhases = 1024;

}  // namespace

std::shared_ptr<const RateConverter> RateConverter::between(SampleRate from, SampleRate to) {
    static std::mutex mutex;
    static std::map<std::pair<int, int>, std::weak_ptr<const RateConverter>> known;
    const int common = std::gcd(from.hz, to.hz);
    const std::scoped_lock lock(mutex);
    auto& entry = known[{to.hz / common, from.hz / common}];
    auto converter = entry.lock();
    if (!converter) entry = converter = std::make_shared<const RateConverter>(to.hz / common, from.hz / common);
    return converter;
}

RateConverter::RateConverter(std::int64_t up, std::int64_t down) : up_(up), down_(down) {
    MIXDOWN_EXPECTS(up > 0 && down > 0);
    const double stretch = std::max(1.0, static_cast<double>(down) / static_cast<double>(up));
    const auto response = [&](double time) { return kConversion(time / stretch) / stretch; };
    const double width = kConversion.width * stretch;
    const std::int64_t blended_phases = math::ceil(kBlendedPhases / stretch);
    taps_ = FilterTable::taps_for(width);
    if (up <= 2 * blended_phases) {
        taps_ = periodic_.emplace(width, up, down, response).kernel().taps;
    } else if (down > up) {
        blended_ = std::make_shared<const FilterTable>(width, static_cast<int>(blended_phases), response);
    } else {
        // Going up, the filter is the same whatever the ratio.
        static const auto shared =
            std::make_shared<const FilterTable>(width, static_cast<int>(blended_phases), response);
        blended_ = shared;
    }
}

FrameRange RateConverter::input_for(FrameRange output) const {
    return {input_frame(output.begin) - (taps_ / 2 - 1), input_frame(output.end - 1) + taps_ / 2 + 1};
}

void RateConverter::convert(kernels::ResamplerPlanes planes, FrameRange output) const noexcept {
    MIXDOWN_EXPECTS(output.begin >= 0);
    if (periodic_) return periodic_->convert(planes, output);
    planes.left += taps_ / 2 - 1;
    if (planes.right != nullptr) planes.right += taps_ / 2 - 1;
    kernels::convert_rate(planes, output.begin * down_ % up_, up_, down_, blended_->kernel(), output.size());
}

}  // namespace mixdown::dsp
