"""What the tests of every package share. Each installs the file that tools/package has made, outside the checkout."""

import hashlib
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import soundfile
from studio import ROOT, Studio, noise

TONE = {"events": [{"at": 0, "tone": "sine", "hz": 1000, "for": 1, "gain": 0.5}]}
FOREIGN = "звук 音 é"


def package_file(pattern):
    [file] = (ROOT / "build" / "packages").glob(pattern)
    return file


def toolchain(name):
    """Where tools/shell/toolchains.sh has put it."""
    return Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "mixdown" / name


def from_conda(folder, *packages):
    subprocess.run(["micromamba", "create", "-qy", "-p", folder, "--override-channels", "-c", "conda-forge", *packages],
                   check=True)
    return folder


def unpacked(pattern, folder):
    shutil.unpack_archive(package_file(pattern), folder)
    [home] = folder.iterdir()
    return home


def copy_goldens(folder):
    """Folders that each have `scenes` and `golden`."""
    for part in ("scenes", "golden"):
        shutil.copytree(ROOT / part, folder / "set" / part)
    return [folder / "set"]


def scenes_of(home):
    return sorted(path.relative_to(home / "golden").as_posix().replace(".golden.json", ".json")
                  for path in (home / "golden").rglob("*.golden.json"))


def manual_examples(language):
    pages = [ROOT / "README.md", ROOT / "docs" / "packages.md"]
    return [text for page in pages for text in re.findall(f"```{language}\n(.*?)```", page.read_text(), re.S)]


def check_licences(folder):
    names = {path.name for path in folder.iterdir()}
    assert names >= {"mixdown", "libsndfile", "libmpg123", "libvorbis", "libopus", "flac", "highway", "libmp3lame"}
    assert "Version 2.1" in (folder / "libsndfile").read_text()
    for pattern, file in [("libsndfile-*", "src/sndfile.c"), ("mpg123-*", "src/libmpg123/layer3.c"),
                          ("lame-*", "libmp3lame/lame.c"), ("mixdown-*", "tools/package")]:
        [source] = (folder / "source").glob(pattern)
        assert f"{file}\n" in subprocess.check_output(["cmake", "-E", "tar", "t", source], text=True)


