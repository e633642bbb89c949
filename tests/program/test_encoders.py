"""MP3 and Opus by mixdown's own encoders, several outputs, tracks, and sound files in place of a scene."""

import hashlib

import numpy as np
import pytest
from studio import RATE, ROOT, level_db, measures_cost, near, noise, same, sine

THEME = [{"play": str(ROOT / "scenes" / "sounds" / "theme.ogg"), "loop": True}]
NO_FFMPEG = {"env": {"PATH": "/nowhere"}}


def decoded(studio, name, channels=2, track=0):
    samples = studio.ffmpeg("-i", name, "-map", f"0:a:{track}", "-f", "f32le", "-")
    return np.frombuffer(samples, "f4").reshape(-1, channels)


@pytest.mark.parametrize("name, rate, channels, bitrate", [
    ("a.mp3", 44_100, 2, "128k"), ("a.mp3", 8000, 1, "16k"), ("a.opus", 48_000, 1, "32k")])
def test_the_seams_are_as_good_as_one_encoders_work(studio, name, rate, channels, bitrate):
    mix = studio.render(THEME, duration=61.7, rate=rate, channels=channels)
    studio.run("scene.json", "-o", name, "--bitrate", bitrate, "--threads", 3, **NO_FFMPEG)
    studio.ffmpeg("-i", "out.wav", "-b:a", bitrate, f"whole-{name}")
    ours, theirs = decoded(studio, name, channels), decoded(studio, f"whole-{name}", channels)[:len(mix)]
    assert len(ours) == len(mix)
    theirs = theirs * (ours * mix).sum() / (theirs * mix).sum()
    for seam in (30, 60):
        close_by = slice(round((seam - 0.15) * rate), round((seam + 0.35) * rate))
        assert level_db((ours - mix)[close_by]) < level_db((theirs - mix)[close_by]) + 2


@measures_cost
@pytest.mark.parametrize("name", ["a.mp3", "a.opus"])
def test_threads_change_no_byte_of_a_converted_mix(studio, name):
    digests = set()
    for options in (["--threads", 1, "--block", 997], ["--threads", 4]):
        studio.run(studio.scene(THEME, duration=63, rate=50_000, channels=1), "-o", name, *options)
        digests.add(hashlib.sha256(studio.bytes(name)).digest())
    assert len(digests) == 1
    error = decoded(studio, name, 1) - studio.render(THEME, duration=63, channels=1)
    assert level_db(error) < level_db(studio.read("out.wav")) - 15


@pytest.mark.parametrize("name", ["a.mp3", "a.opus"])
@pytest.mark.parametrize("length", [1, 47, 648, 960, 1152, 1153])
def test_any_length_is_kept(studio, name, length):
    studio.run(studio.scene([{"play": "noise.wav"}], duration=f"{length}smp"), "-o", name)
    assert len(studio.render([{"play": name}])) == length


def test_surround_opus_keeps_its_speakers(studio):
    tones = np.column_stack([sine(hz, 1, 0.1) for hz in (300, 500, 700, 60, 900, 1100)])
    studio.clip("six.flac", tones, subtype="PCM_24")
    studio.run("six.flac", "-o", "six.opus")
    assert level_db(decoded(studio, "six.opus", 6) - tones) < level_db(tones) - 20


@pytest.mark.parametrize("name, bitrate", [("a.mp3", "48k"), ("a.opus", "16k")])
def test_a_lossy_file_lands_on_its_loudness(studio, name, bitrate):
    studio.run("noise.wav", "--loudness", -20, "-o", name, "--bitrate", bitrate, "--strict")
    near(studio.loudness(name)[0], -20, 0.2)


def test_options_go_to_the_outputs_that_take_them(studio):
    studio.run("noise.wav", "-o", "a.wav", "-o", "a.flac", "-o", "a.mp3", "--format", "f32", "--bitrate", "64k")
    wav, flac, mp3 = [studio.probe(name)["streams"][0] for name in ("a.wav", "a.flac", "a.mp3")]
    assert [wav["codec_name"], flac["bits_per_raw_sample"], mp3["bit_rate"]] == ["pcm_f32le", "24", "64000"]
    studio.run("noise.wav", "-o", "b.wav", "-o", "b.flac", "--bitrate", "64k", status=2)


