"""The program in awkward surroundings: closed streams, ignored signals, changing files, Make, Ninja and apt."""

import os
import signal
import subprocess

import pytest
from studio import PROGRAM, ROOT, noise


def test_warnings_do_not_reach_the_mix_when_standard_error_is_closed(studio):
    scene = studio.scene([{"play": "level.wav", "gain": 3}])
    studio.run(scene, "-o", "open.wav")
    assert "warning" in studio.messages
    studio.run(scene, "-o", "closed.wav", preexec_fn=lambda: os.close(2))
    assert studio.bytes("closed.wav") == studio.bytes("open.wav")


def test_ffmpeg_is_judged_rightly_when_sigchld_is_ignored(studio):
    ignoring = {"preexec_fn": lambda: signal.signal(signal.SIGCHLD, signal.SIG_IGN)}
    studio.ffmpeg("-i", "noise.wav", "a.m4a")
    studio.run(studio.scene([{"play": "a.m4a"}]), "-o", "out.wav", **ignoring)
    old = studio.bytes("out.wav")
    studio.write("a.m4a", studio.bytes("a.m4a")[:1000])
    studio.run("scene.json", "-o", "out.wav", status=2, **ignoring)
    assert studio.bytes("out.wav") == old


def test_an_input_that_is_rewritten_during_a_render_is_an_error(studio):
    studio.clip("long.wav", noise(120), subtype="PCM_16")
    command = [*PROGRAM, studio.scene([{"play": "long.wav"}]), "-o", "-", "--threads", "1"]
    with subprocess.Popen(command, cwd=studio.folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as render:
        render.stdout.read(1000)  # The full pipe holds it up.
        with open(studio.folder / "long.wav", "r+b") as file:
            file.seek(-2, os.SEEK_END)
            file.write(b"\1\1")
        said = render.communicate()[1].decode()
    assert render.returncode == 2 and "changed while it was being read" in said


@pytest.mark.parametrize("name", ["a b.wav", "R&D.wav", "it's #1 $5.wav", "a:b.wav", "50%.wav", "é (1).wav"])
@pytest.mark.parametrize("tool", ["make", "ninja"])
def test_make_and_ninja_follow_a_depfile(studio, tool, name):
    studio.scene([{"play": studio.write(name, studio.bytes("click.wav"))}])
    command = " ".join(PROGRAM) + " scene.json -o out.wav --depfile out.d && echo >>runs"
    studio.write("Makefile", f"out.wav:\n\t{command}\n-include out.d\n")
    studio.write("build.ninja", f"rule mix\n  command = {command}\n  depfile = out.d\nbuild out.wav: mix\n")

    def runs():
        subprocess.run([tool], cwd=studio.folder, check=True, capture_output=True)
        return len(studio.bytes("runs"))

    assert runs() == 1
    if tool == "make" or "&" not in name and "'" not in name:  # Before 1.12, Ninja splits a name there, and reruns.
        assert runs() == 1
    before = len(studio.bytes("runs"))
    later = (studio.folder / "out.wav").stat().st_mtime + 10
    os.utime(studio.folder / name, (later, later))
    assert runs() == before + 1


@pytest.mark.parametrize("present, wanted, unwanted", [("jackd2", "libjack-jackd2-dev", None),
                                                       ("pipewire-pulse", "pulseaudio-utils", "pulseaudio"),
                                                       ("nothing", "pulseaudio", "libjack-jackd2-dev")])
def test_set_up_leaves_the_sound_system_alone(studio, present, wanted, unwanted):
    mocks = {"dpkg-query": f'for last; do :; done; [ "$last" = {present} ] && echo installed',
             "apt-get": 'echo "$@" >>calls', "id": "echo 0"}
    for name, script in mocks.items():
        (studio.folder / studio.write(f"bin/{name}", f"#!/bin/sh\n{script}\n")).chmod(0o755)
    subprocess.run(["sh", "-c", '. "$0"; install_missing "$to_test"', ROOT / "tools/shell/packages.sh"], check=True,
                   cwd=studio.folder, env={"PATH": f"{studio.folder}/bin:{os.environ['PATH']}"}, capture_output=True)
    words = studio.bytes("calls").decode().split()
    assert "--no-remove" in words and wanted in words and unwanted not in words
