#!/usr/bin/python3
"""Synthesises the sounds under scenes/sounds.

The results are committed, and the goldens pin them: another version of numpy, oggenc or espeak-ng may give other
bits, so run `mixdown golden update scenes` after this. On Debian it needs python3-numpy, python3-scipy,
python3-soundfile, ffmpeg, vorbis-tools and espeak-ng.
"""

import io
import struct
import subprocess
import zlib
from pathlib import Path

import numpy as np
import numpy.typing as npt
import soundfile  # type: ignore[import]
from scipy import signal  # type: ignore[import]

Sound = npt.NDArray[np.float64]  # Mono is one-dimensional; otherwise a row is a frame.

FOLDER = Path(__file__).resolve().parent.parent / "scenes" / "sounds"
RATE = 44_100
BEAT = 0.5  # Seconds: the music is at 120 beats a minute, so that a beat is 12 frames at 24 fps.
BAR = 4 * BEAT
# D minor, B flat, F and C, as MIDI notes: the bass, then the chord.
CHORDS = [(38, (57, 62, 65, 69)), (34, (58, 62, 65, 70)), (41, (57, 60, 65, 69)), (36, (55, 60, 64, 67))]

NARRATION = {
    "en/world": ("en-gb+m3", "In a world where no two renders were ever the same."),
    "en/timeline": ("en-gb+m3", "One timeline refused to change."),
    "en/every": ("en-gb+m3", "Every frame. Every machine."),
    "en/title": ("en-gb+m3", "Mix down."),
    "fr/world": ("fr+m3", "Dans un monde où deux rendus n'étaient jamais pareils."),
    "fr/timeline": ("fr+m3", "Un seul montage refusa de changer."),
}


# Building blocks

def clock(seconds: float, rate: int = RATE) -> Sound:
    return np.arange(round(seconds * rate), dtype=np.float64) / rate


def hertz(note: float) -> float:
    return float(440 * 2 ** ((note - 69) / 12))


def noise(frames: int, name: str) -> Sound:
    """Seeded by name, so that changing one sound changes no other."""
    return np.random.default_rng(zlib.crc32(name.encode())).standard_normal(frames)


def filtered(sound: Sound, kind: str, hz: float | tuple[float, float], rate: int = RATE) -> Sound:
    return np.asarray(signal.sosfilt(signal.butter(2, hz, kind, fs=rate, output="sos"), sound, axis=0))


def glide(hz: Sound, rate: int = RATE) -> Sound:
    return np.asarray(np.sin(2 * np.pi * np.cumsum(hz) / rate))


def edged(sound: Sound, attack: float = 0.002, release: float = 0.02, rate: int = RATE) -> Sound:
    time = np.arange(len(sound)) / rate
    gain = np.sin(np.pi / 2 * np.clip(np.minimum(time / attack, time[::-1] / release), 0, 1)) ** 2
    return np.asarray((sound.T * gain).T)


def peaking_at(sound: Sound, decibels: float) -> Sound:
    return np.asarray(sound * 10 ** (decibels / 20) / np.abs(sound).max())


def partials(hz: float, time: Sound, brightness: float, damping: float = 0) -> Sound:
    """A sawtooth's partials, rolled off above `brightness` hertz. With `damping`, the high ones die first."""
    sound = np.zeros_like(time)
    for k in range(1, int(min(5 * brightness, 15_000) / hz) + 1):
        level = np.exp(-damping * time * k ** 0.6) / k / np.hypot(1, (k * hz / brightness) ** 2)
        sound += level * np.sin(2 * np.pi * k * hz * time + k * k * hz)
    return sound


def swept_noise(centre: Sound, name: str) -> Sound:
    """A band of noise about an octave wide that follows `centre`, in hertz for each frame."""
    hz, times, spectrum = signal.stft(noise(len(centre), name), RATE, nperseg=1024)
    octaves = np.log2(np.maximum(hz, 1)[:, None] / np.interp(times * RATE, np.arange(len(centre)), centre))
    band = signal.istft(spectrum * np.exp(-2 * octaves ** 2), RATE)[1][: len(centre)]
    return np.asarray(band * (centre / 1000) ** -0.5)


def drum(seconds: float, high: float, low: float, decay: float, snap: float, name: str) -> Sound:
    time = clock(seconds)
    skin = glide(low + (high - low) * np.exp(-time * 28)) * np.exp(-time / decay)
    stick = filtered(noise(len(time), name), "bandpass", (250, 5000)) * np.exp(-time * 5 / decay)
    return edged(np.tanh(1.6 * (skin + snap * stick)), 0.001, seconds / 3)


# Music

