#include <cmath>
#include <set>

#include "desk.h"
#include "dsp/swept_filter.h"
#include "support/catch.h"

namespace mixdown::test {

TEST_CASE("a start has its event's values, and its sound's") {
    Desk desk;
    const std::string sounds =
        R"("seed": 9, "sounds": {"hit": {"file": ["one.wav", "two.wav"], "gain": "50%", "pitch": "+12st",
        "pan": 0.5, "for": 1, "id": "h", "bus": "dialog", "max_voices": 3, "steal": "quietest", "pitch_jitter": 2,
        "envelope": {"attack": "10ms", "sustain": "-20dB", "shape": "exponential"}, "fade_in": 1}})";
    const mixer::Start start = desk.start_of(R"({"play": "hit", "gain": 0.25, "fade_in": 0.5})", sounds);
    const mixer::Patch& patch = *start.patch;
    CHECK(std::tuple(start.gain.constant, start.pitch.constant, start.pan.constant) == std::tuple(0.25, 1.0, 0.5));
    CHECK(std::tuple(patch.gain.constant, patch.pitch.constant, patch.pitch_jitter.value) == std::tuple(0.5, 2.0, 2.0));
    CHECK(std::tuple(start.length, start.fade_in, start.files()) == std::tuple(48'000, 24'000, 2U));
    CHECK(patch.cap == mixer::VoiceCap{3, mixer::VoiceCap::Steal::quietest, 144});
    CHECK(patch.envelope.value_or(mixer::Envelope{}).sustain == Approx(0.1));
    CHECK(patch.envelope.value_or(mixer::Envelope{}).shape == dsp::Shape::approach);
    CHECK(patch.resampler == mixer::Resampler::cubic);
    CHECK(start.key == RandomKey{9}.with("hit"));
    CHECK(desk.score->buses.at(start.bus).name == "dialog");
    CHECK(std::pair(desk.score->buses.at(start.bus).in_use, desk.score->buses.at(1).in_use) == std::pair(true, false));
    CHECK(std::pair(desk.score->label(0).id, desk.score->label(0).source) ==
          std::pair<std::string, std::string>("h", "hit"));

    const mixer::Start music =
        desk.start_of(R"({"music": "hit", "envelope": null, "pan": -1, "crossfade": 2})", sounds);
    CHECK(std::tuple(music.music, music.crossfade, music.pan.constant) == std::tuple(true, 96'000, -1.0));
    CHECK(music.patch->resampler == mixer::Resampler::sinc);
    CHECK_FALSE(music.patch->envelope);
    CHECK(desk.start_of(R"({"play": "one.wav", "gain": "+20dB"})").gain.constant == Approx(10));
}

TEST_CASE("events share what they can, and replayed clips are converted once") {
    Desk desk;
    desk.start_of(
        R"({"play": "cd.wav", "gain": 0.5}, {"at": 1, "play": "cd.wav"}, {"at": 2, "play": "cd.wav", "fade_in": 1},
        {"at": 3, "play": "./cd.wav", "reverse": true}, {"at": 4, "play": "cd.wav", "resample": "linear"})");
    const auto starts = desk.all<mixer::Start>();
    CHECK(starts.at(0).second.patch == starts.at(1).second.patch);
    CHECK(starts.at(0).second.patch == starts.at(2).second.patch);
    CHECK(starts.at(0).second.patch == starts.at(3).second.patch);
    CHECK(starts.at(0).second.patch != starts.at(4).second.patch);
    CHECK(starts.at(0).second.clips == starts.at(2).second.clips);
    CHECK(starts.at(0).second.clips == starts.at(4).second.clips);
    CHECK(starts.at(0).second.clips->views.at(0).baked_bytes() == 0);
    CHECK(starts.at(3).second.clips->views.at(0).baked_bytes() > 0);
    CHECK(desk.score->inputs.size() == 1);
}

TEST_CASE("cuts are places in the clip's own frames") {
    const std::vector<std::pair<std::string, mixer::Cut>> cases{
        {R"("from": "10smp", "to": "5ms")", {{10, 221}}},
        {R"("to": 9, "reverse": true)", {{0, 441}, true}},
        {R"("from": "10smp", "loop": true)", {{10, 441}, false, FrameRange{10, 441}}},
        {R"("from": "10smp", "loop": {"start": 0, "end": "20smp"})", {{10, 441}, false, FrameRange{0, 20}}},
    };
    Desk desk;
    for (const auto& [fields, cut] : cases) {
        INFO(fields);
        CHECK(desk.start_of(R"({"play": "cd.wav", )" + fields + '}').clips->views.at(0).cut() == cut);
    }
    CHECK(desk.start_of(R"({"play": "cd.wav", "effects": [{"type": "echo"}]})").clips->views.at(0).frames() > 48'000);
}

TEST_CASE("sync and look-ahead run before 0, behind the set-up") {
    Desk desk;
    desk.start_of(
        R"({"play": "one.wav", "sync": 0.5, "pitch": 2, "bus": "line"}, {"at": 1, "play": "one.wav", "sync": "100smp", "reverse": true},
        {"at": 2, "play": "two.wav", "bus": "dialog", "every": 1, "count": 2}, {"at": 9, "play": "one.wav", "sync": 1, "bus": "dialog", "live": true})",
        R"("buses": {"music": {"duck": {"lookahead": 0.1}, "gain": [[0, 1], [1, 0]]}, "line": {"parent": "dialog"}})");
    CHECK(desk.start_frames() == std::vector<Frame>{-12'000, 101, 96'000, 144'000, 432'000});
    std::vector<Frame> announced;
    for (const auto& announcement : desk.all<mixer::Announce>()) announced.push_back(announcement.first);
    CHECK(announced == std::vector<Frame>{-16'800, 91'200, 139'200});
    const auto [frame, fader] = desk.all<mixer::SetValue>().at(0);
    CHECK(frame == -16'800);
    CHECK(fader.value.keys->back().absolute);
    CHECK(std::holds_alternative<mixer::SetValue>(desk.commands().at(0).command.action));
}

TEST_CASE("keys and sets take the curve that their values suggest") {
    using enum dsp::Shape;
    Desk desk;
    const dsp::Keyframes keys =
        *desk.start_of(R"({"tone": "saw", "gain": [[0, 1], [1, "-6dB"], ["m", 0.5], [3, "0dB", "smooth"]]})",
                       R"("markers": {"m": 2})")
             .gain.keys;
    std::vector<std::tuple<Frame, dsp::Shape, bool>> seen;
    for (const dsp::Keyframe& key : keys) seen.emplace_back(key.at, key.shape, key.absolute);
    CHECK(seen ==
          decltype(seen){
              {0, linear, false}, {48'000, exponential, false}, {96'000, linear, true}, {144'000, smooth, false}});

    desk.start_of(R"({"tone": "saw", "id": "v"}, {"set": "music", "lowpass": null, "mute": true},
        {"set": "v", "gain": 0, "pan": 1, "over": 1, "curve": "exponential"})");
    const auto sets = desk.all<mixer::SetValue>();
    CHECK(sets.at(0).second.value.constant == dsp::open_cutoff(dsp::FilterKind::lowpass, {}).value);
    CHECK(std::pair(sets.at(0).second.glide.shape, sets.at(0).second.glide.over.has_value()) ==
          std::pair(exponential, false));
    CHECK(std::pair(sets.at(1).second.control, sets.at(1).second.value.constant) ==
          std::pair(mixer::ScalarControl::audible, 0.0));
    CHECK(std::pair(sets.at(2).second.glide.shape, sets.at(3).second.glide.shape) == std::pair(exponential, linear));
    CHECK(sets.at(3).second.glide.over == 48'000);
}

TEST_CASE("effects are put in order of priority, over their presets") {
    Desk desk;
    const scene::Score& score = desk.load(
        R"("master": {"loudness": -16, "effects": [{"type": "echo", "time": "1beat"}, {"type": "chorus", "enabled": false},
        {"type": "Reverb", "preset": "room", "mix": 1, "priority": 1}, {"type": "eq", "bands": [{"shape": "low shelf", "gain_db": 3}]}]}, "bpm": 120)");
    const effects::EffectList list = desk.all<mixer::SetEffects>().at(0).second.plan->list;
    REQUIRE(list.size() == 3);
    const auto& reverb = std::get<effects::ReverbSettings>(list[0]);
    CHECK(std::pair(reverb.decay.value < 1, reverb.mix) == std::pair(true, 1.0));
    CHECK(std::get<effects::EchoSettings>(list[1]).time == 24'000);
    CHECK(std::get<effects::EqSettings>(list[2]).bands.at(0).shape == effects::EqBand::Shape::low_shelf);
    CHECK(score.mastering.limiter);
    CHECK_FALSE(desk.load(R"("master": {"loudness": -16, "limiter": null})").mastering.limiter);
}

TEST_CASE("a set of effects meets the clip that has the id by then") {
    Desk desk;
    desk.start_of(
        R"({"at": 3, "set": "v", "effects": []}, {"at": 1, "set": "v", "effects": [{"type": "pitch_shift", "ratio": 2}]},
        {"at": 2, "play": "two.wav", "id": "v", "effects": [{"type": "echo"}]}, {"play": "one.wav", "id": "v", "from": 0.5})");
    const auto sets = desk.all<mixer::SetClips>();
    CHECK(std::pair(sets.at(0).second.clips->views.at(0).frames(), sets.at(0).second.clips->pitch_shift) ==
          std::pair(Frames{24'000}, 2.0));
    CHECK(sets.at(1).second.clips->views.at(0).frames() == 2'400);
}

TEST_CASE("broken parents go to the master, and sends may change places") {
    Desk desk;
    desk.load(
        R"("buses": {"a": {"parent": "b"}, "b": {"parent": "a"}, "c": {"parent": "a"}, "d": {"parent": "lost", "sends": {"c": 1}}},
        "events": [{"at": 1, "set": "c", "sends": {"d": 1}}, {"at": 1, "set": "d", "sends": {}}, {"at": 2, "set": "a", "parent": "c"}])");
    std::vector<mixer::BusId> parents;
    for (const auto& set : desk.all<mixer::SetParent>()) parents.push_back(set.second.parent);
    CHECK(parents == std::vector<mixer::BusId>{0, 0, 4, 0, 0});
    CHECK(desk.score->messages.size() == 4);
}

TEST_CASE("a seed pins an event, and its repeats differ") {
    Desk desk;
    const RandomKey alone = desk.start_of(R"({"tone": "white", "seed": 5})").key;
    desk.overrides.seed = 77;
    CHECK(desk.start_of(R"({"tone": "white", "seed": 5, "every": 1, "count": 3})").family != mixer::kNoFamily);
    std::set<std::uint64_t> keys;
    for (const auto& start : desk.all<mixer::Start>()) keys.insert(start.second.key.bits);
    CHECK(keys.size() == 3);
    CHECK(desk.all<mixer::Start>().at(0).second.key == alone);
    CHECK(desk.start_of(R"({"tone": "pink", "id": "wind"})").key == RandomKey{77}.with("wind"));
    CHECK(desk.start_of(R"({"tone": "pink"})").key == RandomKey{77}.with("pink"));
}

TEST_CASE("events come in order of time, and in file order on one frame") {
    Desk desk;
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        std::string events;
        std::multiset<std::pair<Frame, std::uint32_t>> expected;
        for (std::uint32_t tag = 0; tag < 30; ++tag) {
            const RandomKey key = RandomKey{seed}.with(tag);
            const Frame at = key.with(1U).below(20);
            const Frames every = 1 + key.with(2U).below(4);
            const std::int64_t count = key.with(3U).below(5);
            events += std::string(tag > 0 ? "," : "") + R"({"pause": "music", "at": ")" + std::to_string(at) +
                      R"(smp", "every": ")" + std::to_string(every) + R"(smp", "count": )" + std::to_string(count) +
                      '}';
            for (std::int64_t n = 0; n < count; ++n) expected.emplace(at + n * every, tag);
        }
        desk.load(R"("events": [)" + events + ']');
        std::vector<std::pair<Frame, std::uint32_t>> seen;
        for (const Timed& timed : desk.commands()) seen.emplace_back(timed.frame, timed.command.tag);
        REQUIRE(seen == std::vector(expected.begin(), expected.end()));
    }
}

TEST_CASE("vars and overrides replace the scene's values") {
    Desk desk;
    const std::string vars = R"("vars": {"line": "one", "level": 0.5}, "duration": 9)";
    const std::string event = R"({"play": "${line}.wav", "gain": "${level}", "id": "$${x}", "note": "${none}"})";
    CHECK(desk.start_of(event, vars).gain.constant == 0.5);
    CHECK(desk.score->label(0).id == "${x}");
    desk.overrides = {
        .duration = "24f", .vars = {{"line", "two"}, {"level", "2"}, {"levle", "1"}}, .picture = {{24, 1}}};
    CHECK(desk.start_of(event, vars).gain.constant == 2);
    CHECK(desk.score->label(0).source == "two.wav");
    CHECK(desk.score->duration == 48'000);
    CHECK_THAT(desk.warnings(), mentions(R"(did you mean "level"?)"));
    CHECK(desk.load(R"("fps": 48)").place("24f") == 24'000);
    CHECK_THAT(desk.warnings(), mentions("the video has 24"));
}

TEST_CASE("a stream is read as far as it is needed, or handed to the live driver") {
    Desk desk;
    desk.folder.write("a.raw", std::string(40'000, '\1'));
    const std::string event =
        R"({"stream": "a.raw", "id": "s", "channels": 1, "underrun": "zero", "capacity": 2, "overflow": "drop_oldest"})";
    CHECK(desk.start_of(event).patch->fixed_pitch);
    CHECK(desk.score->streams.at(0).counters.consumed == 20'000);
    CHECK(desk.score->streams.at(0).path == desk.folder / "a.raw");
    CHECK(desk.start_of(event, R"("duration": 0.1)").clips->views.at(0).frames() == 4'800);
    desk.start_of(event + R"(, {"stop": "s", "at": "s.end - 0.1"})", R"("duration": 0.1)");
    CHECK(desk.all<mixer::Stop>().at(0).first == 15'200);

    desk.overrides.read_streams = false;
    CHECK(desk.start_of(event + R"(, {"stop": "s", "at": "s.end - 0.1"})").clips->views.at(0).frames() == 0);
    CHECK_THAT(desk.faults(R"("events": [{"stream": "-"}, {"stream": "-"}])"),
               mentions("/events/1/stream: standard input is taken"));

    std::vector<scene::StreamRequest> requests;
    desk.overrides.open_stream = [&](const scene::StreamRequest& request) {
        requests.push_back(request);
        return desk.library.open(desk.folder / "two.wav")->clip();
    };
    CHECK(desk.start_of(event).clips->views.at(0).frames() == 2'400);
    REQUIRE(requests.size() == 1);
    CHECK(std::tuple(requests[0].capacity, requests[0].format.fades, requests[0].id) == std::tuple(96'000, false, "s"));
    CHECK(requests[0].overflow == scene::StreamRequest::Overflow::drop_oldest);
}

}  // namespace mixdown::test
