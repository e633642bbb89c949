#!/usr/bin/python3
"""Scores time stretching and noise reduction: the peers and, with --mixdown, mixdown.

Needs Debian's python3-numpy python3-scipy python3-soundfile ffmpeg sox rubberband-cli and soundstretch. The
recordings are mono speech-*.flac and stereo music-*.flac. Lower is better, except where a heading ends in +.
"""

import argparse
import itertools
import json
import resource
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import soundfile  # type: ignore[import]
from numpy.typing import NDArray
from scipy import fft, linalg, ndimage, signal  # type: ignore[import]

Array = NDArray[Any]
Clip = tuple[Array, int]  # Frames by channels, and the rate.
Tool = Callable[[Clip, Any], Array]  # The second argument is the tempo, or a sample of the noise.
Scores = Iterator[tuple[str, Any]]  # A column and a value. A column shows its mean, unless WORST names it.
RATE = 48000
COLUMNS = {"stretch": "speech pulses music chord glide clicks smear onset stereo level length cpu".split(),
           "denoise": "lead+ cold+ worst+ detail+ pauses+ musical clean+ delay cpu".split()}
WORST: dict[str, Callable[[list[float]], float]] = {"level": max, "length": max, "delay": max, "worst+": min}
FFMPEG = "ffmpeg -v error -i in.wav -c:a pcm_f32le -af "
STRETCH = {"atempo": FFMPEG + "atempo={tempo} out.wav",
           **{f"sox -{mode}": f"sox in.wav out.wav tempo -{mode} {{tempo}}" for mode in "sm"},
           **{f"soundstretch{o}": "soundstretch in.wav out.wav -tempo={percent}" + o for o in (" -speech", "")},
           **{f"rubberband {o}": f"rubberband {o} -T {{tempo}} in.wav out.wav" for o in ("-2", "-3")}}
DENOISE = {"afftdn": FFMPEG + "afftdn=nr=15:nf={floor} out.wav",  # The next learns from the sample, played first.
           "afftdn profile": "sox noise.wav in.wav both.wav && mv both.wav in.wav && " + FFMPEG + "\"asendcmd='0 afftdn"
           " sn start;{seconds} afftdn sn stop',afftdn=nr=15:nf={floor}:ad=0.2:bm=3,atrim={seconds}\" out.wav",
           "anlmdn": FFMPEG + "anlmdn=s={strength}:p=0.004:r=0.015 out.wav",
           "noisered": "sox noise.wav -n noiseprof p && sox in.wav out.wav pad 0 0.2 noisered p 0.05"}


def run(command: str, clip: Clip, noise: Array | None = None, **event: Any) -> Array:
    """Runs a shell command that turns in.wav, with noise.wav or scene.json, into out.wav."""
    with tempfile.TemporaryDirectory() as name:
        folder, (x, rate) = Path(name), clip
        soundfile.write(folder / "in.wav", x, rate, "PCM_24")
        soundfile.write(folder / "noise.wav", x[:0] if noise is None else noise, rate, "PCM_24")
        scene = {"rate": rate, "events": [{"play": "in.wav", **event}]}
        (folder / "scene.json").write_text(json.dumps(scene))
        done = subprocess.run(command, shell=True, cwd=folder, capture_output=True, text=True, check=False)
        if done.returncode:
            raise SystemExit(f"{command}\n{done.stderr}")
        return np.array(soundfile.read(folder / "out.wav", always_2d=True)[0][:, :x.shape[1]])


def stretch(command: str, clip: Clip, tempo: float, **event: Any) -> Array:
    return run(command.format(tempo=tempo, percent=100 * tempo - 100), clip, tempo=tempo, **event)


def denoise(command: str, clip: Clip, noise: Array) -> Array:
    """The peers are given a sample of the noise and its level; mixdown is not."""
    floor, seconds = np.clip(db(noise, len(noise) ** 0.5) + 2, -80, -20), len(noise) / clip[1]
    command = command.format(floor=floor, seconds=seconds, strength=np.clip(10000 * noise.std(), 1e-3, 1e4))
    return run(command, clip, noise, effects=[{"type": "denoise", "reduction_db": 15}])


