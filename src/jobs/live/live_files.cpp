#include "jobs/live/live_files.h"

#include <fmt/core.h>

namespace mixdown::jobs {
namespace {

audio::PcmFormat saved_format(const live::Stream& stream) { return {audio::Encoding::f32, stream.channels()}; }

std::vector<Path> known_inputs(const Job& job, const LiveRequest& live) {
    std::vector<Path> inputs = job.files_read();
    if (!live.control.empty()) inputs.push_back(live.control);
    return inputs;
}

}  // namespace

LiveFiles::LiveFiles(const Job& job, const LiveRequest& live, Frame first)
    : outputs_(known_inputs(job, live)), next_frame_(first) {
    const scene::Score& score = job.score();
    if (!live.mix.empty()) {
        const audio::SoundFileSettings settings = live.format.settings(score, live.mix, {first, kNever});
        encoder_.emplace(settings.format, live.format.dither_seed(score));
        sound_ = audio::SoundWriter::open(outputs_.add(live.mix), settings);
    }
    if (!live.record.empty()) record_ = &outputs_.add(live.record);
}

void LiveFiles::save(live::Player& player, const live::Streams& streams) {
    if (record_ != nullptr) save_streams(streams);
    save_sound(player);
}

void LiveFiles::save_sound(live::Player& player) {
    if (!sound_) return;
    player.tap()->drain([&](const AudioBlock& block) {
        sound_->write(encode(*encoder_, block, next_frame_));
        next_frame_ += block.frames;
    });
}

void LiveFiles::save_streams(const live::Streams& streams) {
    const std::vector<std::shared_ptr<live::Stream>> all = streams.all();
    while (streams_.size() < all.size()) {
        Path path = record_->path() == "-" ? "record" : record_->path();
        path.replace_extension(fmt::format("stream{}.f32", streams_.size() + 1));
        streams_.push_back({all[streams_.size()], outputs_.add(path)});
    }
    for (const SavedStream& saved : streams_) {
        const audio::PcmEncoder encoder(saved_format(*saved.stream));
        saved.stream->tap()->drain([&](const AudioBlock& block) { saved.file.write(encode(encoder, block, 0)); });
    }
}

std::span<const std::byte> LiveFiles::encode(const audio::PcmEncoder& encoder, const AudioBlock& block, Frame first) {
    bytes_.resize(encoder.format().bytes(block.frames));
    return encoder.encode(block, first, bytes_);
}

void LiveFiles::finish(live::Player& player, const live::Streams& streams, scene::ControlCompiler& control) {
    save(player, streams);
    finish_sound(player);
    if (record_ != nullptr) write_record(player, control);
    // Control events name their files only after the outputs are open.
    for (const auto& input : control.inputs()) outputs_.add_input(input->path);
    for (const auto& stream : streams.all()) outputs_.add_input(stream->request().path);
}

void LiveFiles::finish_sound(live::Player& player) {
    save_sound(player);
    if (sound_) sound_->finish();
}

void LiveFiles::add_inputs(const Job& job) {
    for (const Path& input : job.files_read()) outputs_.add_input(input);
}

void LiveFiles::write_record(live::Player& player, scene::ControlCompiler& control) {
    scene::RecordSettings settings{record_->path().parent_path(), player.end().value_or(0)};
    for (const auto& [stream, file] : streams_) {
        file.write(std::vector<std::byte>(saved_format(*stream).bytes(stream->padding())));
        settings.streams[stream->request().tag] = {file.path(),
                                                   {.encoding = audio::StreamFormat::Encoding::f32,
                                                    .channels = stream->channels(),
                                                    .rate = stream->request().mixer_rate,
                                                    .fades = false}};
    }
    for (const live::Applied& applied : player.conclude()) control.applied(applied.tag, applied.frame);
    record_->write(control.record(settings));
}

}  // namespace mixdown::jobs
