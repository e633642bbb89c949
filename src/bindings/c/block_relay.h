// The mix in blocks of one size, for a script that does not want all of it in memory.
#pragma once

#include <functional>
#include <span>
#include <thread>
#include <vector>

#include "audio/codecs/pcm.h"
#include "render/listener.h"

namespace mixdown::bindings {

/// JavaScript can be called only on the thread that runs the job, so the other threads leave their tiles for that one.
/// It is called in an ordered stage, and so a script that is slow holds the whole render back.
class BlockRelay final : public render::SoundListener {
public:
    /// Takes interleaved samples, and the place of their first frame in the full render.
    using Take = std::function<void(std::span<const float> samples, Frame first)>;

    BlockRelay(Frames frames, int channels, Take take)
        : encoder_({audio::Encoding::f32, channels}), frames_(frames), take_(std::move(take)) {}

    void hear(render::TileJob& job, Frame first, const AudioBlock& block) override;
    /// Hands over the rest, of which the last block may be shorter.
    void finish() { hand_over(1); }

private:
    void hand_over(Frames fewest);

    audio::PcmEncoder encoder_;
    Frames frames_;
    Take take_;
    std::thread::id caller_ = std::this_thread::get_id();
    render::OrderedStage stage_;
    std::vector<float> waiting_;
    Frame first_waiting_ = 0;
};

}  // namespace mixdown::bindings
