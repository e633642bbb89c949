// Plays the links of an Ogg file in turn. Each has a decoder of its own, since files that were joined with cat may
// share a serial number, which vorbisfile cannot tell apart.
#include <algorithm>

#include "audio/codecs/formats.h"
#include "audio/codecs/ogg_links.h"
#include "audio/codecs/pieces.h"
#include "audio/codecs/versions.h"
#include "audio/codecs/vorbis_order.h"

namespace mixdown::audio {
namespace {

Sound open_link(const OggLink& link) {
    check_format(link.bytes.name, link.hz, link.channels);
    const bool vorbis = link.codec == OggLink::Codec::vorbis;
    Sound sound{.name = link.bytes.name,
                .rate = {static_cast<std::int32_t>(link.hz)},
                .channels = link.channels,
                .speakers = link.standard_layout ? vorbis_speakers(link.channels) : Speakers{},
                .portable = decoders_are_portable(),
                .decoder = [=] { return vorbis ? vorbis_decoder(link) : opus_decoder(link); }};
    if (link.exact && !link.truncated) sound.frames = link.frames;
    if (link.truncated) sound.warnings.push_back(ends_early(sound.name, link.frames));
    return retimed(std::move(sound), link.timing);
}

}  // namespace

std::optional<Sound> open_ogg(const Bytes& bytes) {
    const std::vector<OggLink> links = scan_ogg(bytes);
    const auto is_foreign = [](const OggLink& link) { return link.codec == OggLink::Codec::other; };
    if (std::any_of(links.begin(), links.end(), is_foreign)) return std::nullopt;

    std::vector<Sound> pieces;
    int channels = 0;
    for (const OggLink& link : links) {
        pieces.push_back(open_link(link));
        channels = std::max(channels, link.channels);
    }
    Sound sound = join_pieces(std::move(pieces), channels);
    sound.tracks = links.front().sound_tracks;
    links.front().tags.set_loop(sound);
    return sound;
}

}  // namespace mixdown::audio
