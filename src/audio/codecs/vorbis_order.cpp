#include "audio/codecs/vorbis_order.h"

#include <algorithm>

namespace mixdown::audio {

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

int vorbis_place(Layout layout, int channel) {
    if (!layout.surround()) return channel;
    const Speakers order = vorbis_speakers(layout.channels());
    return static_cast<int>(std::ranges::find(order, layout.speakers()[channel].speaker) - order.begin());
}

}  // namespace mixdown::audio
