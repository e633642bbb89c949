"""Seeded random scenes that add the keys for preparation, surround and delivery."""

from random_scenes import FILES, Composer

LOSSY = ["sounds/formats/speech.mp3", "sounds/formats/music.mp3", "sounds/formats/speech.opus",
         "sounds/formats/music.opus"]
RESPONSES = ["sounds/hall.flac", "sounds/coin.wav", "sounds/whoosh.aiff"]
# A parameter of each type of effect that a `set` can move, and its range.
MOVABLE = {"echo": ("feedback", 0, 0.6), "reverb": ("decay", 0.1, 1), "distortion": ("drive_db", 0, 20),
           "compressor": ("threshold_db", -40, -6), "chorus": ("depth", 0, 1), "flanger": ("mix", 0, 1)}


class FinishingComposer(Composer):
    def azimuth(self):
        return self.straight(lambda: self.number(-200, 200))

    def effect_parameters(self):
        return super().effect_parameters() | {
            "gate": {"threshold_db": self.number(-60, -15), "range_db": self.number(0, 50), "attack": "3ms",
                     "hold": self.length(0.03, 0.1), "release": self.length(0, 0.2)},
            "deesser": {"hz": self.number(1500, 3500), "threshold_db": self.number(-60, -20),
                        "range_db": self.number(0, 18)},
        }

    def effects(self, on_voice):
        made = super().effects(on_voice)
        if self.chance(0.1):
            made.append({"type": "convolution", "file": self.one(*RESPONSES),
                         **self.some(0.6, mix=self.number(0, 1), predelay=self.length(0, 0.05), normalize=False)})
        if on_voice and self.chance(0.15):
            made.insert(0, {"type": "denoise", **self.some(0.6, reduction_db=self.number(0, 30))})
        return made

    def preparation(self):
        trim = self.one(True, {"threshold_db": self.number(-50, -20), "pad": self.length(0, 0.05)})
        return self.some(0.25, trim=trim, loudness=self.number(-35, -20), stretch=self.one("speech", "music"),
                         transpose=f"{self.number(-7, 7):+}st", track=0, tempo=self.number(0.5, 2.5))

    def prepared_clip(self):
        event = {"play": self.one(*FILES, *LOSSY), "for": 1, "at": self.place(), **self.voice(), **self.preparation()}
        if self.chance(0.3):
            event = {key: value for key, value in event.items() if key not in ("tempo", "pitch")}
            event |= {"fit": self.length(0.2, 1), **self.some(0.6, tempo_range=[0.5, 3])}
        if "position" not in event and "pan" not in event:
            event |= self.some(0.5, azimuth=self.azimuth(), spread=self.number(0, 90))
        return event | self.some(0.3, sends={"return": self.keyed(self.gain)}, if_=self.chance(0.7))

    def duck(self, sources):
        duck = super().duck(sources)
        return duck if duck.get("mode") == "peak" else duck | self.some(0.3, threshold_db=self.number(-50, -15))

    def bus(self, name, share):
        fields = super().bus(name, share)
        if name == "master":
            return fields
        if "sends" in fields:
            fields["sends"] = {bus: self.keyed(self.gain) for bus in fields["sends"]}
        return fields | self.some(share / 2, lfe=self.keyed(self.gain))

    def change(self):
        change = super().change()
        if change["set"] in self.clips and "pan" not in change:
            change |= self.some(0.2, azimuth=self.number(-180, 180))
        return change

    def add_moving_bus(self, scene):
        kind = self.one(*MOVABLE)
        name, low, high = MOVABLE[kind]
        band = {"hz": self.keyed(lambda: self.number(100, 3000)), "gain_db": self.straight(lambda: self.number(-9, 9))}
        keyed = {"type": self.one("compressor", "gate"), "by": "dialog", "threshold_db": self.number(-40, -20)}
        scene["buses"]["moving"] = {
            "effects": [{"type": kind, "id": "mover"}, {"type": "eq", "bands": [band]}, keyed][:self.one(1, 2, 3)],
            **self.some(0.4, defaults=self.preparation())}
        scene["events"] += [{"play": self.one(*FILES), "for": 1, "bus": "moving", "gain": self.gain()},
                            {"at": self.place(), "set": "mover", name: self.number(low, high), "over": 0.3}]

    def add_other_files(self, scene):
        timeline = {"file": "edit/monday.otio", "media": "sounds", "sound": self.chance(0.5)}
        scene |= {"include": [timeline], "duration": 2, "shots": {"shot": {"start": 0.1, "end": self.place()}}}
        scene["events"] += [
            {"at": "shot.start + 2f", "play": "knock"},
            {"each": "tables/en.srt", "at": "${start}", "fit": "${length}", "play": "sounds/en/title.flac"}]

    @staticmethod
    def delivery(standard):
        """None of it changes a bit."""
        tags = {key: "1" for key in ("title", "artist", "album", "date", "genre", "comment", "track")}
        return {"tags": tags | {"cover": "sounds/cover.png"}, "chapters": [{"at": 0, "title": "One"}],
                "expect": {"standard": standard, "lufs": [-70, 0], "rms_db": [-70, 0], "loudness_range": [0, 50],
                           "duration": [0, 99], "true_peak_db": 0, "noise_floor_db": 0, "no_overlap": [],
                           "complete": []}}

    def float_scene(self):
        scene = super().float_scene()
        scene["events"] += [self.prepared_clip() for _ in range(self.random.randint(0, 3))]
        if self.chance(0.4):
            self.add_moving_bus(scene)
        if self.chance(0.1):
            self.add_other_files(scene)
        if "listener" in scene:
            scene["listener"] |= self.some(0.4, up=self.vector())
        if self.chance(0.05):
            scene |= self.delivery(self.one("acx", "r128", "a85"))
        return scene | self.some(0.3, channels=self.one("5.1", "7.1"))
