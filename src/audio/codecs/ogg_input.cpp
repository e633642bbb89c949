// Plays the links of an Ogg file in turn. Each has a decoder of its own, since files that were joined with cat may
// share a serial number, which vorbisfile cannot tell apart.
#include <fmt/core.h>

#include <algorithm>

#include "audio/codecs/formats.h"
#include "audio/codecs/ogg_links.h"
#include "audio/codecs/versions.h"
#include "base/errors.h"

namespace mixdown::audio {
namespace {

std::unique_ptr<Decoder> link_decoder(const OggLink& link) {
    return link.codec == OggLink::Codec::vorbis ? vorbis_decoder(link) : opus_decoder(link);
}

/// Section 4.3.9 of the Vorbis I specification. Opus uses the same order.
Speakers vorbis_speakers(int channels) {
    using enum Speaker;
    switch (channels) {
        case 3: return {left, centre, right};
        case 4: return {left, right, back_left, back_right};
        case 5: return {left, centre, right, back_left, back_right};
        case 6: return {left, centre, right, back_left, back_right, lfe};
        case 7: return {left, centre, right, side_left, side_right, back_centre, lfe};
        case 8: return {left, centre, right, side_left, side_right, back_left, back_right, lfe};
        default: return {};
    }
}

class ChainDecoder final : public Decoder {
public:
    explicit ChainDecoder(std::shared_ptr<const std::vector<OggLink>> links) : links_(std::move(links)) {}

    Frames read(Planes planes, Frames most) override {
        for (; index_ < links_->size(); ++index_, decoder_.reset()) {
            const OggLink& link = (*links_)[index_];
            if (!decoder_) decoder_ = link_decoder(link);
            const Frames frames = decoder_->read(planes.first(link.channels), most);
            if (link.channels < std::ssize(planes)) std::copy_n(planes[0], frames, planes[1]);
            decoded_ += frames;
            if (frames > 0) return frames;
            if (!link.ended) warn(ends_early(link.bytes.name, decoded_));
        }
        return 0;
    }

private:
    std::shared_ptr<const std::vector<OggLink>> links_;
    std::size_t index_ = 0;
    std::unique_ptr<Decoder> decoder_;
    Frames decoded_ = 0;
};

/// Mono links may stand among stereo ones. Nothing else can change along a chain.
int chain_channels(const std::vector<OggLink>& links) {
    const OggLink& first = links.front();
    int channels = first.channels;
    for (const OggLink& link : links) {
        check_format(link.bytes.name, link.hz, link.channels);
        if (link.hz != first.hz || (link.channels != channels && std::max(link.channels, channels) > 2)) {
            const auto shape = [](const OggLink& of) {
                return fmt::format("{} Hz with {} channels", of.hz, of.channels);
            };
            throw InputError(about(
                link.bytes.name,
                fmt::format("changes from {} to {} part-way; split it into two files", shape(first), shape(link))));
        }
        channels = std::max(channels, link.channels);
    }
    return channels;
}

}  // namespace

std::optional<Sound> open_ogg(const Bytes& bytes) {
    const auto links = std::make_shared<const std::vector<OggLink>>(scan_ogg(bytes));
    const auto any_link_is = [&](OggLink::Codec codec) {
        return std::any_of(links->begin(), links->end(), [&](const OggLink& link) { return link.codec == codec; });
    };
    if (any_link_is(OggLink::Codec::other)) return std::nullopt;

    const OggLink& first = links->front();
    const int channels = chain_channels(*links);
    Sound sound{.name = bytes.name,
                .rate = {static_cast<std::int32_t>(first.hz)},
                .channels = channels,
                .speakers = first.standard_layout ? vorbis_speakers(channels) : Speakers{},
                .portable = vorbis_is_portable() && !any_link_is(OggLink::Codec::opus),
                .decoder = [links] { return std::make_unique<ChainDecoder>(links); }};
    first.tags.set_loop(sound);
    if (links->size() == 1 && first.frames && first.ended) {
        sound.frames = first.frames;
        sound.decoder = [links] { return link_decoder(links->front()); };
    }
    return sound;
}

}  // namespace mixdown::audio