class CommandTests:
    """For a `command` fixture that gives the words which run a package's program."""

    def studio(self, command, folder):
        return Studio(folder, command)

    def test_every_golden_is_equal(self, command, tmp_path):
        for home in copy_goldens(tmp_path):
            done = subprocess.run([*command, "golden", "check", "scenes"], cwd=home, capture_output=True, text=True)
            assert done.returncode == 0, done.stdout + done.stderr
            assert sorted(line.split()[1] for line in done.stdout.splitlines()) == scenes_of(home)

    def test_encoded_files_have_the_same_bytes(self, command, tmp_path):
        [home] = copy_goldens(tmp_path)
        for digest, scene, name, *options in map(str.split, (home / "golden/encoded.txt").read_text().splitlines()):
            subprocess.run([*command, scene, "-o", name, *options], cwd=home, check=True)
            assert hashlib.sha256((home / name).read_bytes()).hexdigest() == digest, name

    def test_names_in_any_script_reach_every_output(self, command, tmp_path):
        studio = self.studio(command, tmp_path)
        samples = studio.clip(f"{FOREIGN}/{FOREIGN}.wav", noise(0.1))
        scene = studio.scene([{"at": 0, "play": f"{FOREIGN}.wav", "bus": FOREIGN}], f"{FOREIGN}/{FOREIGN}.json",
                             buses={FOREIGN: {}})
        studio.write(f"{FOREIGN}.wav", "an older file")
        studio.run(scene, "-o", f"{FOREIGN}.wav", "--format", "f32", "--stems", f"{FOREIGN}/stems", "--report",
                   "r.json", "--depfile", "d.d")
        assert FOREIGN in studio.messages
        assert np.array_equal(studio.read(f"{FOREIGN}.wav")[:, 0], samples)
        assert studio.exists(f"{FOREIGN}/stems/{FOREIGN}.wav")
        assert studio.json("r.json")["inputs"][0]["path"].endswith(f"{FOREIGN}/{FOREIGN}.wav")
        assert f"{FOREIGN}/{FOREIGN}.wav".replace(" ", "\\ ") in studio.bytes("d.d").decode()
        studio.run(studio.scene([{"at": 0, "play": f"{FOREIGN}/{FOREIGN}x.wav"}]), "-o", "out.wav", status=2)
        assert f'did you mean "{FOREIGN}/{FOREIGN}.wav"' in studio.messages

    def test_pipes_carry_every_byte(self, command, tmp_path):
        studio = self.studio(command, tmp_path)
        every_value = np.arange(-32768, 32768, dtype="<i2").repeat(8).tobytes()
        scene = studio.scene([{"at": 0, "stream": "-", "underrun": "zero"}])
        done = subprocess.run([*command, scene, "-o", "-", "--raw", "--format", "s16"], cwd=tmp_path,
                              input=every_value, capture_output=True)
        assert done.stdout == every_value, done.stderr

    def test_the_hash_is_that_of_the_samples(self, command, tmp_path):
        studio = self.studio(command, tmp_path)
        samples = studio.render(TONE["events"]).astype("<f4")
        assert studio.run("hash", "-", stdin=json.dumps(TONE).encode())[:64] == hashlib.sha256(samples).hexdigest()

    def test_it_reads_and_writes_each_format_of_its_own(self, command, tmp_path):
        studio = self.studio(command, tmp_path)
        for name, subtype in [("a.aiff", "PCM_24"), ("a.caf", "ALAC_16"), ("a.w64", "PCM_16"), ("a.wav", "IMA_ADPCM"),
                              ("a.au", "ULAW"), ("a.flac", "PCM_24")]:
            studio.clip(name, noise(0.2), subtype=subtype)
            studio.run(studio.scene([{"at": 0, "play": name}]), "-o", "out.flac")
            assert np.array_equal(studio.read("out.flac")[:, 0], studio.read(name)[:, 0]), name
        studio.run(studio.scene(TONE["events"]), "-o", "out.ogg")
        assert soundfile.info(tmp_path / "out.ogg").frames == 48_000

    def test_a_failure_leaves_the_folder_as_it_was(self, command, tmp_path):
        studio = self.studio(command, tmp_path)
        loud = studio.scene(TONE["events"], "loud.json", expect={"true_peak_db": -20})
        own_input = studio.scene([{"at": 0, "play": "noise.wav"}])
        before = {path: path.read_bytes() for path in tmp_path.iterdir()}
        studio.run(loud, "-o", "level.wav", "--stems", "stems", status=1)
        studio.run(own_input, "-o", "./noise.wav", status=2)
        assert "would overwrite the input" in studio.messages
        studio.run(own_input, "-o", "missing/out.wav", status=3)
        assert "no such file or directory" in studio.messages
        assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before

    def test_a_batch_gives_each_row_its_own_mix(self, command, tmp_path):
        studio = self.studio(command, tmp_path)
        studio.write("rows.csv", "id,hz\n" + "".join(f"r{row},{100 * row}\n" for row in range(1, 41)))
        scene = studio.scene([{"at": 0, "tone": "sine", "hz": "${hz}", "for": 1}])
        studio.run(scene, "--each", "rows.csv", "-o", "out/${id}.wav")
        for row in range(1, 41):
            assert np.argmax(np.abs(np.fft.rfft(studio.read(f"out/r{row}.wav")[:, 0]))) == 100 * row


class FfmpegTests:
    def test_hundreds_of_chapters_keep_their_titles(self, command, tmp_path):
        studio = Studio(tmp_path, command)
        titles = [f"{number}: {FOREIGN} = a; #b \\ c " + "x" * 100 + "\\" * (number == 7) for number in range(400)]
        chapters = [{"at": number / 100, "title": title} for number, title in enumerate(titles)]
        studio.run(studio.scene([{"tone": "sine", "for": 4}], chapters=chapters), "-o", "book.m4b")
        found = studio.probe("book.m4b", "-show_chapters")["chapters"]
        assert [chapter["tags"]["title"] for chapter in found] == titles

    def test_ffmpeg_writes_and_reads(self, command, tmp_path):
        studio = Studio(tmp_path, command)
        studio.run(studio.scene(TONE["events"], tags={"title": f'{FOREIGN} "a" \\'}), "-o", f"{FOREIGN}.m4a")
        probed = subprocess.check_output(["ffprobe", "-v", "error", "-show_format", "-of", "json", f"{FOREIGN}.m4a"],
                                         cwd=tmp_path)
        assert json.loads(probed)["format"]["tags"]["title"] == f'{FOREIGN} "a" \\'
        heard = studio.left([{"at": 0, "play": f"{FOREIGN}.m4a"}])
        assert len(heard) == 48_000 and abs(np.std(heard) - 0.5 / np.sqrt(2)) < 0.01
        assert not list(Path(tmp_path).glob(".*"))
