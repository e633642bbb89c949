#include "scene/import/clip_events.h"

#include <fmt/core.h>

#include <cmath>

#include "base/text.h"
#include "dsp/space.h"
#include "scene/format/tables.h"
#include "scene/json/syntax_advice.h"

namespace mixdown::scene::otio {
namespace {

constexpr double kLoudestDb = 40;
constexpr double kQuietestDb = -200;
constexpr double kFarthestTranspose = 12;
/// An editor knows a file's length only to a video frame.
const Rational kLengthTolerance(1, 10);

const MediaTrack* track_of(const MediaFile& file, const ChannelTake& take) {
    return take.track < std::ssize(file.tracks) ? &file.tracks[take.track] : nullptr;
}

/// The seconds of the file that play over `heard`.
Period in_file(const SoundClip& clip, const Period& heard) {
    if (clip.reversed)
        return {(clip.file_start - heard.end) * clip.speed, (clip.file_start - heard.begin) * clip.speed};
    return {(heard.begin - clip.file_start) * clip.speed, (heard.end - clip.file_start) * clip.speed};
}

double pan_of(double value) { return std::clamp(value, -1.0, 1.0); }

}  // namespace

void ClipEvents::warn(const SoundClip& clip, std::string_view what) {
    log_.warn(clip.node, fmt::format("{} {}", label_of_item(clip.node), what));
}

void ClipEvents::add(const SoundClip& clip, const MediaFile& file, const std::string& path) {
    const std::optional<Speeds> speeds = choose_speeds(clip);
    if (!speeds) return;
    for (ChannelTake& take : choose_takes(clip, file, log_)) {
        const Period heard = heard_of(clip, file, take);
        if ((heard.end * rate_.hz).nearest() <= (heard.begin * rate_.hz).nearest()) return;
        const Part part{clip, file, std::move(take), heard};

        out_.from(clip.node);
        out_.open(Kind::object);
        out_[Key::at].text(notation_.place(heard.begin));
        out_[Key::play].text(path);
        out_[Key::bus].text(bus_of_track(clip.track));
        // Where the editor has not said which of several tracks plays, the scene's loader is to remark on it.
        if (part.take.track > 0 || (file.tracks.size() > 1 && !clip.channels.empty()))
            out_[Key::track].number(part.take.track);
        if (!part.take.channels.empty()) {
            out_[Key::use_channels].open(Kind::list);
            for (const int channel : part.take.channels) out_.number(channel);
            out_.close();
        }
        write_cut(part);
        write_speeds(*speeds, clip.reversed);
        const VoiceLevels levels = plan_levels(clip.mix, heard);
        write_gain(part, levels.gain);
        write_pan(part);
        write_fades(levels, {math::nearest(speeds->pitch * 1e9), 1'000'000'000});
        const std::string_view name = string_in(member(clip.node, "name"));
        if (name != text_of(file.path.filename()) && name != text_of(file.path.stem())) out_.note(name);
        out_.close();
    }
    // The keys of a compound clip come again for each clip in it.
    if (out_.bytes() > limits::kSceneBytes) log_.refuse(clip.node, "with its nesting undone, " + too_large());
}

std::optional<ClipEvents::Speeds> ClipEvents::choose_speeds(const SoundClip& clip) {
    const double speed = clip.speed.to_double();
    Speeds speeds{speed, 1, std::clamp(clip.mix.semitones, -kFarthestTranspose, kFarthestTranspose)};
    if (!kPitches.holds(speed)) {
        warn(clip, fmt::format("is left out: its speed of {:g} lies outside 1/16 to 8", speed));
        return std::nullopt;
    }
    if (!kTempos.holds(speed)) {
        warn(clip,
             fmt::format("has a speed of {:g}, which is beyond a tempo's range, so its pitch changes with it", speed));
        std::swap(speeds.tempo, speeds.pitch);
    }
    if (speeds.transpose == clip.mix.semitones) return speeds;

    // A pitch does the rest, and a tempo gives the clip its length back.
    const double rest = Semitones{std::clamp(clip.mix.semitones - speeds.transpose, -48.0, 48.0)}.ratio();
    if (kTempos.holds(speeds.tempo / rest) && kPitches.holds(speeds.pitch * rest)) {
        warn(clip,
             fmt::format("is moved by {:+g} semitones, of which a transpose does 12; a pitch and a tempo do the rest",
                         clip.mix.semitones));
        return Speeds{speeds.tempo / rest, speeds.pitch * rest, speeds.transpose};
    }
    warn(clip, fmt::format("is moved by {:+g} semitones in place of {:+g}", speeds.transpose, clip.mix.semitones));
    return speeds;
}

Period ClipEvents::heard_of(const SoundClip& clip, const MediaFile& file, const ChannelTake& take) {
    const MediaTrack* track = track_of(file, take);
    const std::optional<Rational>& expected = clip.media.length;
    Rational length = expected.value_or(limits::kSeconds);
    if (track != nullptr && track->frames) length = Rational(*track->frames, track->rate.hz);
    length = std::min<Rational>(length, limits::kSeconds);

    const Period wanted = in_file(clip, clip.heard);
    const Rational lasts = length / clip.speed;
    const Period heard = clip.heard.within(clip.reversed ? Period{clip.file_start - lasts, clip.file_start}
                                                         : Period{clip.file_start, clip.file_start + lasts});
    if (heard.empty()) {
        warn(clip, fmt::format("is silent: it takes {:.3f} s to {:.3f} s of {}, which has no sound there",
                               wanted.begin.to_double(), wanted.end.to_double(), in_quotes(text_of(file.path))));
    } else if (expected && length + kLengthTolerance < std::min(*expected, wanted.end) && take.side <= 0) {
        warn(clip, fmt::format("ends early: {} lasts {:.3f} s, and the editor's file lasted {:.3f} s",
                               in_quotes(text_of(file.path)), length.to_double(), expected->to_double()));
    }
    return heard;
}

/// A video frame need not be a whole number of samples, and `at`, `from` and `to` are each rounded alone. So a sample
/// is added or taken away where the voice would otherwise overlap the next, or leave a hole before it.
void ClipEvents::write_cut(const Part& part) {
    const SoundClip& clip = part.clip;
    const MediaTrack* track = track_of(part.file, part.take);
    const SampleRate file_rate = track != nullptr ? track->rate : rate_;
    const auto frame_of = [&](const FilePoint& point) {
        return (point.seconds * file_rate.hz).nearest() + point.nudge;
    };

    const Period cut = in_file(clip, part.heard);
    FilePoint from{cut.begin};
    FilePoint to{cut.end};
    auto& [last_end, last_to] = last_ends_[{clip.track, &part.file, part.take.side}];
    // Across a cut that takes nothing out, the samples run on unbroken.
    if (last_end == part.heard.begin && last_to.seconds == from.seconds) from = last_to;

    const Frames room = (part.heard.end * rate_.hz).nearest() - (part.heard.begin * rate_.hz).nearest();
    const Rational file_frames_a_frame = Rational(file_rate.hz, rate_.hz) * clip.speed;
    const Frames frames = frame_of(to) - frame_of(from);
    if (frames < 1 || (Rational(frames) / file_frames_a_frame).nearest() != room)
        to.nudge = std::max<Frames>((file_frames_a_frame * room).nearest(), 1) - frames;
    if (frame_of(to) > limits::kSeconds * file_rate.hz) to.nudge = 0;
    last_end = part.heard.end;
    last_to = to;

    for (const auto& [key, point] : {std::pair(Key::from, from), std::pair(Key::to, to)}) {
        if (frame_of(point) == 0) continue;
        std::string text = notation_.offset(point.seconds, file_rate);
        if (point.nudge != 0) text += fmt::format(" {} {}smp", point.nudge < 0 ? '-' : '+', std::abs(point.nudge));
        out_[key].text(text);
    }
}

void ClipEvents::write_speeds(const Speeds& speeds, bool reversed) {
    if (speeds.tempo != 1) out_[Key::tempo].number(decimal_text(speeds.tempo, 9));
    if (speeds.pitch != 1) out_[Key::pitch].number(decimal_text(speeds.pitch, 9));
    if (speeds.transpose != 0) out_[Key::transpose].text(signed_text(speeds.transpose, "st"));
    if (reversed) out_[Key::reverse].yes();
}

void ClipEvents::write_gain(const Part& part, const std::vector<GainKey>& keys) {
    // One side of a stereo clip is panned to its end, where the pan law's gain is too high. Its balance is a gain too.
    double share = 1;
    if (part.take.side != 0) {
        const dsp::SideGains balance = dsp::pan_law(pan_of(part.clip.mix.pan));
        share = (part.take.side < 0 ? balance.left : balance.right) / dsp::pan_law(1).right;
    }
    bool too_loud = false;
    const auto level = [&](const GainKey& key) -> std::string {
        if (!key.db || share <= 0) return "-inf dB";
        const double db = *key.db + (share == 1 ? 0 : Decibels::from_gain(share).value);
        too_loud = too_loud || db > kLoudestDb;
        return signed_text(std::clamp(db, kQuietestDb, kLoudestDb), "dB");
    };
    if (keys.size() > 1) {
        out_[Key::gain].open(Kind::list);
        for (const GainKey& key : keys) {
            out_.open(Kind::list);
            out_.text(notation_.count(key.at - part.heard.begin));
            out_.text(level(key));
            if (key.linear) out_.text("linear");
            out_.close();
        }
        out_.close();
    } else if (const std::string steady = level(keys.front()); steady != "0dB") {
        out_[Key::gain].text(steady);
    }
    if (too_loud) warn(part.clip, fmt::format("is held to {:+g} dB, which is the highest gain", kLoudestDb));
}

void ClipEvents::write_pan(const Part& part) {
    const ClipMix& mix = part.clip.mix;
    if (part.take.side != 0) {
        if (mix.pan_curve)
            warn(part.clip, "has a pan that moves, which is left out: its sides come from two sound tracks");
        return out_[Key::pan].number(part.take.side);
    }
    const std::vector<CurvePoint> keys =
        mix.pan_curve ? cropped_curve(*mix.pan_curve, part.heard) : std::vector<CurvePoint>{{{}, mix.pan}};
    if (keys.size() == 1) {
        if (const std::string steady = decimal_text(pan_of(keys.front().value), 6); steady != "0")
            out_[Key::pan].number(steady);
        return;
    }
    out_[Key::pan].open(Kind::list);
    for (const CurvePoint& key : keys) {
        out_.open(Kind::list);
        out_.text(notation_.count(key.at - part.heard.begin));
        out_.number(decimal_text(pan_of(key.value), 6));
        out_.close();
    }
    out_.close();
}

/// A voice's fades follow its pitch, and a timeline's do not.
void ClipEvents::write_fades(const VoiceLevels& levels, const Rational& pitch) {
    if (levels.fade_in != 0) out_[Key::fade_in].text(notation_.count(levels.fade_in * pitch));
    if (levels.fade_out != 0) out_[Key::fade_out].text(notation_.count(levels.fade_out * pitch));
    if ((levels.fade_in != 0 || levels.fade_out != 0) && levels.fade_shape == dsp::Shape::linear)
        out_[Key::fade_shape].text("linear");
}

}  // namespace mixdown::scene::otio
