#define OV_EXCLUDE_STATIC_CALLBACKS

#include <fmt/core.h>
#include <vorbis/vorbisfile.h>

#include <algorithm>
#include <cerrno>

#include "audio/codecs/ogg_links.h"

namespace mixdown::audio {
namespace {

class VorbisDecoder final : public Decoder {
public:
    explicit VorbisDecoder(const OggLink& link) : cursor_(link.bytes) {
        const ov_callbacks callbacks{
            [](void* to, std::size_t size, std::size_t count, void* self) {
                errno = 0;  // Or it takes the end for a failure.
                return cursor_of(self).read(to, size * count) / size;
            },
            [](void* self, ogg_int64_t to, int whence) { return cursor_of(self).seek(to, whence) < 0 ? -1 : 0; },
            nullptr, [](void* self) { return static_cast<long>(cursor_of(self).position()); }};
        const int result = ov_open_callbacks(&cursor_, &file_.value, nullptr, 0, callbacks);
        cursor_.check();
        if (result != 0 || ov_info(&file_.value, 0)->channels != link.channels)
            throw_damaged(link.bytes.name, "in its header");
    }

    Frames read(Planes planes, Frames most) override {
        float** decoded = nullptr;
        const long frames =
            ov_read_float(&file_.value, &decoded, static_cast<int>(std::min<Frames>(most, 1 << 16)), nullptr);
        check(frames >= 0);
        for (std::size_t i = 0; frames > 0 && i < planes.size(); ++i) std::copy_n(decoded[i], frames, planes[i]);
        position_ += frames;
        return frames;
    }

    void seek(Frame frame) override {
        position_ = frame;
        check(ov_pcm_seek(&file_.value, frame) == 0);
    }

private:
    static ByteCursor& cursor_of(void* self) { return *static_cast<ByteCursor*>(self); }

    void check(bool succeeded) const {
        cursor_.check();
        if (!succeeded) throw_damaged(cursor_.bytes().name, fmt::format("near frame {}", position_));
    }

    ByteCursor cursor_;
    Cleared<OggVorbis_File, ov_clear> file_;
    Frame position_ = 0;
};

}  // namespace

std::unique_ptr<Decoder> vorbis_decoder(const OggLink& link) { return std::make_unique<VorbisDecoder>(link); }

}  // namespace mixdown::audio
