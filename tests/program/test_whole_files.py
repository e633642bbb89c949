"""What ships is whole, whichever ffmpeg makes it."""

import json
import os
import re
import resource
import shutil
import signal
import struct

import numpy as np
import pytest
from studio import RATE, first_sound, near, same, silence, sine

HISS = [{"tone": "pink", "gain": 0.3, "for": 2}]
PICTURE = ["-f", "lavfi", "-i", "testsrc=size=64x64:rate=25:duration=2", "-pix_fmt", "yuv420p"]


def with_ffmpeg(studio, script):
    """An environment whose ffmpeg is that shell script, which finds the real one in $real."""
    studio.write("bin/ffmpeg", f"#!/bin/bash\nreal='{shutil.which('ffmpeg')}'\n{script}\n")
    (studio.folder / "bin/ffmpeg").chmod(0o755)
    return os.environ | {"PATH": f"{studio.folder / 'bin'}:{os.environ['PATH']}"}


def fails_and_keeps(studio, name, status, *options, events=HISS, env=None, **fields):
    studio.write(name, "old")
    studio.run(studio.scene(events, **fields), "-o", name, *options, status=status, env=env)
    assert studio.bytes(name) == b"old"
    return studio.messages


@pytest.mark.parametrize("name", ["out.m4a", "out.mp4", "out.mkv"])
def test_a_file_that_ffmpeg_cuts_short_replaces_nothing(studio, name):
    studio.ffmpeg(*PICTURE, "cut.mp4")
    step = "cut.mp4" if name in ("out.mp4", "out.mkv") else "pipe:0"
    stops_early = 'case "$*" in *%s*) set -- "${@:1:$#-1}" -t 1 "${@: -1}" ;; esac; "$real" "$@"' % step
    stops_early += "; cat >/dev/null" if step == "pipe:0" else ""
    video = ["--video", "cut.mp4"] if step == "cut.mp4" else []
    assert name in fails_and_keeps(studio, name, 3, *video, env=with_ffmpeg(studio, stops_early))


def test_an_old_ffmpeg_is_refused_by_its_version(studio):
    old = with_ffmpeg(studio, '"$real" "$@" | sed -E "s/^(libavformat +)[0-9]+\\. *[0-9]+/\\158. 76/"')
    assert "ffmpeg 5" in fails_and_keeps(studio, "out.m4a", 2, env=old)


