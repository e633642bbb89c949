"""--video: what the scene takes from the picture, and what the new file keeps of the old."""

import os
import signal
import struct

import numpy as np
import pytest
from studio import RATE, first_sound, near, noise, same

CLICK = [{"at": 1, "play": "click.wav"}]


def picture(studio, name, *more, seconds=2, fps=25):
    """`more` is further inputs, then output options."""
    studio.ffmpeg("-f", "lavfi", "-i", f"testsrc=s=32x32:r={fps}:d={seconds}", *more, "-c:v", "mpeg4", "-g", 25, name)
    return name


def mux(studio, video, out, *options, events=CLICK, **fields):
    studio.run(studio.scene(events, **fields), "--video", video, "-o", out, *options)
    return studio.probe(out)


def kinds(found):
    return [stream["codec_type"] for stream in found["streams"]]


def tags(owner):
    return {key.lower(): value for key, value in owner.get("tags", {}).items()}


def shown_frames(studio, name):
    lines = studio.ffmpeg("-i", name, "-map", "0:v:0", "-fps_mode", "passthrough", "-f", "framemd5", "-").splitlines()
    return [line.split()[-1] for line in lines if not line.startswith(b"#")]


def sound(studio, name):
    return np.frombuffer(studio.ffmpeg("-i", name, "-map", "0:a:0", "-f", "f32le", "-"), "f4").reshape(-1, 2)[:, 0]


def rotation(stream):
    return next((data["rotation"] for data in stream.get("side_data_list", []) if "rotation" in data), 0)


def patch(studio, name, box, offset, content):
    data = studio.bytes(name)
    at = data.index(box, data.index(b"moov")) + 4 + offset
    studio.write(name, data[:at] + content + data[at + len(content):])


@pytest.mark.parametrize("name, fps, rate, options", [
    ("ntsc.mkv", "60000/1001", 60000 / 1001, []),
    ("film.mkv", "24000/1001", 24000 / 1001, []),
    ("odd.mp4", "25/2", 12.5, []),
    ("b_frames.avi", 25, 25, ["-bf", 2]),
    ("slows.mp4", 60, 60, ["-vf", "select='lt(t,0.5)+not(mod(n,6))'", "-fps_mode", "vfr"]),
    ("hastens.mkv", 30, 30, ["-vf", "select='gt(t,1.5)+not(mod(n,3))'", "-fps_mode", "vfr"])])
def test_frames_count_at_the_nominal_rate(studio, name, fps, rate, options):
    picture(studio, name, *options, fps=fps)
    mix = studio.left([{"at": "20f", "play": "click.wav"}], "--video", name, "--strict")
    assert list(np.flatnonzero(mix)) == [round(20 / rate * RATE)]
    near(len(mix) / RATE, 2, 0.1)


def test_a_sound_file_takes_the_length_and_may_be_a_range(studio):
    video = picture(studio, "in.mp4")
    whole = studio.left([{"tone": "pink", "gain": 0.1}], "--video", video)
    assert len(whole) == 2 * RATE
    same(studio.left([{"tone": "pink", "gain": 0.1}], "--video", video, "--from", "25f"), whole[RATE:])
    studio.run("scene.json", "--video", video, "--report", "r.json")
    assert studio.json("r.json")["frames"] == 2 * RATE
    assert "0:02.000" in studio.run("check", "scene.json", "--video", video)
    studio.run("scene.json", "--video", video, "--to", 1, "-o", "out.mp4", status=2)
    assert "sound file" in studio.messages


@pytest.mark.parametrize("out", ["out.mp4", "out.mov", "out.mkv"])
def test_what_the_video_had_stays(studio, out):
    studio.write("lines.srt", "1\n00:00:00,500 --> 00:00:01,500\nHello\n")
    studio.write("list.txt", ";FFMETADATA1\ntitle=Cut 3\nreel=A7\n[CHAPTER]\nTIMEBASE=1/1\nSTART=0\nEND=2\ntitle=All\n")
    picture(studio, "in.mov", "-i", "noise.wav", "-i", "lines.srt", "-i", "list.txt", "-map", 0, "-map", 1, "-map", 2,
            "-map_metadata", 3, "-c:a", "alac", "-c:s", "mov_text", "-timecode", "01:00:00;02",
            "-movflags", "use_metadata_tags", fps="30000/1001")
    events = [{"at": "01:00:01;02", "play": "click.wav"}]
    found = mux(studio, "in.mov", out, "--strict", "--keep-sound", "--language", "nld", events=events)
    assert kinds(found)[:4] == ["video", "audio", "audio", "subtitle"]
    mix, old = found["streams"][1:3]
    assert tags(mix)["language"] == "nld" and (mix["disposition"]["default"], old["disposition"]["default"]) == (1, 0)
    assert (tags(found["format"]) | tags(found["streams"][0])).items() >= {
        "title": "Cut 3", "reel": "A7", "timecode": "01:00:00;02"}.items()
    assert [tags(chapter)["title"] for chapter in found["chapters"]] == ["All"]
    assert b"00:00:00,500 --> 00:00:01,500" in studio.ffmpeg("-i", out, "-f", "srt", "-")
    assert shown_frames(studio, out) == shown_frames(studio, "in.mov")
    near(first_sound(sound(studio, out)), 1.001, 0.0002)


