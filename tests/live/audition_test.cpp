#include "render/audition.h"
#include "live/relay.h"
#include "stage.h"
#include "support/catch.h"
#include "trap.h"

namespace mixdown::test {
namespace {

std::string tone_scene(const std::string& gain) {
    return R"({"duration": 0.2, "events": [{"tone": "sine", "hz": 330, "gain": )" + gain + "}]}";
}

}  // namespace

TEST_CASE("an audition that mixes twice keeps the callback's rules, also with effects that an event brings") {
    const std::string scene = R"({"duration": 0.2, "buses": {"music": {"duck": {"mode": "peak"}}}, "events": [
        {"tone": "saw", "bus": "music", "gain": 0.2}, {"at": 0.05, "tone": "sine", "bus": "dialog", "gain": 0.3}]})";
    const std::string event = R"({"at": 0.1, "set": "music", "effects": [{"type": "compressor", "by": "dialog"}]})";
    audio::ClipLibrary library;
    const auto score = scene::load_text(scene, "scene", {}, {}, library);
    const auto play = [&](const render::AuditionRequest& request) {
        Stage stage(scene, {}, {.audition = render::plan_audition(*score, request)});
        stage.send(event);
        Signal played = stage.play(kNever);
        CHECK(stage.offence.empty());
        return played;
    };
    Signal sum = play({.solo = {"music"}});
    const Signal rest = play({.mute = {"music"}});
    REQUIRE(sum != rest);
    for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += rest[i];
    CHECK(sum == play({}));
}

TEST_CASE("a relay crossfades over 10 ms from the frame on which the next player stands") {
    const Frames block = GENERATE(64, 1000, 1024);
    constexpr Frame kJoin = 3000;
    constexpr Frames kFade = 480;
    Stage loud(tone_scene("0.5"));
    Stage quiet(tone_scene("0.25"));
    quiet.player.run_ahead(kJoin);
    live::Relay relay(loud.player, SampleRate{48'000});
    relay.hand_to(quiet.player, live::Relay::Join::in_step);

    Signal heard;
    for (Signal taken(2 * block); std::ssize(heard) < 2 * (kJoin + 2 * kFade);) {
        CHECK(std::string(forbidden_in([&] { relay.fill({taken}); })).empty());
        heard.insert(heard.end(), taken.begin(), taken.end());
    }
    CHECK(!relay.handing_over());
    const Signal whole = render_offline(tone_scene("0.5"), {});
    double worst = 0;
    for (Frame frame = 0; frame < std::ssize(heard) / 2; ++frame) {
        const double share = std::clamp(static_cast<double>(frame + 1 - kJoin) / kFade, 0.0, 1.0);
        worst = std::max(worst, std::abs(heard[2 * frame] - whole[2 * frame] * (1 - share / 2)));
    }
    CHECK(worst < 1e-6);
}

TEST_CASE("a player that comes too late to a relay catches up, and no frame is heard twice") {
    Stage first(tone_scene("0.5"));
    Stage late(tone_scene("0.5"));
    live::Relay relay(first.player, SampleRate{48'000});
    Signal heard = first.play(2000);
    relay.hand_to(late.player, live::Relay::Join::in_step);
    for (Signal taken(512); relay.handing_over();) {
        CHECK(std::string(forbidden_in([&] { relay.fill({taken}); })).empty());
        heard.insert(heard.end(), taken.begin(), taken.end());
    }
    const Signal rest = late.play(kNever);
    heard.insert(heard.end(), rest.begin(), rest.end());
    CHECK(heard == render_offline(tone_scene("0.5"), {}));
}

}  // namespace mixdown::test