class Tape:
    """A lead-in, and a loop of a bar for each chord. What rings past the loop's end is heard at its start."""

    def __init__(self, lead_in: float, bars: int = len(CHORDS)) -> None:
        self.start = round(lead_in * RATE)
        self.length = round(bars * BAR * RATE)
        self.ring = np.zeros((self.length, 2))

    def add(self, at: float, sound: Sound, gain: float, pan: float = 0) -> None:
        angle = (pan + 1) * np.pi / 4
        frames = (round(at * RATE) + np.arange(len(sound))) % self.length
        self.ring[frames] += gain * np.outer(sound, [np.cos(angle), np.sin(angle)])

    def add_chord(self, at: float, notes: tuple[int, ...], brightness: float, gain: float) -> None:
        for note in notes:
            for cents, pan in ((-7, -0.7), (6, 0.7)):
                voice = partials(hertz(note + cents / 100), clock(BAR + 0.7), brightness)
                self.add(at - 0.2, edged(voice, 0.5, 0.8), gain, pan)

    def write(self, name: str) -> None:
        """The lead-in is the loop's own end, faded in, so that the wrap is seamless."""
        fade = np.linspace(0, 1, self.start)[:, None] ** 2
        sound = np.concatenate([self.ring[self.length - self.start:] * fade, self.ring])
        write_ogg(name, peaking_at(sound, -3), f"LOOPSTART={self.start}", f"LOOPLENGTH={self.length}")


def calm() -> Tape:
    tape = Tape(lead_in=BAR)
    for bar, (bass, chord) in enumerate(CHORDS):
        tape.add_chord(bar * BAR, chord, 900, 0.16)
        tape.add(bar * BAR, edged(partials(hertz(bass), clock(BAR + 0.2), 160), 0.15, 0.4), 0.45)
        for step, degree in enumerate((1, 3, 2, 3, 0, 3, 2, 1)):
            pluck = edged(partials(hertz(chord[degree] + 12), clock(1.5), 2500, damping=4), 0.003, 0.4)
            at = bar * BAR + step * BEAT / 2
            tape.add(at, pluck, 0.4 if step % 4 == 0 else 0.26, 0.3 * (degree - 1.5))
            tape.add(at + 0.75 * BEAT, pluck, 0.08, -0.5 * (degree - 1.5))
    return tape


def chase(bars: int = len(CHORDS)) -> Tape:
    tape = Tape(BEAT, bars)
    kick, tom = drum(0.45, 150, 48, 0.14, 0.15, "kick"), drum(0.4, 210, 98, 0.12, 0.4, "tom")
    snare = drum(0.3, 260, 185, 0.06, 0, "") + edged(noise(round(0.3 * RATE), "snare") * np.exp(-clock(0.3) * 20)) / 2
    hat = edged(filtered(noise(round(0.08 * RATE), "hat"), "highpass", 7000) * np.exp(-clock(0.08) * 70), 0.001)
    for bar, (bass, chord) in enumerate(CHORDS[:bars]):
        tape.add_chord(bar * BAR, chord, 1800, 0.12)
        for step in range(16):
            at, accent = bar * BAR + step * BEAT / 4, step in (0, 3, 6, 8, 11, 14)
            bowed = partials(hertz(chord[(1, 1, 3, 1, 2, 1, 3, 2)[step % 8]]), clock(0.2), 3200, damping=6)
            tape.add(at, edged(bowed, 0.006, 0.08), 0.5 if accent else 0.3, 0.35 if step % 2 else -0.35)
            tape.add(at, hat, 0.16 if step % 4 == 2 else 0.07, 0.4)
            if step % 2 == 0:
                tape.add(at, edged(partials(hertz(bass), clock(0.24), 500, damping=5), 0.004, 0.05), 0.7)
            if step in (0, 6, 8):
                tape.add(at, kick, 0.8)
            if step in (4, 12):
                tape.add(at, snare, 0.5)
            if step in ((10, 13, 14, 15) if bar % 2 else (14,)):
                tape.add(at, tom, 0.45, (step - 13) / 6)
    return tape


# Effects

def boom() -> Sound:
    """A drum under a low, brassy D."""
    time = clock(3)
    brass = sum(partials(hertz(note), time, 1100, damping=0.9) for note in (26, 38, 38.1, 45, 50))
    return peaking_at(edged(drum(3, 130, 36.7, 0.7, 0.5, "boom") + 0.3 * brass, 0.001, 1.2), -1.5)


