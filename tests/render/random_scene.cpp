#include "render/random_scene.h"

#include <array>

#include "base/random.h"
#include "render/studio.h"

namespace mixdown::test {
namespace {

/// A bus feeds, sends to and is ducked by level from only one side of itself in this order, so there is no cycle.
constexpr std::array kBuses{"a", "dialog", "b", "effects", "music", "c", "master"};
constexpr int kChildBuses = 6;
constexpr std::array kClips{"mono16.wav", "stereo16.wav", "stereo44.wav", "mono96.wav", "long16.wav", "noise.wav"};
constexpr int kIds = 5;

/// Every draw is a statement of its own, since C++ leaves the order of a call's arguments to the compiler.
class Drawer {
public:
    explicit Drawer(std::uint64_t seed) : key_{seed} {}

    std::string fields() {
        std::string text = with(R"("seed": @)", below(1000));
        if (chance(0.15)) text += pick({R"(, "rate": 44100)", R"(, "rate": 22050)", R"(, "channels": 1)"});
        text += chance(0.7) ? R"(, "duration": <0.3 0.6>)" : R"(, "duration": 0.55)";
        text +=
            R"(, "sounds": {"hit": {"file": ["mono16.wav", "stereo44.wav", "stereo16.wav"], "pitch_jitter": <0 3>, "gain_jitter": <0 0.5>,
            "gain": 0.3, "max_voices": <1|2|6>, "steal": "<oldest|quietest>", "steal_fade": <0 0.02>},
            "beep": {"tone": "<sine|saw|pink>", "gain": 0.1, "pitch_jitter": 5, "for": <0.01 0.1>, "max_voices": 3}})";
        text += R"(, "listener": {"note": "")" +
                some(0.3, {R"("position": )" + path(), R"("right": [[0, [1, 0, 0]], [0.4, [<-1 1>, 0, 1]]])"}) + "}";
        text += R"(, "buses": {)";
        for (int bus = 0; bus < kChildBuses; ++bus)
            text += with(R"(@"@": {"note": "" @})", bus > 0 ? ", " : "", kBuses[bus], bus_fields(bus, 0.15));
        text += R"(}, "master": {"note": "")";
        text += some(0.12, {R"("limiter": {"ceiling_db": <-20 -1>, "lookahead": <0 0.01>})", R"("loudness": <-30 -10>)",
                            R"("soft_limit": <0.1 0.9>)", R"("highpass": <20 200>)"});
        if (chance(0.1)) text += R"(, "effects": )" + effects();
        return expand(text + "}");
    }

    std::string events() {
        std::string text = R"({"play": "long16.wav", "gain": 0.3})";
        for (int id = 0; id < kIds; ++id) text += "," + start(id);
        for (int count = 5 + below(20); count > 0; --count) text += "," + (chance(0.4) ? start(-1) : change());
        return expand(text);
    }

