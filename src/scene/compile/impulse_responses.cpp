// The files that effects read.
#include <fmt/format.h>

#include <algorithm>

#include "scene/compile/files.h"

namespace mixdown::scene {
namespace {

/// Appends the clip's channels, at `rate`.
void add_channels(const std::shared_ptr<const mixer::Clip>& clip, SampleRate rate, effects::ImpulseResponse& response) {
    const FrameRange all{0, clip->format().frames};
    const mixer::ClipView view(clip, {all}, rate);
    StereoBuffer samples(std::max<Frames>(view.frames(), 1));
    const StereoBlock block = samples.block();
    mixer::ClipView::Scratch scratch;
    clip->pin(all);
    view.read({0, block.frames}, block.left, block.right, scratch);
    clip->unpin(all);

    // A response's gain is the sum of its samples, of which a higher rate has more.
    const auto scale = static_cast<float>(static_cast<double>(clip->format().rate.hz) / rate.hz);
    const std::array sides{block.left, block.right};
    for (const float* side : std::span(sides).first(clip->format().channels)) {
        for (float& sample : response.channels.emplace_back(side, side + block.frames)) sample *= scale;
    }
}

}  // namespace

std::shared_ptr<const effects::ImpulseResponse> Files::response(const Entry& name, SampleRate rate) {
    // A pick spares a file of four channels the error that its layout is unknown.
    const std::shared_ptr<const audio::Input> first =
        open(name, {.channels = in_memory(name) ? audio::ChannelPick{} : audio::ChannelPick{0}});
    if (!first) return nullptr;
    if (first->truncation) return name.refuse(*first->truncation), nullptr;
    std::error_code unresolved;
    KnownResponse& known = responses_[{
        in_memory(name) ? path_of(name.node.text()) : std::filesystem::weakly_canonical(first->path, unresolved),
        rate.hz}];
    const bool unchanged =
        known.source == first || (known.source && first->status && known.source->status == first->status);
    if (auto response = unchanged ? known.response.lock() : nullptr) return response;

    const std::string quoted = in_quotes(name.node.text());
    const mixer::ClipFormat& format = first->clip()->format();
    const int channels = in_memory(name) ? format.channels : first->file_channels;
    if (channels != 1 && channels != 2 && channels != 4) {
        name.refuse(fmt::format("{} has {} channels, and an impulse response has one, two or four (LL, LR, RL, RR)",
                                quoted, channels));
        return nullptr;
    }
    if (format.frames > format.rate.frames(effects::ImpulseResponse::kLongest)) {
        name.refuse(fmt::format("{} lasts {:.1f} s, and an impulse response at most {:g} s", quoted,
                                format.rate.seconds(format.frames).value, effects::ImpulseResponse::kLongest.value));
        return nullptr;
    }

    auto response = std::make_shared<effects::ImpulseResponse>();
    add_channels(first->clip(), rate, *response);
    for (int channel = first->clip()->format().channels; channel < channels; ++channel) {
        const std::shared_ptr<const audio::Input> next = open(name, {.channels = {channel}});
        if (!next) return nullptr;
        add_channels(next->clip(), rate, *response);
    }
    const auto silent = [](const std::vector<float>& samples) {
        return std::ranges::count(samples, 0.0F) == std::ssize(samples);
    };
    if (std::ranges::all_of(response->channels, silent)) {
        name.refuse(quoted + " is silent, so it cannot be an impulse response");
        return nullptr;
    }
    known = {first, response};
    return response;
}

}  // namespace mixdown::scene
