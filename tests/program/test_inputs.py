"""Input files play as their formats' documents say: in time, whole, on the right speakers, or not at all."""

import io
import struct

import numpy as np
import pytest
import soundfile
from studio import RATE, first_sound, near, noise, pitch_hz, same, silence, sine

PICTURE = ["-f", "lavfi", "-i", "testsrc=s=32x32:d=3:r=25"]
HALF = 0.5**0.5


def play(studio, name, **fields):
    return studio.render([{"play": name}], "--strict", **fields)


def beep(studio, seconds, at):
    samples = silence(seconds)
    samples[at * RATE:at * RATE + 480] = sine(3000, 0.01)
    studio.clip("beep.wav", samples, subtype="PCM_16")


def wav(data, channels=1, bits=16, width=2, rate=RATE, size=None, mask=None):
    form = struct.pack("<HHIIHH", 1 if mask is None else 0xFFFE, channels, rate, rate * width * channels,
                       width * channels, bits)
    if mask is not None:
        form += struct.pack("<HHI", 22, bits, mask) + bytes.fromhex("0100000000001000800000aa00389b71")
    body = b"WAVEfmt " + struct.pack("<I", len(form)) + form + b"data"
    body += struct.pack("<I", len(data) if size is None else size) + data
    return b"RIFF" + struct.pack("<I", len(body)) + body


@pytest.mark.parametrize("codec, name", [("pcm_s16le", "a.mov"), ("aac", "a.ts"), ("libvorbis", "a.mkv"),
                                         ("libvorbis", "a.ogv")])
def test_sound_counts_from_the_first_picture(studio, codec, name):
    beep(studio, 3, at=2)
    studio.ffmpeg(*PICTURE, "-itsoffset", 1, "-i", "beep.wav", "-c:a", codec, name)
    near(first_sound(play(studio, name)[:, 0]), 3, 0.002)
    studio.ffmpeg("-itsoffset", 1, *PICTURE, "-i", "beep.wav", "-fps_mode", "passthrough", "-c:a", codec, name)
    near(first_sound(play(studio, name)[:, 0]), 1, 0.002)


@pytest.mark.parametrize("codec, name", [("libopus", "a.webm"), ("libopus", "a.opus"), ("libvorbis", "a.ogg"),
                                         ("pcm_s16le", "a.mka"), ("aac", "a.m4a")])
def test_a_gap_is_silence_and_jitter_is_none(studio, codec, name):
    beep(studio, 8, at=7)
    studio.ffmpeg("-i", "beep.wav", "-af", "asetnsamples=960,aselect='not(between(t,2.5,4.5))'", "-c:a", codec, name)
    near(first_sound(play(studio, name)[:, 0]), 7, 0.012)
    studio.ffmpeg("-i", "level.wav", "-c:a", codec, name)
    assert len(play(studio, name)) == 4 * RATE


@pytest.mark.parametrize("codec", ["aac", "libmp3lame", "libopus", "alac"])
def test_declared_padding_is_cut(studio, codec):
    studio.ffmpeg("-i", "noise.wav", "-c:a", codec, "a.mp4")
    assert len(play(studio, "a.mp4")) == RATE


@pytest.mark.parametrize("size", [None, 0, 0xFFFFFFFF, 0x7FFFFFFF])
@pytest.mark.parametrize("between", [b"", b"LIST\4\0\0\0INFO"])
def test_wav_pieces_play_in_order(studio, size, between):
    rng = np.random.default_rng(1)
    pieces = [rng.integers(-9000, 9000, rng.integers(1, 5000)).astype("<i2") for _ in range(20)]
    studio.write("a.wav", b"".join(wav(p.tobytes(), size=size) + (between if size is None else b"") for p in pieces))
    same(play(studio, "a.wav")[:, 0], np.concatenate(pieces) / 32768)


def test_pieces_take_the_first_ones_format_with_no_seam(studio):
    tone = np.round(sine(440, 1, rate=24_000) * 32768).astype("<i2")
    halves = [wav(np.repeat(half, 2).tobytes(), channels=2, rate=24_000) for half in np.split(tone, 2)]
    out = play(studio, studio.write("a.wav", wav(bytes(200)) + b"".join(halves)))[100:, 0]
    near(out[200:-200], sine(440, 1)[200:-200], 1e-3)


def test_mp3_pieces_each_lose_their_padding(studio):
    for rate, hz in ((48_000, 440), (24_000, 1000)):
        studio.clip("tone.wav", sine(hz, 1, rate=rate), rate)
        studio.ffmpeg("-i", "tone.wav", f"{hz}.mp3")
    out = play(studio, studio.write("a.mp3", 2 * studio.bytes("440.mp3") + studio.bytes("1000.mp3")))[:, 0]
    assert len(out) == 3 * RATE
    near([pitch_hz(second) for second in np.split(out, 3)], [440, 440, 1000], 1)


@pytest.mark.parametrize("stored", [lambda x: x & 0xFFFFFF, lambda x: x & 0xFFFFFFFF, lambda x: x << 8 & 0xFFFFFFFF])
def test_24_bits_in_4_bytes(studio, stored):
    values = np.concatenate([np.zeros(20_000, int), np.random.default_rng(2).integers(-2**23, 2**23, 1000)])
    studio.write("a.wav", wav(stored(values).astype("<u4").tobytes(), bits=24, width=4))
    same(play(studio, "a.wav")[:, 0], values / 2**23)