@pytest.mark.parametrize("name, options", [("cut.mp4", ["-movflags", "+faststart"]), ("cut.mkv", [])])
def test_a_video_that_was_half_copied_is_an_error(studio, name, options):
    studio.ffmpeg(*PICTURE, "-g", 5, *options, name)
    studio.write(name, studio.bytes(name)[:len(studio.bytes(name)) * 2 // 3])
    assert name in fails_and_keeps(studio, "out.mov", 2, "--video", name)


@pytest.mark.parametrize("name", ["talk.wma", "talk.wv", "talk.ts"])
def test_a_sound_that_was_half_copied_is_an_error(studio, name):
    studio.ffmpeg("-i", "noise.wav", "-af", "apad=whole_dur=4,aeval=random(0)/4", name)
    assert len(studio.left([{"play": name}], "--strict")) > 3.9 * RATE
    studio.write(name, studio.bytes(name)[:len(studio.bytes(name)) // 2 + 1])
    assert name in studio.refusal([{"play": name}])


@pytest.mark.parametrize("name", ["out.wav", "out.flac", "out.mp3", "out.opus", "out.m4a"])
def test_a_file_that_does_not_fit_replaces_nothing(studio, name):
    def leave_little_room():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))

    studio.write(name, "old")
    studio.run(studio.scene(HISS), "-o", name, status=3, preexec_fn=leave_little_room)
    assert studio.bytes(name) == b"old" and "too large" in studio.messages.lower()


def test_a_360_degree_picture_keeps_its_projection(studio):
    def box(kind, *content):
        return struct.pack(">I", 8 + len(b"".join(content))) + kind + b"".join(content)

    studio.ffmpeg(*PICTURE, "-c:v", "mpeg4", "flat.mp4")
    movie = bytearray(studio.bytes("flat.mp4"))
    added = box(b"sv3d", box(b"svhd", bytes(5)), box(b"proj", box(b"prhd", bytes(16)), box(b"equi", bytes(20))))
    at = movie.rindex(b"moov")
    for parent in (b"moov", b"trak", b"mdia", b"minf", b"stbl", b"stsd", b"mp4v"):
        at = movie.index(parent, at)
        [size] = struct.unpack_from(">I", movie, at - 4)
        struct.pack_into(">I", movie, at - 4, size + len(added))
    movie[at - 4 + size:at - 4 + size] = added
    studio.run(studio.scene(HISS), "--video", studio.write("round.mp4", bytes(movie)), "-o", "out.mp4")
    assert "equirectangular" in json.dumps(studio.probe("out.mp4", "-show_streams"))


def test_an_input_that_is_replaced_during_the_render_is_an_error(studio):
    swaps = 'case "$*" in *pipe:0*) cp level.wav new.wav; mv new.wav noise.wav ;; esac; exec "$real" "$@"'
    said = fails_and_keeps(studio, "out.m4a", 2, events=[{"play": "noise.wav"}], env=with_ffmpeg(studio, swaps))
    assert "noise.wav" in said and "changed" in said


def test_hevc_gets_the_tag_that_apple_s_players_need(studio):
    studio.ffmpeg(*PICTURE, "-c:v", "libx265", "-x265-params", "log-level=none", "cut.mkv")
    studio.run(studio.scene(HISS), "--video", "cut.mkv", "-o", "out.mp4")
    assert studio.probe("out.mp4")["streams"][0]["codec_tag_string"] == "hvc1"


@pytest.mark.parametrize("name", ["book.m4b", "book.mp3", "book.opus", "book.flac"])
def test_no_list_of_chapters_is_cut_short(studio, name):
    chapters = [{"at": number / 200, "title": f"Part {number}"} for number in range(300)]
    studio.run(studio.scene(HISS, chapters=chapters), "-o", name)
    assert len(studio.probe(name)["chapters"]) == 300 and b"chpl" not in studio.bytes(name)


def test_7_1_aac_names_its_speakers_or_is_refused(studio):
    scene = studio.scene([HISS[0] | {"azimuth": 90}], channels="7.1")
    major = int(re.search(rb"libavformat +(\d+)", studio.ffmpeg("-version"))[1])
    studio.run(scene, "-o", "out.m4a", status=0 if major >= 63 else 2)
    if major < 63:
        assert "ffmpeg 9" in studio.messages
        return
    heard = np.frombuffer(studio.ffmpeg("-strict", 1, "-i", "out.m4a", "-f", "f32le", "-"), "f4").reshape(-1, 8)
    assert heard.std(axis=0).argmax() == 7


def test_a_gap_in_the_first_page_of_an_ogg_file_moves_no_later_sound(studio):
    studio.clip("beep.wav", np.r_[silence(2.5), sine(1000, 0.1), silence(0.4)])
    studio.ffmpeg("-i", "beep.wav", "-af", "asetnsamples=960,asetpts='PTS+gte(T,0.3)*0.5/TB'", "gap.opus")
    near(first_sound(studio.left([{"play": "gap.opus"}])), 3, 0.002)


def test_aac_in_caf_loses_its_priming_and_padding(studio):
    studio.clip("beep.wav", np.r_[silence(0.5), sine(1000, 0.1), silence(0.4)])
    stream, packets = studio.ffmpeg("-i", "beep.wav", "-f", "adts", "-"), []
    while stream:
        size = int.from_bytes(stream[3:6], "big") >> 5 & 0x1fff
        packets.append(stream[7:size])
        stream = stream[size:]

    def chunk(name, body):
        return name + struct.pack(">q", len(body)) + body

    sizes = b"".join(bytes([0x80 | len(packet) >> 7, len(packet) & 0x7f]) for packet in packets)
    counts = struct.pack(">qqii", len(packets), RATE, 1024, 1024 * len(packets) - RATE - 1024)
    descriptor = bytes.fromhex("038080802200000004808080144014001800000000000001f40005808080021188068080800102")
    studio.write("beep.caf", b"caff\0\1\0\0" + chunk(b"desc", struct.pack(">d4s5I", RATE, b"aac ", 2, 0, 1024, 1, 0))
                 + chunk(b"kuki", descriptor)
                 + chunk(b"pakt", counts + sizes)
                 + chunk(b"data", bytes(4) + b"".join(packets)))
    out = studio.left([{"play": "beep.caf"}])
    assert len(out) == RATE
    near(first_sound(out), 0.5, 0.001)


@pytest.mark.parametrize("name, options", [
    ("take.wav", ["-c:a", "pcm_f32le", "-write_bext", 1, "-metadata", f"time_reference={3600 * RATE}"]),
    ("take.mov", [*PICTURE, "-c:a", "pcm_f32le", "-timecode", "01:00:00:00"])])
@pytest.mark.parametrize("start", [3600.4, 0.4])
def test_a_timeline_clip_counts_from_its_file_s_own_clock(studio, name, options, start):
    def time(seconds):
        return {"OTIO_SCHEMA": "RationalTime.1", "rate": 25, "value": round(seconds * 25)}

    studio.ffmpeg("-i", "noise.wav", *options, name)
    clip = {"OTIO_SCHEMA": "Clip.1", "media_reference": {"OTIO_SCHEMA": "ExternalReference.1", "target_url": name},
            "source_range": {"OTIO_SCHEMA": "TimeRange.1", "start_time": time(start), "duration": time(0.4)}}
    track = {"OTIO_SCHEMA": "Track.1", "kind": "Audio", "children": [clip]}
    timeline = {"OTIO_SCHEMA": "Timeline.1", "tracks": {"OTIO_SCHEMA": "Stack.1", "children": [track]}}
    out = studio.left([], include=[studio.write("cut.otio", json.dumps(timeline))], declick=0)
    same(out, studio.noise[19_200:38_400])
