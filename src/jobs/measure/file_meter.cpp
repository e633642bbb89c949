#include "jobs/measure/file_meter.h"

#include <fmt/format.h>

#include <algorithm>

#include "audio/bytes/scratch_file.h"
#include "audio/ffmpeg/decode.h"
#include "kernels/range.h"
#include "render/meters.h"

namespace mixdown::jobs {
namespace {

constexpr Frames kMeteredFrames = 16'384;
/// Its square is still a float.
constexpr float kLargestSample = 1e15F;

/// The narrowest layout that has a speaker for each of a file's channels.
struct Seating {
    Layout layout;
    std::vector<int> seats;  ///< For each of the file's channels, the layout's.
};

std::optional<Seating> seat_in(Layout layout, audio::Speakers speakers) {
    using enum Speaker;
    // With one pair of surrounds, it does not matter what that is called.
    if (!layout.channel_of(side_left) && std::ranges::find(speakers, back_left) == speakers.end()) {
        std::ranges::replace(speakers, side_left, back_left);
        std::ranges::replace(speakers, side_right, back_right);
    }
    // BS.1770 gives every speaker but those at the sides one weight, so in 7.1 a free one can stand for any other.
    for (Speaker& speaker : speakers) {
        if (layout.channel_of(speaker) || !layout.channel_of(side_left) || speaker == none) continue;
        for (const Speaker spare : {centre, back_left, back_right}) {
            if (std::ranges::count(speakers, spare) == 0 && !layout.channel_of(speaker)) speaker = spare;
        }
    }
    Seating seating{layout};
    for (const Speaker speaker : speakers) {
        const std::optional<int> seat = layout.channel_of(speaker);
        if (!seat || std::ranges::count(seating.seats, *seat) > 0) return std::nullopt;
        seating.seats.push_back(*seat);
    }
    return seating;
}

Seating seat(const audio::Sound& sound) {
    audio::Speakers speakers = sound.speakers;
    // A file with no layout is taken to be in a WAV file's order.
    if (const std::optional<Layout> usual = Layout::with_channels(sound.channels);
        usual && (speakers.empty() || !usual->surround())) {
        speakers.clear();
        for (const Layout::Channel& channel : usual->speakers()) speakers.push_back(channel.speaker);
    }
    if (speakers.empty() && sound.channels < 6) {
        speakers = {Speaker::left, Speaker::right};
        if (sound.channels % 2 == 1) speakers.push_back(Speaker::centre);
        if (sound.channels > 3) speakers.insert(speakers.end(), {Speaker::back_left, Speaker::back_right});
    }
    for (const Layout layout : Layout::all()) {
        if (std::optional<Seating> seating = seat_in(layout, speakers); seating && !speakers.empty())
            return std::move(*seating);
    }
    throw InputError(audio::about(
        sound.name, fmt::format("has {} channels, in a layout that does not fit into 7.1", sound.channels)));
}

std::vector<Speaker> speakers_present(const Seating& seating) {
    std::vector speakers(seating.layout.channels(), Speaker::none);
    for (const int seat : seating.seats) speakers[seat] = seating.layout.speakers()[seat].speaker;
    return speakers;
}

/// Falls short only at the end.
AudioBlock read_block(audio::Decoder& decoder, const Seating& seating, AudioBuffer& buffer) {
    std::vector<float*> planes(seating.seats.size());
    Frames done = 0;
    for (Frames count = 1; count > 0 && done < buffer.frames(); done += count) {
        std::ranges::transform(seating.seats, planes.begin(),
                               [&](int seat) { return buffer.block().planes[seat] + done; });
        count = decoder.read(planes, buffer.frames() - done);
    }
    return buffer.first(done);
}

std::vector<double> highest_in_parts(const std::vector<double>& series) {
    const std::int64_t parts = std::min<std::int64_t>(std::ssize(series), 600);
    std::vector<double> highest(parts);
    for (std::int64_t part = 0; part < parts; ++part)
        highest[part] = *std::max_element(series.begin() + part * std::ssize(series) / parts,
                                          series.begin() + (part + 1) * std::ssize(series) / parts);
    return highest;
}

}  // namespace

report::Measurement meter_file(const Path& path, int track, int threads) {
    const audio::Sound sound =
        audio::open_sound_file(path, audio::Bytes::of_file(path), std::make_shared<audio::ScratchFile>(), track);
    const Seating seating = seat(sound);
    const std::unique_ptr<audio::Decoder> decoder = sound.decoder();
    render::Meters meters(sound.rate, seating.layout);
    mastering::FaultFinder finder(sound.rate, speakers_present(seating));
    report::Measurement measured{.file = text_of(path),
                                 .track = track,
                                 .tracks = sound.tracks,
                                 .rate = sound.rate,
                                 .channels = sound.channels,
                                 .warnings = sound.warnings};

    std::vector<AudioBuffer> buffers(threads);
    for (AudioBuffer& buffer : buffers) buffer = AudioBuffer(seating.layout.channels(), kMeteredFrames);
    render::OrderedStage reading;
    render::OrderedStage finding;
    bool ended = false;
    render::TilePipeline::run(threads, [&](render::TileJob& job) {
        AudioBlock block;
        job.in_order(reading, [&] {
            if (!ended) block = read_block(*decoder, seating, buffers[job.worker()]);
            ended = block.frames < kMeteredFrames;
            measured.frames += block.frames;
        });
        if (block.frames == 0) return false;
        if (!std::ranges::all_of(block.used(), [&](const float* plane) {
                return kernels::all_within(plane, block.frames, kLargestSample);
            }))
            audio::throw_damaged(sound.name, "or no sound: it has samples that are not numbers");
        meters.hear(job, 0, block);
        job.in_order(finding, [&] { finder.add(block); });
        return true;
    });

    std::ranges::copy(decoder->warnings(), std::back_inserter(measured.warnings));
    for (const std::string& warning : measured.warnings) {
        if (audio::says_ends_early(warning) || warning.starts_with(audio::about(sound.name, "is damaged")))
            throw InputError(warning);
    }
    measured.levels = meters.levels();
    // The speakers that it lacks have been counted as silent ones.
    for (const mastering::Level level : {mastering::Level::rms_db, mastering::Level::noise_floor_db}) {
        if (std::optional<double>& value = measured.levels[level].value)
            *value += 10 * math::log10(static_cast<double>(seating.layout.channels()) / sound.channels);
    }
    measured.findings = finder.findings();
    measured.loudness = highest_in_parts(meters.loudness.short_term());
    return measured;
}

}  // namespace mixdown::jobs
