#pragma once

#include <memory>
#include <optional>

#include "audio/output/sound_writer.h"
#include "render/listener.h"

namespace mixdown::render {

/// Encodes on every thread, and writes in order.
class SoundFile final : public SoundListener {
public:
    /// `file` must outlive it.
    SoundFile(audio::OutputFile& file, const audio::SoundFileSettings& settings,
              std::optional<std::uint64_t> dither_seed)
        : encoder_(settings.format, dither_seed), writer_(audio::SoundWriter::open(file, settings)) {}

    void hear(TileJob& job, Frame first, const AudioBlock& block) override {
        const auto bytes = encoder_.encode(block, first, job.scratch(encoder_.format().bytes(block.frames)));
        job.in_order(stage_, [&] {
            if (!bytes.empty()) writer_->write(bytes);
        });
    }

    void finish() { writer_->finish(); }

private:
    audio::PcmEncoder encoder_;
    std::unique_ptr<audio::SoundWriter> writer_;
    OrderedStage stage_;
};

}  // namespace mixdown::render