def riser() -> Sound:
    """It peaks at 4 s, and is gone a quarter of a second later."""
    time = clock(4.25)
    share = np.minimum(time / 4, 1)
    swell = share ** 2.5 * np.exp(-np.maximum(time - 4, 0) * 30)
    sides = []
    for side, detune in (("left", 0.996), ("right", 1.004)):
        strings = sum(glide(k * detune * hertz(50) * 4 ** share) / k for k in (1, 1.5, 2, 3, 4))
        sides.append((3 * swept_noise(300.0 * 25.0 ** share, side) + 0.25 * strings) * swell)
    return peaking_at(edged(np.stack(sides, axis=1)), -3)


def whoosh() -> Sound:
    """It peaks at 0.45 s."""
    nearness = np.exp(-(((clock(0.8) - 0.45) / 0.16) ** 2))
    return peaking_at(edged(swept_noise(300 * 9.0 ** nearness, "whoosh") * nearness), -3)


def engine() -> Sound:
    """Half a second that joins itself: the spectrum is built bin by bin."""
    frames = RATE // 2
    hz = np.fft.rfftfreq(frames, 1 / RATE)
    levels = np.where(hz % 74 == 0, 1, np.where(hz % 37 < 2, 0.25, 0.03)) / np.hypot(1, hz / 250) * (hz > 30)
    levels /= np.hypot(1, (hz / 3500) ** 2)
    return peaking_at(np.fft.irfft(levels * np.exp(10j * noise(len(hz), "engine")), frames), -4)


def knock(number: int) -> Sound:
    time = clock(0.14)
    modes = sum(np.sin(2 * np.pi * (410 + 55 * number) * k * time) * np.exp(-time * 32 * k) for k in (1, 2.3, 3.9))
    return peaking_at(edged(modes + noise(len(time), f"knock{number}") * np.exp(-time * 400), 0.0005), -4)


def coin(rate: int) -> Sound:
    time = clock(0.25, rate)
    phase = 2 * np.pi * np.cumsum(np.where(time < 0.06, hertz(83), hertz(88))) / rate
    square = sum(np.sin(k * phase) / k for k in (1, 3, 5) if k * hertz(88) < rate / 2)
    return peaking_at(edged(square * np.exp(-time * 12), rate=rate), -6)


def speech(voice: str, words: str, rate: int = 22_050) -> Sound:
    wav = subprocess.run(["espeak-ng", "-v", voice, "-s", "150", "-p", "22", "--stdout", words], check=True,
                         capture_output=True).stdout
    sound, spoken_rate = soundfile.read(io.BytesIO(wav))
    heard = np.flatnonzero(np.abs(sound) > 0.003)
    sound = signal.resample_poly(sound[heard[0]:heard[-1]], rate, spoken_rate)
    return peaking_at(edged(sound, 0.004, 0.02, rate), -3)


# Files

def place(name: str) -> Path:
    path = FOLDER / name
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def write(name: str, sound: Sound, rate: int = RATE, subtype: str = "PCM_16") -> None:
    soundfile.write(place(name), sound, rate, subtype, endian="LITTLE" if name.endswith(".raw") else "FILE")


def ogg_bytes(sound: Sound, *tags: str, serial: int = 1) -> bytes:
    wav = io.BytesIO()
    soundfile.write(wav, sound, RATE, "PCM_16", format="WAV")
    command = ["oggenc", "--quiet", "--quality=3", f"--serial={serial}", *(f"--comment={tag}" for tag in tags), "-"]
    return subprocess.run(command, input=wav.getvalue(), check=True, capture_output=True).stdout


def write_ogg(name: str, sound: Sound, *tags: str) -> None:
    place(name).write_bytes(ogg_bytes(sound, *tags))


def write_looped_wav(name: str, loop: Sound, lead_in: int) -> None:
    """With a `smpl` chunk, whose end is inclusive."""
    write(name, np.concatenate([loop[-lead_in:] * np.linspace(0, 1, lead_in), loop]))
    last = lead_in + len(loop) - 1
    sampler = struct.pack("<4s16I", b"smpl", 60, 0, 0, 0, 60, 0, 0, 0, 1, 0, 0, 0, lead_in, last, 0, 0)
    body = place(name).read_bytes()[8:] + sampler
    place(name).write_bytes(b"RIFF" + struct.pack("<I", len(body)) + body)


