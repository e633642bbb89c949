"""Seeded random scenes that between them use the keys for voices and buses. Their paths lie under scenes/."""

import random

RATES = [8000, 22050, 44100, 48000, 48000, 48000, 96000]
# Each file with a length in seconds that it is sure to have.
FILES = {"sounds/boom.flac": 2.9, "sounds/calm.ogg": 9, "sounds/coin.wav": 0.24, "sounds/engine.wav": 0.5,
         "sounds/hit.wav": 0.69, "sounds/hum.wav": 0.19, "sounds/whoosh.aiff": 0.79, "sounds/en/world.flac": 2.8,
         "sounds/riser.ogg": 4.2, "sounds/formats/chained.ogg": 0.13, "sounds/formats/f64.wav": 0.09,
         "sounds/formats/s24.wav": 0.09, "sounds/formats/s32.wav": 0.09, "sounds/formats/u8.wav": 0.09,
         "sounds/formats/surround.flac": 0.09}
KNOCKS = [f"sounds/knock{n}.wav" for n in (1, 2, 3)]
WAVES = ["sine", "square", "saw", "white", "pink"]
PRESETS = ["booth", "room", "chamber", "plate", "hall", "arena", "cave", "cathedral"]
BAND_SHAPES = ["bell", "low_shelf", "high_shelf", "lowpass", "highpass", "bandpass", "notch"]
RESAMPLERS = ["sinc", "cubic", "linear"]