private:
    int below(std::size_t count) {
        return static_cast<int>(key_.with(draws_++).below(static_cast<std::uint32_t>(count)));
    }
    bool chance(double share) { return key_.with(draws_++).unit() < share; }
    std::string pick(const std::vector<std::string>& options) { return options[below(options.size())]; }

    /// Each of the members by that chance, with a comma before it.
    std::string some(double share, std::initializer_list<std::string> members) {
        std::string text;
        for (const std::string& member : members) text += chance(share) ? ", " + member : "";
        return text;
    }

    /// Replaces each <a|b|c> with one of them, and each <least most> with a number between.
    std::string expand(std::string text) {
        for (std::size_t close = 0; (close = text.find('>')) != std::string::npos;) {
            const std::size_t open = text.rfind('<', close);
            std::istringstream inside(text.substr(open + 1, close - open - 1));
            std::vector<std::string> options;
            if (inside.str().find('|') != std::string::npos) {
                for (std::string option; std::getline(inside, option, '|');) options.push_back(option);
            } else {
                double least = 0;
                double most = 0;
                inside >> least >> most;
                options.push_back(std::to_string(least + (most - least) * below(1001) / 1000));
            }
            text.replace(open, close - open + 1, pick(options));
        }
        return text;
    }

    /// A constant or keys.
    std::string movable(const std::string& value) {
        if (chance(0.6)) return value;
        return with(R"([[<0 0.05>, @], [<0.06 0.2>, @, "<linear|smooth>"], [<0.21 0.4>, @]])", value, value, value);
    }
    std::string path() { return movable("[<-9 9>, <-1 1>, <-4 4>]"); }

    std::string effects() {
        std::string list;
        for (int count = 1 + below(2); count > 0; --count) {
            list += list.empty() ? "[" : ", ";
            list += pick(
                {R"({"type": "echo", "time": <0.001 0.05>, "feedback": <0 0.6>})",
                 R"({"type": "reverb", "decay": <0.05 0.4>})", R"({"type": "distortion", "shape": "<soft|hard>"})",
                 R"({"type": "compressor", "threshold_db": <-50 -10>, "release": <0.001 0.05>})",
                 R"({"type": "eq", "bands": [{"shape": "<bell|low_shelf|high_shelf>", "hz": <100 5000>, "gain_db": <-9 9>}]})",
                 R"({"type": "<chorus|flanger|tremolo>", "hz": <1 9>})"});
        }
        return list + "]";
    }

    std::string bus_fields(int bus, double share) {
        const std::string later = kBuses[bus + 1 + below(kChildBuses - bus)];
        std::string duck =
            with(R"({"by": "@", "attack": <0 0.1>, "release": <0 0.2>, "hold": <0 0.05>, "lookahead": <0|0.03>})",
                 bus == 1 ? "effects" : "dialog");
        if (bus > 0 && chance(0.5)) {
            duck = with(R"([@, {"mode": "peak", "by": "@", "amount": <0 1>, "attack": 0.005, "release": 0.05}])", duck,
                        kBuses[below(bus)]);
        }
        return some(share, {R"("gain": )" + movable("<0.1 1.5>"), R"("pitch": )" + movable("<0.5 2>"),
                            R"("lowpass": )" + movable("<100 9000>"), R"("highpass": )" + movable("<20 2000>"),
                            with(R"("parent": "@")", later), with(R"("sends": {"@": <0 1>})", later),
                            R"("effects": )" + effects(), R"("duck": )" + duck});
    }

    /// Ids 0 and 1 are clips, 2 is a tone, and 3 and 4 are clips in space. `id` is negative for a start with none.
    std::string start(int id) {
        const bool tone = id == 2 || (id < 0 && chance(0.25));
        std::string text = R"({"at": <0|<0 0.4>|<0 0.4>>)";
        if (id >= 0) text += with(R"(, "id": "v@")", id);
        if (id < 0 && chance(0.25)) return text + R"(, "play": "<hit|beep>", "every": <0.0005 0.03>, "count": <3|40>})";
        if (tone) {
            text += R"(, "tone": "<sine|square|saw|white|pink>", "gain": 0.1, "hz": )" + movable("<30 9000>");
        } else {
            text += with(R"(, "@": "@")", id < 0 && chance(0.3) ? R"(crossfade": <0 0.1>, "music)" : "play",
                         kClips[below(kClips.size())]);
            text += some(0.2, {R"("from": <0 0.02>)", R"("to": <0.08 0.1>)", R"("reverse": true)",
                               R"("sync": <0.03 0.07>)", R"("resample": "<sinc|cubic|linear>")",
                               R"("loop": <true|{"start": <0.021 0.04>, "end": <0.0401 0.079>}>)",
                               R"("gain": )" + movable("<0 1>")});
            if (chance(0.1)) text += R"(, "effects": )" + effects();
        }
        text += with(R"(, "bus": "@")", kBuses[below(kChildBuses)]);
        if (id >= 3 || (id < 0 && chance(0.15))) {
            text += R"(, "position": )" + path();
            text += some(0.3, {R"("rolloff": "<linear|squared|inverse>")", R"("max_distance": <3 12>)",
                               R"("velocity": [<-90 90>, 0, 9])"});
        } else {
            text += some(0.5, {R"("pan": )" + movable("<-1 1>")});
        }
        const std::string pitch = "<<0.5 2>|<0.07 8>>";
        const bool synced = text.find("sync") != std::string::npos;
        return text +
               some(
                   0.25,
                   {R"("pitch": )" + (synced ? pitch : movable(pitch)), R"("for": <0.001 0.3>)",
                    R"("fade_in": <0 0.1>)", R"("fade_out": <0 0.1>)",
                    R"("envelope": {"attack": <0 0.05>, "decay": <0 0.05>, "sustain": <0 1>, "release": <0 0.1>, "shape": "<linear|exponential>"})"}) +
               "}";
    }

    std::string change() {
        const int bus = below(kChildBuses);
        const std::string target = pick({kBuses[bus], "v<0|1|2|3|4>"});
        const std::string over = pick({"", R"(, "over": 0)", R"(, "over": <0 0.2>, "curve": "<linear|smooth>")"});
        const std::string bus_change = bus_fields(bus, 0.25);
        const std::string place = path();
        const std::string list = effects();
        return R"({"at": <0 0.5>, )" +
               pick(
                   {with(R"("set": "@" @)", kBuses[bus], bus_change.empty() ? R"(, "mute": <true|false>)" : bus_change),
                    with(R"("set": "@", <"gain": <0 1>|"pitch": <0.5 2>> @)", target, over),
                    with(R"("set": "@", <"lowpass"|"highpass">: <null|<50 5000>> @)", kBuses[bus], over),
                    R"("set": "v<0|1|2>", "pan": <-1 1>)" + over, R"("set": "v2", "hz": <50 5000>)" + over,
                    R"("set": "<v3|v4|listener>", "position": )" + place,
                    R"("set": "<v3|v4|listener>", "position": [<-5 5>, 0, <-1 1>])" + over,
                    R"("set": "v<0|1|3>", <"resample": "<sinc|cubic|linear>"|"envelope": <null|{"decay": 0.05, "sustain": 0.4}>>)",
                    R"("set": "v<0|1>", "effects": )" + list, with(R"("<pause|resume>": "@")", target),
                    with(R"("stop": "@", "fade": <0|<0 0.1>>)", target),
                    with(R"("stop": "@", "fade": <0 0.1>, "cut_tails": true)", kBuses[bus])}) +
               "}";
    }

    RandomKey key_;
    std::uint64_t draws_ = 0;
};

}  // namespace

RandomScene::RandomScene(std::uint64_t seed) {
    Drawer drawer(seed);
    fields = drawer.fields();
    events = drawer.events();
}

void RandomScene::write_clips(const ScratchFolder& folder) {
    folder.write_wav("mono16.wav", noise(6000, 1), 1, kRate, WavSamples::s16);
    folder.write_wav("stereo16.wav", noise(2 * 9000, 2), 2, kRate, WavSamples::s16);
    folder.write_wav("stereo44.wav", noise(2 * 7000, 3), 2, 44'100);
    folder.write_wav("mono96.wav", noise(20'000, 4), 1, 96'000, WavSamples::s16);
    folder.write_wav("long16.wav", noise(2 * 150'000, 5), 2, kRate, WavSamples::s16);
}

}  // namespace mixdown::test