def write_formats() -> None:
    """Tiny files in the encodings and layouts that the other sounds leave out."""
    blip = edged(coin(8000)[:800], rate=8000)
    for name, subtype in (("u8.wav", "PCM_U8"), ("s24.wav", "PCM_24"), ("s32.wav", "PCM_32"), ("f64.wav", "DOUBLE"),
                          ("s24.raw", "PCM_24")):
        write(f"formats/{name}", blip, 8000, subtype)
    write("formats/f32.raw", np.stack([blip, -blip[::-1]], axis=1), 8000, "FLOAT")
    six = np.stack([edged(np.sin(2 * np.pi * 220 * k * clock(0.1))) / 6 for k in range(1, 7)], axis=1)
    write("formats/surround.flac", six, subtype="PCM_24")
    place("formats/chained.ogg").write_bytes(ogg_bytes(knock(1), serial=1) + ogg_bytes(knock(3), serial=2))
    # Opus has one codec for speech and another for music, and MP3 has other tables below 32 kHz.
    for source, name, options in (("en/title.flac", "speech.opus", "-b:a 10k -application voip"),
                                  ("hit.wav", "music.opus", "-b:a 64k -ac 2"),
                                  ("en/title.flac", "speech.mp3", "-b:a 32k"),
                                  ("hit.wav", "music.mp3", "-b:a 96k -ac 2")):
        subprocess.run(["ffmpeg", "-v", "error", "-y", "-i", FOLDER / source, *options.split(), "-bitexact",
                        place(f"formats/{name}")], check=True)


def hall() -> Sound:
    """An impulse response: noise of its own for each side, whose highs die away first."""
    time = clock(1.2, 22_050)
    sides = []
    for side in ("left", "right"):
        white = noise(len(time), f"hall {side}")
        dull = filtered(white, "lowpass", 2500, 22_050)
        sides.append(dull * 10 ** (-3 * time / 1.2) + 0.4 * (white - dull) * 10 ** (-3 * time / 0.4))
    return peaking_at(np.stack(sides, axis=1) * np.minimum(time / 0.02, 1)[:, None], -6)


def interview() -> Sound:
    """Two quiet lines with long pauses, over hiss and mains hum."""
    world, timeline = (soundfile.read(FOLDER / "en" / name)[0] for name in ("world.flac", "timeline.flac"))
    words = 0.2 * np.concatenate([np.zeros(16_000), world, np.zeros(44_100), timeline, np.zeros(16_000)])
    hiss = noise(len(words), "interview")
    recording: Sound = words + 0.0006 * (hiss / hiss.std() + np.sin(2 * np.pi * 50 / 22_050 * np.arange(len(words))))
    return recording


def theme() -> Sound:
    """Two bars of the chase six times over, and a last hit, for an edit that has an ending to keep."""
    return peaking_at(np.concatenate([*[chase(bars=2).ring] * 6, np.outer(boom(), [1.5, 1.5])]), -3)


def write_conversation() -> None:
    """Three people in one room. Each microphone hears the others, and has a recorder of its own."""
    rate = 11_025
    turns = (("ana", 1.2, "en-gb+f3", "Welcome back. Today we ask who keeps the time."),
             ("ben", 5.0, "en-us+m2", "Nobody does. Each recorder has a clock of its own."),
             ("cleo", 10.6, "en-us+f4", "Then let the mixer listen, and work it out."))
    voices = {}
    for name, at, voice, words in turns:
        line = speech(voice, words, rate)
        voices[name] = np.pad(line, (round(at * rate), round((15 - at) * rate) - len(line)))[: 15 * rate - 1]
    room = sum(voices.values())
    for name, gain, late, drift in (("ana", 0.5, 0, 0), ("ben", 0.2, 0.4, 2e-4), ("cleo", 0.3, 0.7, -1e-4)):
        heard = (gain * (voices[name] + 0.12 * (room - voices[name])))[round(late * rate):]
        heard = signal.resample(heard, round(len(heard) * (1 + drift)))
        write(f"room/{name}.flac", heard + 0.0002 * noise(len(heard), name), rate)
    write("room/camera.flac", 0.1 * room + 0.001 * noise(15 * rate - 1, "camera"), rate)


def write_rooms() -> None:
    write("hall.flac", hall(), 22_050)
    write("interview.flac", interview(), 22_050)


def main() -> None:
    calm().write("calm.ogg")
    chase().write("chase.ogg")
    write_ogg("theme.ogg", theme())
    write_ogg("riser.ogg", riser())
    write("boom.flac", boom())
    write("hit.wav", peaking_at(drum(0.7, 190, 55, 0.17, 0.7, "hit"), -2))
    write("whoosh.aiff", whoosh())
    write_looped_wav("engine.wav", engine(), lead_in=2205)
    for number in (1, 2, 3):
        write(f"knock{number}.wav", knock(number))
    write("coin.wav", coin(22_050), 22_050)
    write("hum.wav", peaking_at(partials(hertz(45), clock(0.2, 22_050), 700), -9), 22_050)
    write("radio.raw", speech("en-us", "Cleared for take-off.", 16_000), 16_000)
    for name, (voice, words) in NARRATION.items():
        write(f"{name}.flac", speech(voice, words), 22_050)
    write_formats()
    write_rooms()
    write_conversation()


if __name__ == "__main__":
    main()