@pytest.mark.parametrize("out", ["out.mp4", "out.mkv"])
def test_rotation_stays_or_is_named(studio, out):
    picture(studio, "in.mp4")
    patch(studio, "in.mp4", b"tkhd", 40, struct.pack(">5i", 0, 1 << 16, 0, -1 << 16, 0))
    turned = rotation(studio.probe("in.mp4")["streams"][0])
    kept = rotation(mux(studio, "in.mp4", out)["streams"][0]) == turned != 0
    assert kept != ("rotation" in studio.messages) and (kept or out == "out.mkv")


def trimmed_picture(studio):
    """An edit list shows 25 frames, from the 10th after a key frame to the 10th after the next."""
    studio.ffmpeg("-ss", 0.4, "-i", picture(studio, "long.mp4", "-bf", 2), "-c", "copy", "-movie_timescale", 1000,
                  "in.mp4")
    patch(studio, "in.mp4", b"elst", 8, struct.pack(">i", 1000))
    assert shown_frames(studio, "in.mp4") == shown_frames(studio, "long.mp4")[10:35]
    return "in.mp4"


@pytest.mark.parametrize("out", ["out.mp4", "out.mov"])
def test_hidden_frames_stay_hidden(studio, out):
    found = mux(studio, trimmed_picture(studio), out, "--strict", events=[{"at": 0.5, "play": "click.wav"}])
    assert shown_frames(studio, out) == shown_frames(studio, "in.mp4")
    near([float(owner["duration"]) for owner in [*found["streams"], found["format"]]], 1, 0.001)
    near(first_sound(sound(studio, out)), 0.5, 0.0002)


def test_in_matroska_they_come_back_over_silence(studio):
    found = mux(studio, trimmed_picture(studio), "out.mkv", events=[{"play": "level.wav", "for": 1}])
    assert "cannot hide frames" in studio.messages
    assert shown_frames(studio, "out.mkv")[:35] == shown_frames(studio, "long.mp4")[:35]
    assert found["streams"][0]["start_time"] == found["streams"][1]["start_time"]
    assert first_sound(sound(studio, "out.mkv")) == 0.4


def test_what_cannot_be_held_is_named(studio):
    studio.write("font.ttf", "a font")
    picture(studio, "in.mkv", "-i", "noise.wav", "-attach", "font.ttf", "-metadata:s:t", "mimetype=font/ttf",
            "-c:a", "pcm_s16le")
    found = mux(studio, "in.mkv", "out.mp4", "--keep-sound")
    assert [stream["codec_name"] for stream in found["streams"]] == ["mpeg4", "aac", "alac"]
    assert "attachment" in studio.messages and "becomes alac" in studio.messages
    studio.run("scene.json", "--video", "in.mkv", "-o", "strict.mp4", "--strict", status=2)
    assert not studio.exists("strict.mp4")
    assert kinds(mux(studio, "in.mkv", "out.mkv", "--strict")) == ["video", "audio", "attachment"]


@pytest.mark.parametrize("out", ["out.mp4", "out.mkv"])
def test_the_scenes_tags_replace_the_videos(studio, out):
    studio.ffmpeg("-f", "lavfi", "-i", "testsrc=s=16x16", "-frames:v", 1, "cover.png")
    picture(studio, "in.mp4", "-metadata", "title=Old", "-metadata", "artist=Kept")
    found = mux(studio, "in.mp4", out, "--strict", tags={"title": "New", "cover": "cover.png"},
                chapters=[{"at": 0, "title": "A"}, {"at": 1, "title": "B"}])
    assert tags(found["format"]).items() >= {"title": "New", "artist": "Kept"}.items()
    assert [(float(c["start_time"]), tags(c)["title"]) for c in found["chapters"]] == [(0, "A"), (1, "B")]
    assert [s["codec_name"] for s in found["streams"] if s["disposition"]["attached_pic"]] == ["png"]


@pytest.mark.parametrize("name", ["in.avi", "in.mpg", "in.ts"])
def test_containers_with_poor_timestamps(studio, name):
    picture(studio, name, "-bf", 2)
    found = mux(studio, name, "out.mkv")
    assert shown_frames(studio, "out.mkv") == shown_frames(studio, name)
    assert found["streams"][0]["start_time"] == found["streams"][1]["start_time"]
    assert len(sound(studio, "out.mkv")) == 2 * RATE


@pytest.mark.parametrize("out", ["out.mp4", "out.mov", "out.mkv"])
def test_surround_keeps_its_layout(studio, out):
    studio.clip("six.flac", noise(1, channels=6), subtype="PCM_16")
    found = mux(studio, picture(studio, "in.mp4"), out, events=[{"play": "six.flac"}], channels="5.1")
    assert found["streams"][1]["channel_layout"] in ("5.1", "5.1(side)")


def test_a_failed_mux_keeps_the_old_file(studio):
    studio.ffmpeg("-f", "lavfi", "-i", "testsrc=s=32x32:d=2", "-c:v", "flv", "in.flv")
    studio.write("out.mp4", "old")
    studio.scene(CLICK)
    before = sorted(os.listdir(studio.folder))
    studio.run("scene.json", "--video", "in.flv", "-o", "out.mp4", status=3,
               preexec_fn=lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN))
    assert studio.bytes("out.mp4") == b"old" and sorted(os.listdir(studio.folder)) == before
