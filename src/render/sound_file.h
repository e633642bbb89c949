#pragma once

#include <memory>
#include <optional>

#include "audio/sound_writer.h"
#include "render/listener.h"

namespace mixdown::render {

/// Encodes on every thread, and writes in order.
class SoundFile final : public SoundListener {
public:
    /// `file` must outlive it.
    SoundFile(audio::OutputFile& file, const audio::SoundFileSettings& settings,
              std::optional<std::uint64_t> dither_seed)
        : encoder_(settings.format, dither_seed), writer_(audio::SoundWriter::open(file, settings)) {}

    void hear(Lap& lap, Frame first, StereoBlock block) override {
        const auto bytes = encoder_.encode(block, first, lap.scratch(encoder_.format().bytes(block.frames)));
        lap.in_order(station_, [&] {
            if (!bytes.empty()) writer_->write(bytes);
        });
    }

    void finish() { writer_->finish(); }

private:
    audio::Encoder encoder_;
    std::unique_ptr<audio::SoundWriter> writer_;
    Station station_;
};

}  // namespace mixdown::render