class Composer:
    """Buses feed, and are ducked by, only those on one side of them in `self.buses`, so no cycle can arise."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.buses = ["dialog", "music", "effects", "group", "return"]
        self.clips, self.tones, self.anchors = [], [], ["cue"]

    def number(self, low, high):
        return round(self.random.uniform(low, high), 4)

    def one(self, *choices):
        return self.random.choice(choices)

    def chance(self, share):
        return self.random.random() < share

    def some(self, share, **fields):
        return {key.rstrip("_"): value for key, value in fields.items() if self.chance(share)}

    def length(self, low, high):
        seconds = self.number(low, high)
        return self.one(seconds, seconds, f"{seconds}s", f"{round(seconds * 1000, 1)}ms",
                        f"{round(seconds * 25, 2)}f", f"{round(seconds * 2, 3)}beat")

    def place(self):
        return self.one(self.length(0, 1), self.length(0, 1), f"{self.random.randrange(8000)}smp", "0.25bar",
                        f"01:00:00:{self.random.randrange(24):02}", f"{self.one(*self.anchors)} + 20ms", "0:00.4")

    def gain(self):
        return self.one(self.number(0, 0.6), f"{self.number(-30, -4)}dB", f"{self.random.randrange(60)}%")

    def pitch(self):
        return self.one(self.number(0.3, 3), f"{self.number(-14, 14):+}st")

    def vector(self):
        return [self.number(-9, 9) for _ in range(3)]

    def keyed(self, value, curves=("linear", "exponential", "smooth")):
        if self.chance(0.6):
            return value()
        times = sorted(self.number(0, 1) for _ in range(self.random.randint(1, 4)))
        return [[time, value(), *([self.one(*curves)] if self.chance(0.5) else [])] for time in times]

    def straight(self, value):
        return self.keyed(value, ("linear", "smooth"))

    def cutoff(self):
        return self.keyed(lambda: self.one(None, self.number(40, 3500), self.number(40, 3500)))

    def envelope(self):
        return self.some(0.7, attack=self.length(0, 0.1), decay=self.length(0, 0.2), sustain=self.number(0, 1),
                         release=self.length(0, 0.3), shape=self.one("linear", "exponential"))

    def band(self):
        return self.some(0.8, shape=self.one(*BAND_SHAPES), hz=self.number(50, 3800), gain_db=self.number(-12, 9),
                         q=self.number(0.4, 4))

    def effect_parameters(self):
        share, sweep = self.number(0, 1), {"hz": self.number(0.1, 12), "depth": self.number(0, 1)}
        return {
            "echo": {"time": self.length(0.01, 0.2), "feedback": self.number(0, 0.6), "mix": share},
            "reverb": {"preset": self.one(*PRESETS), "decay": self.number(0.05, 1), "damping": self.number(0, 1),
                       "predelay": self.length(0, 0.05), "width": self.number(0, 1), "mix": share},
            "distortion": {"drive_db": self.number(0, 24), "shape": self.one("soft", "hard"), "mix": share},
            "compressor": {"threshold_db": self.number(-40, -6), "ratio": self.number(1, 12),
                           "attack": self.one(0, 0.0005, 0.02), "release": self.length(0, 0.3),
                           "knee_db": self.number(0, 12), "makeup_db": self.number(-6, 6)},
            "eq": {"bands": [self.band() for _ in range(self.random.randint(1, 3))]},
            "chorus": {**sweep, "mix": share},
            "flanger": {**sweep, "mix": share, "feedback": self.number(-0.8, 0.8)},
            "tremolo": {**sweep, "duty": self.number(0, 1)},
            "pitch_shift": {"ratio": self.number(0.5, 2)},
        }

    def effects(self, on_voice):
        made = []
        for _ in range(self.one(0, 1, 1, 1, 2, 3)):
            parameters = self.effect_parameters()
            kind = self.one(*(kind for kind in parameters if on_voice or kind != "pitch_shift"))
            made.append({"type": kind, **self.some(0.7, **parameters[kind]),
                         **self.some(0.15, enabled=self.chance(0.6), priority=self.random.randint(-2, 2))})
        return made

    def voice(self):
        fields = self.some(0.3, pan=self.straight(lambda: self.number(-1, 1)), pitch=self.keyed(self.pitch),
                           fade_in=self.length(0, 0.2), fade_out=self.length(0, 0.2), envelope=self.envelope(),
                           fade_shape=self.one("equal_power", "linear"))
        if self.chance(0.2):
            fields["position"] = self.straight(self.vector)
            fields |= self.some(0.5, velocity=self.vector(), min_distance=self.number(0.5, 4),
                                max_distance=self.number(8, 40), rolloff=self.one("inverse", "linear", "squared"),
                                rolloff_scale=self.number(0.2, 2), doppler=self.chance(0.5))
        return {"gain": self.keyed(self.gain), "bus": self.one(*self.buses, *self.buses, "master"), **fields}

    def cut(self, seconds):
        first, loop_start, loop_end, last = (round(seconds * (step + self.number(0, 0.2)), 4)
                                             for step in (0, 0.25, 0.5, 0.75))
        fields = self.some(0.3, from_=first, to=last, reverse=True, resample=self.one(*RESAMPLERS),
                           effects=self.effects(on_voice=True), use_channels=self.one([0], [0, 0]))
        if self.chance(0.25):
            fields |= {"loop": self.one(True, {"start": loop_start, "end": loop_end}), "for": self.length(0.1, 1.2)}
        elif seconds > 1 or self.chance(0.3):
            fields["for"] = self.length(0.05, 1.2)
        return fields | self.some(0.15, sync=loop_start)

    def clip(self):
        file = self.one(*FILES)
        verb = {"music": file, **self.some(0.6, crossfade=self.length(0, 0.4))} if self.chance(0.2) else {"play": file}
        event = verb | self.voice() | self.cut(FILES[file])
        if "sync" in event and isinstance(event.get("pitch"), list):
            del event["pitch"]
        return event

    def tone(self):
        return {"tone": self.one(*WAVES), "for": self.length(0.05, 0.8), **self.voice(),
                **self.some(0.8, hz=self.keyed(lambda: self.number(40, 5000)))}

    def stream(self):
        path, form = self.one(("radio.raw", "s16"), ("formats/s24.raw", "s24"), ("formats/f32.raw", "f32"))
        return {"stream": f"sounds/{path}", "format": form, "gain": self.gain(),
                **self.some(0.6, channels=self.one(1, 2, 4), rate=self.one(*RATES), resample=self.one(*RESAMPLERS),
                            underrun=self.one("fade", "zero"), capacity=2, overflow=self.one("refuse", "drop_oldest"),
                            for_=self.length(0.1, 1))}

    def repeats(self):
        return {"every": self.length(0.02, 0.2), **self.one({"count": self.random.randint(1, 12)}, {"until": 1.2})}

    def start(self, number):
        kind = self.one(self.clip, self.clip, self.clip, self.tone, self.tone, self.stream, None, None)
        event = kind() if kind else {"play": self.one("knock", "beep"), **self.repeats(),
                                     **self.some(0.3, seed=self.random.randrange(99), pitch=self.pitch())}
        event |= {"at": self.place(), **self.some(0.05, note="a note", live=True)}
        if kind in (self.clip, self.tone) and self.chance(0.7):
            event["id"] = f"v{number}"
            (self.clips if kind == self.clip else self.tones).append(event["id"])
            if "live" not in event and "sync" not in event:
                self.anchors.append(event["id"] + (".end" if "for" in event else ".start"))
        return event

    def duck(self, sources):
        times = self.some(0.7, attack=self.length(0, 0.2), release=self.length(0, 0.4))
        if self.chance(0.4):
            return {"mode": "peak", "by": self.one(*sources), **times, **self.some(0.7, amount=self.number(0, 1))}
        return {"by": self.one(*sources), **times,
                **self.some(0.6, mode="activity", depth_db=self.number(0, 24), hold=self.length(0, 0.2),
                            lookahead=self.length(0, 0.2))}

    def bus(self, name, share):
        fields = self.some(share, gain=self.keyed(lambda: self.number(0.3, 1.2)), lowpass=self.cutoff(),
                           highpass=self.cutoff(), effects=self.effects(on_voice=False))
        fields |= self.some(share / 3, mute=self.chance(0.3), pitch=self.keyed(self.pitch))
        if name == "master":
            return fields
        place = self.buses.index(name)
        earlier, later = self.buses[:place], self.buses[place + 1:]
        fields |= self.some(share, parent=self.one(*later, "master"))
        if later:
            fields |= self.some(share, sends={bus: self.gain() for bus in later if self.chance(0.5)})
        if earlier:
            fields |= self.some(share, duck=self.one(self.duck(earlier), [self.duck(earlier), self.duck(earlier)]))
        return fields

    def change(self):
        target = self.one(*self.clips, *self.tones, self.one(*self.buses), self.one("master", "listener"))
        if target == "listener":
            values = {"position": self.straight(self.vector), **self.some(0.5, right=self.straight(self.vector))}
        elif target in (*self.buses, "master"):
            values = {"gain": self.number(0.2, 1), **self.bus(target, 0.4)}
        else:
            values = {"gain": self.keyed(self.gain),
                      **self.some(0.25, pan=self.straight(lambda: self.number(-1, 1)), pitch=self.keyed(self.pitch),
                                  position=self.straight(self.vector), velocity=self.vector(),
                                  envelope=self.one(None, self.envelope()))}
            values |= (self.some(0.4, resample=self.one(*RESAMPLERS), effects=self.effects(on_voice=True))
                       if target in self.clips else self.some(0.5, hz=self.number(50, 900)))
        return {"set": target, **values,
                **self.some(0.5, over=self.length(0, 0.4), curve=self.one("linear", "exponential", "smooth"))}

    def commands(self):
        target, at = self.one(*self.clips, *self.tones, *self.buses), self.number(0, 1.2)
        if self.chance(0.6):
            return [{"at": self.place(), **self.change()}]
        if self.chance(0.4):
            return [{"at": at, "pause": target}, {"at": round(at + self.number(0, 0.3), 4), "resume": target}]
        cut_tails = self.some(0.5, cut_tails=True) if target in self.buses else {}
        return [{"at": at, "stop": target, **self.some(0.7, fade=self.length(0, 0.3)), **cut_tails}]

    def cap(self):
        return self.some(0.7, max_voices=self.random.randint(0, 4), steal=self.one("oldest", "quietest"))

    def sounds(self):
        def variation():
            return self.cap() | self.some(0.6, steal_fade=self.length(0, 0.05), pitch_jitter=self.number(0, 5),
                                          gain_jitter=self.number(0, 0.5))

        return {"knock": {"file": self.one(KNOCKS, "sounds/${sound}.wav"), **self.voice(), **variation(),
                          **self.some(0.3, effects=self.effects(on_voice=True), reverse=True)},
                "beep": self.tone() | variation()}

    def master(self):
        limiter = self.some(0.6, ceiling_db=self.number(-12, 0), lookahead=self.number(0, 0.01),
                            release=self.number(0.01, 0.3))
        return self.bus("master", 0.15) | self.some(0.25, limiter=self.one(limiter, limiter, None),
                                                    soft_limit=self.number(0.1, 0.9), loudness=self.number(-30, -10))

    def integer_scene(self):
        files = ["sounds/hit.wav", "sounds/engine.wav", "sounds/whoosh.aiff"]
        events = [{"at": self.length(0, 1), "play": self.one(*files, "knock"), "id": f"v{number}",
                   "gain": f"{self.random.randrange(200)}%", "for": self.length(0.1, 1),
                   **self.some(0.3, from_=0.02, to=0.12, reverse=True, loop=True, position=self.vector(),
                               max_distance=30)} for number in range(self.random.randint(1, 8))]
        events += [{"at": self.length(0, 1), "set": "v0", "gain": "35%"}, {"at": self.length(0.5, 1), "stop": "v0"}]
        return {"arithmetic": "int16", "rate": 44100, "sounds": {"knock": {"file": KNOCKS, **self.cap()}},
                "events": events}

    def float_scene(self):
        events = [self.start(number) for number in range(self.random.randint(2, 9))]
        for _ in range(self.random.randint(0, 6)):
            events += self.commands()
        listener = self.some(0.6, position=self.straight(self.vector), right=self.straight(self.vector),
                             units_per_metre=self.number(0.1, 3))
        return {"rate": self.one(*RATES), "arithmetic": "float", "vars": {"sound": "hit"}, "sounds": self.sounds(),
                "buses": {name: self.bus(name, 0.3) for name in self.buses}, "master": self.master(),
                **self.some(0.3, listener=listener), "events": events}

    def scene(self):
        clock = {"fps": self.one(24, 25, "30000/1001"), "start_timecode": "01:00:00:00", "bpm": self.number(110, 130),
                 "markers": {"cue": self.length(0, 0.6)}}
        return {**clock,
                **self.some(0.3, channels=1, seed=self.random.randrange(2**64), beats_per_bar=3),
                **self.some(0.6, duration=self.length(0.6, 2)), **self.some(0.1, **{"$schema": "scene.schema.json"}),
                **(self.integer_scene() if self.chance(0.06) else self.float_scene())}