def cpu(tool: Tool, clip: Clip, argument: Any) -> float:
    """User and system seconds of the whole process, for a minute at 48 kHz; the least of up to five runs."""
    x, used = signal.resample_poly(clip[0], RATE, clip[1]), [resource.getrusage(resource.RUSAGE_CHILDREN)]
    while len(used) <= 5 and used[-1].ru_utime - used[0].ru_utime < 3:
        tool((np.resize(x, (60 * RATE, x.shape[1])), RATE), argument)
        used.append(resource.getrusage(resource.RUSAGE_CHILDREN))
    return float(np.diff([u.ru_utime + u.ru_stime for u in used]).min())


def db(a: Any, b: Any) -> float:
    return float(10 * np.log10((np.sum(np.abs(a) ** 2) + 1e-12) / (np.sum(np.abs(b) ** 2) + 1e-12)))


def error(y: Array, ideal: Array) -> float:
    """What y holds beside the best multiple of the ideal, in dB. Of waveforms, it is minus the SI-SDR."""
    scaled = ideal * np.sum(y * ideal) / np.sum(ideal ** 2)
    return db(y - scaled, scaled)


def spectra(x: Array, centres: Array, size: int) -> Array:
    frames = np.lib.stride_tricks.sliding_window_view(np.pad(x[:, 0], (size // 2, size)), size)
    return np.array(np.abs(fft.rfft(frames[np.clip(centres.astype(int), 0, len(x))] * np.hanning(size))))


def distance(x: Array, y: Array, rate: int, tempo: float, seconds: float, power: float) -> float:
    """Of y's spectrogram from x's, scaled in time, in dB. Each quarter second may be up to 40 ms early or late."""
    size = fft.next_fast_len(int(seconds * rate), real=True)
    centres = np.arange(0, len(x) / tempo, size // 2)
    got = spectra(y * np.std(x) / np.std(y), centres, size) ** power
    errors = [((spectra(x, centres * tempo + shift * rate, size) ** power - got) ** 2).sum(axis=1)
              for shift in np.linspace(-0.04, 0.04, 21)]
    return db(np.sqrt(np.abs(ndimage.uniform_filter1d(errors, round(0.5 / seconds))).min(axis=0)), got)


def pulses(x: Array, rate: int) -> float:
    """How sharp the glottal pulses are: the kurtosis of the LPC residual's envelope, in dB over that of noise."""
    v, values, weights = np.diff(signal.resample_poly(x[:, 0], 16000, rate)), [], []
    for frame in np.lib.stride_tricks.sliding_window_view(v + 1e-9, 656)[::320]:
        lags = signal.correlate(frame * np.hanning(656), frame * np.hanning(656))[655:672]
        predictor = linalg.solve_toeplitz(np.append(1.0001 * lags[0], lags[1:16]), lags[1:])
        power = np.abs(signal.hilbert(np.convolve(frame, np.append(1, -predictor), "valid"))) ** 2
        values.append(10 * np.log10(np.mean(power ** 2) / np.mean(power) ** 2 / 2))
        weights.append(np.sqrt(lags[0]))
    return float(np.average(values, weights=weights))


def width(x: Array, rate: int) -> Array:
    """Side over mid in dB, in half octaves from 100 Hz to 9 kHz."""
    hz, (side, mid) = signal.welch([x[:, 0] - x[:, 1], x[:, 0] + x[:, 1]], rate, nperseg=2048)
    edges = np.searchsorted(hz, 100 * 2 ** np.arange(0, 7, 0.5))
    return np.array(10 * np.log10((np.add.reduceat(side, edges) + 1e-20) / np.add.reduceat(mid, edges))[:-1])


def synthetic(tool: Tool, tempo: float) -> Scores:
    t, second = np.arange(7 * RATE)[:, None] / RATE, np.array([1.2 * RATE])
    notes = np.sin(2 * np.pi * 110 * 2 ** (np.array([0, 7, 12, 16, 19, 23, 26, 31, 35, 40]) / 12) * t + np.arange(10))
    chord = 0.05 * notes[:4 * RATE].sum(axis=1, keepdims=True)
    yield "chord", error(spectra(tool((chord, RATE), tempo), second, RATE), spectra(chord, second, RATE))
    y = tool((0.3 * signal.chirp(t[:4 * RATE], 200, 4, 800, "logarithmic"), RATE), tempo)[:, 0]
    hz = np.abs(np.diff(np.unwrap(np.angle(signal.hilbert(y)))[::240])) * 200 / (2 * np.pi) + 1e-9  # Every 5 ms.
    cents = 1200 * np.log2(hz / 200) - 600 * tempo * (np.arange(len(hz)) + 0.5) / 200
    yield "glide", np.sqrt(np.mean(cents[60:-60] ** 2))
    random, x = np.random.default_rng(1), 0.03 * notes[:, :5].sum(axis=1, keepdims=True)
    onsets = (np.cumsum(random.uniform(0.24, 0.32, 23)) * RATE).astype(int)
    for at in onsets:  # Clicks of 4 ms, over a low chord that the measurement filters out.
        x[at:at + 192] += random.uniform(-0.5, 0.5, (192, 1)) * np.exp(-t[:192] / 0.002)
    high = signal.butter(8, 1500, "high", fs=RATE, output="sos")
    before, after = (signal.sosfiltfilt(high, np.pad(v[:, 0], (0, RATE))) ** 2 for v in (x, tool((x, RATE), tempo)))
    for at in onsets:  # Energy in a sliding 6 ms, within 80 ms of where the click belongs.
        ideal, got = (np.convolve(v[c - 3840:c + 3840], np.ones(288), "same")
                      for v, c in ((before, at), (after, round(at / tempo))))
        stray, lost = 1 - 288 * got.max() / (got.sum() + 1e-20), got.max() < ideal.max() / 4
        yield "clicks", 100 * (lost or stray > 0.25)
        if not lost:
            late = np.argmax(got > got.max() / 2) - np.argmax(ideal > ideal.max() / 2)
            yield from (("smear", 100 * stray), ("onset", 1000 * abs(late) / RATE))


def stretched(tool: Tool, speech: list[Clip], music: list[Clip]) -> Scores:
    for tempo in (0.8, 1.1, 1.25, 1.5):
        for x, rate in speech + music:
            y = tool((x, rate), tempo)
            if x.shape[1] == 1:
                yield "speech", distance(x, y, rate, tempo, 0.032, 0.5)
                yield "pulses", 100 * max(0, 1 - pulses(y, rate) / pulses(x, rate))
            else:
                yield "music", distance(x, y, rate, tempo, 0.186, 1)
                yield "stereo", np.sqrt(np.mean((width(y, rate) - width(x, rate)) ** 2))
            yield from (("level", abs(db(y.std(), x.std()))), ("length", abs(len(y) - len(x) / tempo)))
        yield from synthetic(tool, tempo)
    yield "cpu", cpu(tool, music[0], 1.25)


def make_noise(kind: str, frames: int, rate: int) -> Array:
    noise, t = np.random.default_rng(frames).standard_normal(frames), np.arange(frames) / rate
    if kind == "pink":
        noise = fft.irfft(fft.rfft(noise) / np.sqrt(np.maximum(fft.rfftfreq(frames, 1 / rate), 20)), frames)
    elif kind == "hum":
        noise = 0.3 * noise + sum(np.sin(2 * np.pi * 50 * k * t + k * k) / k for k in range(1, 9))
    return np.array(noise[:, None] / noise.std())


def denoised(tool: Tool, speech: list[Clip]) -> Scores:
    for (voice, rate), (kind, snr), lead in itertools.product(
            speech, [*itertools.product(("white", "pink", "hum"), (10, 20)), ("white", 60)], (1, 0)):
        clean = np.pad(voice, ((lead * rate, lead * rate), (0, 0)))  # A second of noise alone at each end, or none.
        noise = make_noise(kind, len(clean), rate) * voice.std() * 10 ** (-snr / 20)
        x, part, size = clean + noise, slice(lead * rate, lead * rate + len(voice)), int(0.032 * rate)
        quietest = int(np.argmin(signal.fftconvolve(x[:, 0] ** 2, np.ones(rate // 5), "valid")))
        y = tool((x, rate), x[:rate] if lead else x[quietest:quietest + rate // 5])
        delay = int(np.argmax(signal.correlate(y, clean))) - len(clean) + 1
        y = np.pad(y, ((rate, rate), (0, 0)))[rate + delay:rate + delay + len(x)]
        if snr == 60:
            yield "clean+", min(db(voice, y[part] - voice), 60)
            continue
        centres = np.arange(part.start, part.stop, size // 2)
        ideal, noisy, got = (spectra(v, centres, size) for v in (clean, x, y))
        talk = ndimage.binary_dilation((ideal ** 2).sum(axis=1) > 0.1 * (noise ** 2).mean() * size ** 2 * 3 / 16)
        gain = error(x[part], voice) - error(y[part], voice)
        yield from (("lead+" if lead else "cold+", gain), ("worst+", gain), ("delay", 1000 * abs(delay) / rate))
        yield "detail+", error(noisy[talk] ** 0.5, ideal[talk] ** 0.5) - error(got[talk] ** 0.5, ideal[talk] ** 0.5)
        yield "pauses+", db(noisy[~talk], got[~talk])
        if lead:  # Kurtosis of the power in the closing noise, after over before, with each bin's mean divided out.
            ends = [spectra(v, np.arange(part.stop + rate // 5, len(x) - rate // 10, size // 4), size) for v in (y, x)]
            yield "musical", np.divide(*(np.mean((s ** 2 / (np.mean(s ** 2, axis=0) + 1e-30)) ** 2) for s in ends))
    yield "cpu", cpu(tool, (x, rate), make_noise("white", RATE, RATE) * 0.003)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("feature", nargs="?", choices=("stretch", "denoise"))
    parser.add_argument("--mixdown", type=Path)
    parser.add_argument("--recordings", type=Path, required=True)
    parser.add_argument("--only", default="", help="score only the tools whose names hold this")
    parser.add_argument("--rate", type=int, help="resample the recordings first")
    args = parser.parse_args()
    clips = [soundfile.read(path, always_2d=True) for path in sorted(args.recordings.glob("*.flac"))]
    clips = [(signal.resample_poly(x, args.rate or rate, rate), args.rate or rate) for x, rate in clips]
    speech, music = ([clip for clip in clips if clip[0].shape[1] == channels] for channels in (1, 2))
    assert speech and music, "the recordings must hold mono speech and stereo music"
    tools: dict[str, dict[str, Tool]] = {"stretch": {name: partial(stretch, c) for name, c in STRETCH.items()},
                                         "denoise": {name: partial(denoise, c) for name, c in DENOISE.items()}}
    if args.mixdown:
        ours = f"'{args.mixdown.resolve()}' scene.json -o out.wav --format f32"
        tools["denoise"]["mixdown"], tools["stretch"]["mixdown"] = partial(denoise, ours), partial(stretch, ours)
        tools["stretch"] |= {f"mixdown {mode}": partial(stretch, ours, stretch=mode) for mode in ("speech", "music")}
    for feature in [args.feature] if args.feature else tools:
        print(f"{feature:22}" + "".join(f"{heading:>8}" for heading in COLUMNS[feature]))
        for name, tool in tools[feature].items():
            if args.only in name:
                scores = list(stretched(tool, speech, music) if feature == "stretch" else denoised(tool, speech))
                row = (WORST.get(h, np.mean)([v for k, v in scores if k == h] or [np.nan]) for h in COLUMNS[feature])
                print(f"{name:22}" + "".join(f"{value:8.2f}" for value in row), flush=True)


if __name__ == "__main__":
    main()