@pytest.mark.parametrize("codec", ["pcm_f32le", "pcm_f64le"])
def test_w64_from_a_file_and_from_a_pipe(studio, codec):
    studio.ffmpeg("-i", "noise.wav", "-c:a", codec, "file.w64")
    studio.write("pipe.w64", studio.ffmpeg("-i", "noise.wav", "-c:a", codec, "-f", "w64", "-"))
    for name in ("file.w64", "pipe.w64"):
        same(play(studio, name)[:, 0], studio.noise)
    studio.write("cut.w64", studio.bytes("file.w64")[:9000])
    assert "truncated" in studio.refusal([{"play": "cut.w64"}], "--strict")


def test_an_ogg_file_needs_no_end_flag(studio):
    studio.ffmpeg("-i", "level.wav", "a.ogg")
    whole = studio.bytes("a.ogg")
    last_page = whole.rindex(b"OggS")
    assert len(play(studio, studio.write("open.ogg", whole[:last_page]))) > 2 * RATE
    assert "truncated" in studio.refusal([{"play": studio.write("cut.ogg", whole[:last_page + 30])}], "--strict")


def test_flac_faults_are_named(studio):
    studio.ffmpeg("-i", "level.wav", "-frame_size", 4096, "a.flac")
    studio.ffmpeg("-i", "a.flac", "-c", "copy", "-bsf:a", r"noise=drop=eq(n\,10)", "holed.flac")
    assert "damaged near frame 40960" in studio.refusal([{"play": "holed.flac"}], duration=2)
    frames = studio.ffmpeg("-i", "level.wav", "-ar", 44_100, "-c:a", "flac", "-map", 0, "-f", "data", "-")
    said = studio.refusal([{"play": studio.write("two.flac", studio.bytes("a.flac") + frames)}])
    assert "to 44100 Hz" in said and "damaged" not in said


def levels(count):
    return np.tile(2 ** np.arange(count), (50, 1)).astype("<i2") * 64


@pytest.mark.parametrize("mask, channels, left, right", [
    (0x107, 4, [1, 0, HALF, 0.5], [0, 1, HALF, 0.5]),
    (0x70F, 7, [1, 0, HALF, 0, 0.5, HALF, 0], [0, 1, HALF, 0, 0.5, 0, HALF]),
    (0x3F, 3, [1, 0, HALF], [0, 1, HALF])])
def test_a_channel_mask_places_each_channel(studio, mask, channels, left, right):
    out = studio.render([{"play": studio.write("a.wav", wav(levels(channels).tobytes(), channels, mask=mask))}])
    near(out, levels(channels) / 32768 @ np.transpose([left, right]))


def test_a_channel_that_the_mask_leaves_out_is_not_lost(studio):
    assert "channel 3" in studio.refusal([{"play": studio.write("a.wav", wav(levels(4).tobytes(), 4, mask=0x7))}])


@pytest.mark.parametrize("layout", [struct.pack(">III", 124 << 16 | 6, 0, 0),
                                    struct.pack(">III" + 6 * "I16x", 0, 0, 6, 3, 1, 2, 5, 6, 4)])
@pytest.mark.parametrize("kind", ["AIFF", "CAF"])
def test_core_audio_layouts(studio, kind, layout):
    """Both say C L R Ls Rs LFE."""
    file = io.BytesIO()
    soundfile.write(file, levels(6), RATE, "PCM_16", format=kind)
    plain = file.getvalue()
    head = b"CHAN" + struct.pack(">I", len(layout)) if kind == "AIFF" else b"chan" + struct.pack(">Q", len(layout))
    at = 12 if kind == "AIFF" else 52
    out = play(studio, studio.write("a.snd", plain[:at] + head + layout + plain[at:]))
    near(out, levels(6) / 32768 @ np.transpose([[HALF, 1, 0, HALF, 0, 0], [HALF, 0, 1, 0, HALF, 0]]))


def test_refusals_name_the_cure(studio):
    bare = b"\xff\xff\0\0" + (noise(1, 3000)).astype("<i2").tobytes()
    assert '"stream"' in studio.refusal([{"play": studio.write("bare.wav", bare)}])
    assert "it is text" in studio.refusal([{"play": studio.write("line.mp3", '{"error": "quota"}')}])
    assert "home folder" in studio.refusal([{"play": "~/nowhere.wav"}])


def test_more_streamed_files_than_the_pools_start_with(studio):
    studio.clip("long.wav", noise(14, channels=2))
    studio.ffmpeg("-i", "long.wav", "-q:a", 9, "0.ogg")
    for index in range(1, 100):
        (studio.folder / f"{index}.ogg").hardlink_to(studio.folder / "0.ogg")
    events = [{"play": f"{index}.ogg", "gain": 1 / 128} for index in range(100)]
    near(studio.render(events, duration=1), studio.render([{"play": "0.ogg", "gain": 100 / 128}], duration=1), 1e-5)