def test_a_miss_in_one_output_stops_them_all(studio):
    scene = studio.scene([{"play": "noise.wav"}], expect={"rms_db": [-17, -16.5]})
    studio.run(scene, "-o", "a.wav", "-o", "a.mp3", "--bitrate", "32k", status=1)
    assert studio.messages.count("miss:") == 1 and 'in "a.mp3"' in studio.messages and not studio.exists("a.wav")


def test_sound_files_stand_for_a_scene(studio):
    studio.clip("in/a ${b}.wav", noise(1, rate=16_000), 16_000)
    studio.clip("in/bed.data.flac", noise(2, channels=2), subtype="PCM_16")
    files = ["in/a ${b}.wav", "in/bed.data.flac"]
    studio.run(*files, "-o", "direct.wav", "--loudness", -20)
    studio.run("import", *files, "-o", studio.write("scenes/start.json", ""), "--loudness", -20)
    studio.run("scenes/start.json", "-o", "imported.wav")
    assert studio.read("direct.wav").shape == (32_000, 2)
    same(studio.read("imported.wav"), studio.read("direct.wav"))
    studio.run(*files, "-o", files[1], status=2)
    assert "would overwrite" in studio.messages


@pytest.mark.parametrize("name, codec", [("film.mp4", "mpeg4"), ("film.webm", "libvpx")])
def test_tracks_with_their_languages_and_captions(studio, name, codec):
    studio.ffmpeg("-f", "lavfi", "-i", "color=s=32x32:r=25:d=2", "-c:v", codec, "cut.mkv")
    events = [{"tone": "sine", "hz": "${hz}", "gain": 0.1, "text": "${title}"}]
    studio.write("rows.csv", "Language;Title;Role;Channels;hz\r\neng;Original;;;300\r\nDEU;Süd: 1;dub;mono;700\r\n")
    studio.run(studio.scene(events, video="cut.mkv"), "--tracks", "rows.csv", "-o", name, "--captions", "${n}.srt")
    tracks = studio.probe(name)["streams"][1:]
    assert [(one["tags"]["language"], one["channels"], one["disposition"]["default"]) for one in tracks] == [
        ("eng", 2, 1), ("deu", 1, 0)]
    assert "Süd: 1" in tracks[1]["tags"].values() and "Süd: 1" in studio.bytes("2.srt").decode()
    near(np.abs(np.fft.rfft(decoded(studio, name, 1, track=1)[:RATE, 0])).argmax(), 700, 1)
    studio.run("scene.json", "--tracks", studio.write("bad.csv", "role,hz\nlead,300\n"), "-o", name, status=2)
    assert "commentary" in studio.messages


def test_webm_keeps_the_sound_with_the_picture_and_loses_no_words(studio):
    studio.ffmpeg("-f", "lavfi", "-i", "color=s=32x32:r=25:d=2", "-c:v", "libvpx", "cut.webm")
    studio.run("noise.wav", "--video", "cut.webm", "-o", "film.webm", "--strict")
    firsts = {}
    for frame in studio.probe("film.webm", "-show_frames")["frames"]:
        firsts.setdefault(frame["media_type"], float(frame["pts_time"]))
    near(firsts["audio"], firsts["video"], 0.002)
    studio.run("level.wav", "--video", "cut.webm", "-o", "cut-off.webm", status=1)
    assert "2.000 s before" in studio.messages


def test_tracks_may_differ_by_their_own_columns_alone(studio):
    studio.ffmpeg("-f", "lavfi", "-i", "color=s=32x32:r=25:d=1", "cut.mkv")
    studio.run(studio.scene([{"play": "noise.wav"}], video="cut.mkv"), "-o", "film.mkv", "--strict", "--tracks",
               studio.write("rows.csv", "channels\nstereo\nmono\n"))
    assert [stream["channels"] for stream in studio.probe("film.mkv")["streams"][1:]] == [2, 1]
