import json
import os
import re
import shutil
import signal
import struct
import subprocess
import threading
import time
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest
from chromium import Chromium
from installed import (TONE, CommandTests, FfmpegTests, check_licences, copy_goldens, manual_examples, package_file,
                       scenes_of)
from studio import ROOT, Studio

CHECKS = re.findall(r"^  async (\w+)\(", (Path(__file__).parent / "api.js").read_text(), re.MULTILINE)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A user's project, with the package where npm would put it."""
    folder = tmp_path_factory.mktemp("npm")
    shutil.unpack_archive(package_file("mixdown-*.tgz"), folder / "node_modules")
    (folder / "node_modules" / "package").rename(folder / "node_modules" / "mixdown")
    (folder / "package.json").write_text('{"type": "module"}')
    (folder / "index.html").write_text("<!doctype html><title>mixdown</title>")
    shutil.copy(Path(__file__).parent / "api.js", folder)
    copy_goldens(folder)
    return folder


@pytest.fixture
def command(project):
    home = project / "node_modules" / "mixdown"
    return [home / json.loads((home / "package.json").read_text())["bin"]["mixdown"]]


def in_node(project, folder, body):
    script = project / "script.js"
    script.write_text(f'import * as mixdown from "mixdown";\nimport * as api from "./api.js";\n{body}')
    done = subprocess.run(["node", script], cwd=folder, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("example", manual_examples("js"))
def test_the_manuals_example_runs(project, tmp_path, example):
    in_node(project, tmp_path, example)
    assert (tmp_path / "tone.flac").exists()


class TestCommand(CommandTests, FfmpegTests):
    def test_it_says_that_it_cannot_play(self, command, tmp_path):
        studio = Studio(tmp_path, command)
        studio.run(studio.scene(TONE["events"]), "--live", status=2)
        assert "--live does not work in Node" in studio.messages

    @pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
    def test_a_signal_leaves_nothing_behind(self, command, tmp_path, number):
        scene = Studio(tmp_path).scene([{"at": 0, "tone": "pink", "for": 80_000}])
        before = set(tmp_path.iterdir())
        with subprocess.Popen([*command, scene, "-o", "out.flac", "--stems", "stems"], cwd=tmp_path) as process:
            while not list(tmp_path.glob(".mixdown-*")) and process.poll() is None:
                time.sleep(0.01)
            process.send_signal(number)
        assert process.returncode == -number and set(tmp_path.iterdir()) == before

    def test_it_waits_for_a_slow_pipe_that_does_not_block(self, command, tmp_path):
        scene = Studio(tmp_path).scene(TONE["events"], duration=5)
        ours, its = os.pipe()
        os.set_blocking(its, False)
        with subprocess.Popen([*command, scene, "-o", "-", "--raw"], cwd=tmp_path, stdout=its) as process:
            os.close(its)
            time.sleep(1)
            with open(ours, "rb") as pipe:
                assert len(pipe.read()) == 5 * 48_000 * 6
        assert process.returncode == 0

    def test_it_reads_past_4_gib(self, command, tmp_path):
        studio = Studio(tmp_path, command)
        frames, end = 12_000 * 48_000, np.float32([[0.25, -0.5]] * 48)
        with open(tmp_path / "huge.wav", "wb") as file:  # RF64, and nearly all of it a hole.
            file.write(struct.pack("<4sI4s4sIQQQI", b"RF64", 2**32 - 1, b"WAVE", b"ds64", 28, 8 * frames + 72,
                                   8 * frames, frames, 0))
            file.write(struct.pack("<4sIHHIIHH4sI", b"fmt ", 16, 3, 2, 48_000, 384_000, 8, 32, b"data", 2**32 - 1))
            file.seek(8 * frames - end.nbytes, os.SEEK_CUR)
            file.write(end.tobytes())
        heard = studio.render([{"at": 0, "play": "huge.wav"}], "--from", "11999")
        assert len(heard) == 48_000 and np.array_equal(heard[-48:], end) and not heard[:-48].any()


class TestNode:
    @pytest.mark.parametrize("name", CHECKS)
    def test_the_api(self, project, tmp_path, name):
        assert in_node(project, tmp_path, f"await api.checks.{name}(mixdown); console.log('done');") == "done\n"

    def test_every_golden_is_equal(self, project):
        for home in project.glob("set*"):
            body = f"for (const scene of {scenes_of(home)}) console.log(await mixdown.checkGolden(scene));"
            assert in_node(project, home, body) == "[]\n" * len(scenes_of(home))

    def test_a_slow_reader_holds_the_render_back_and_a_dropped_one_lets_the_program_end(self, project, tmp_path):
        assert in_node(project, tmp_path, """
            let made = 0;
            const reader = mixdown.blocks(api.ENDLESS, { onProgress: (_, share) => (made = 80000 * share) });
            await reader.next();
            await new Promise((go) => setTimeout(go, 1000));
            console.log(made < 30);
        """) == "true\n"

    def test_it_writes_files_and_a_stopped_job_leaves_none(self, project, tmp_path):
        in_node(project, tmp_path, """
            await mixdown.render(api.TONE, { output: "tone.flac" });
            const stop = new AbortController();
            const options = { output: "out.flac", stems: "stems", signal: stop.signal };
            await api.failureOf(mixdown.render(api.ENDLESS, { ...options, onProgress: (_, at) => at && stop.abort() }));
        """)
        assert [path.name for path in tmp_path.iterdir()] == ["tone.flac"]
        assert abs(Studio(tmp_path).read("tone.flac").max() - 0.5) < 1e-5


@contextmanager
def opened(folder, profile, isolated):
    class Handler(SimpleHTTPRequestHandler):
        def end_headers(self):
            if isolated:
                self.send_header("Cross-Origin-Opener-Policy", "same-origin")
                self.send_header("Cross-Origin-Embedder-Policy", "require-corp")
            super().end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        browser = Chromium(profile)
        try:
            browser.call("Page.navigate", url=f"http://127.0.0.1:{server.server_port}/")
            browser.wait_for("document.title === 'mixdown' && document.readyState === 'complete'")
            assert browser.value("crossOriginIsolated") == isolated
            yield browser
        finally:
            browser.close()
            server.shutdown()


class TestBundled:
    """Minified, and run where there is no node_modules."""

    USE = """import * as mixdown from "mixdown";
        import { checks } from "../api.js";
        globalThis.outcome = (async () => {
          for (const name of ["samplesFollowTheFormula", "errorsCarryTheFaults", "theBlocksAreTheMix"])
            await checks[name](mixdown);
          return mixdown.hash({ events: [{ tone: "pink", for: 20 }] });
        })();
        globalThis.outcome.then(console.log);"""

    @pytest.fixture(scope="class")
    def vite(self, tmp_path_factory):
        folder = tmp_path_factory.mktemp("vite")
        subprocess.run(["npm", "install", "--prefix", folder, "--no-audit", "--no-fund", "vite@6"], check=True)
        return folder / "node_modules" / ".bin" / "vite"

    @pytest.fixture
    def app(self, project):
        folder = project / "app"
        folder.mkdir(exist_ok=True)
        (folder / "use.js").write_text(self.USE)
        (folder / "index.html").write_text('<title>mixdown</title><script type="module" src="./use.js"></script>')
        (folder / "vite.config.js").write_text("export default { ssr: { noExternal: true } };")
        return folder

    @pytest.fixture
    def expected(self, command, tmp_path):
        return Studio(tmp_path, command).run("hash", "-", stdin=b'{"events": [{"tone": "pink", "for": 20}]}')[:64]

    @pytest.mark.parametrize("bundler", ["esbuild esm", "esbuild cjs", "vite"])
    def test_for_node(self, app, vite, expected, tmp_path, bundler):
        out, kind = tmp_path / "out", bundler.split()[-1]
        subprocess.run([vite, "build", "--ssr", "use.js", "--minify", "--outDir", out] if kind == "vite" else
                       ["esbuild", "use.js", "--bundle", "--minify", "--platform=node", f"--format={kind}",
                        f"--outdir={out}"], cwd=app, check=True)
        (out / "package.json").write_text(json.dumps({"type": "commonjs" if kind == "cjs" else "module"}))
        assert subprocess.check_output(["node", "use.js"], cwd=out, text=True, timeout=60).strip() == expected

    @pytest.mark.parametrize("bundler, isolated", [("esbuild", False), ("vite", True)])
    def test_for_a_page(self, app, vite, expected, tmp_path, bundler, isolated):
        out = tmp_path / "out"
        shutil.copytree(app, out)
        subprocess.run([vite, "build", "--emptyOutDir", "--outDir", out] if bundler == "vite" else
                       ["esbuild", "use.js", "--bundle", "--minify", f"--outdir={out}"], cwd=app, check=True)
        with opened(out, tmp_path / "profile", isolated) as browser:
            assert browser.value("outcome") == expected


class TestBrowser:
    @pytest.fixture(scope="class", params=[False, True], ids=["plain", "isolated"])
    def page(self, request, project, tmp_path_factory):
        with opened(project, tmp_path_factory.mktemp("profile"), request.param) as browser:
            yield lambda body: browser.value(f"""(async () => {{
                const mixdown = await import("/node_modules/mixdown/browser.js"), api = await import("/api.js");
                {body} }})()""")

    @pytest.mark.parametrize("name", CHECKS)
    def test_the_api(self, page, name):
        assert page(f"await api.checks.{name}(mixdown); return true;")

    def test_every_golden_is_equal(self, page, project):
        for home in project.glob("set*"):
            names = [path.relative_to(home).as_posix() for path in home.rglob("*") if path.is_file()]
            assert page(f"""const files = {{}}, differences = [];
                for (const name of {names}) files[name] = await (await fetch("/{home.name}/" + name)).blob();
                for (const scene of {scenes_of(home)}) differences.push(await mixdown.checkGolden(scene, {{ files }}));
                return differences;""") == [[]] * len(scenes_of(home))

    def test_what_it_writes_comes_back_and_can_be_played(self, page):
        assert page("""
            const { files } = await mixdown.render(api.TONE, { output: "a.wav", duration: 20, plot: "a.svg" });
            const scene = { events: [{ at: 0, play: "in/a.wav" }] };
            const options = { files: { "in/a.wav": new Blob([files["a.wav"]]) } };
            const { frames, samples } = await mixdown.render(scene, options);
            const golden = await mixdown.updateGolden("a.json", { files: { "a.json": JSON.stringify(api.TONE) } });
            return [Object.keys(files).sort(), frames, samples[0][1212].toFixed(4), Object.keys(golden.files)];
        """) == [["a.svg", "a.wav"], 960_000, "0.5000", ["golden/a.golden.json"]]

    def test_it_encodes_in_chunks_and_measures(self, page):
        assert page("""
            const output = ["a.mp3", "a.opus"];
            const { files } = await mixdown.render(api.TONE, { output, duration: 61, channels: 1 });
            const lengths = [];
            for (const name of output) lengths.push((await mixdown.measure(name, { files })).frames);
            return lengths;
        """) == [61 * 48_000] * 2

    def test_it_says_that_it_has_no_ffmpeg(self, page):
        message = page('return (await api.failureOf(mixdown.render(api.TONE, {output: "a.m4a"}))).message')
        assert "needs ffmpeg, which a browser cannot run" in message


def test_the_types_take_real_scenes_and_refuse_wrong_ones(project):
    scenes = [(ROOT / "scenes" / name).read_text() for name in ("trailer.json", "cinema.json", "podcast.json")]
    wrong = ['{ events: [{ at: 0, tone: "sine", hz: 440, gian: 1 }] }', '{ channels: 3 }',
             '{ events: [{ tone: "mauve" }] }',
             '{ buses: { a: { effects: [{ type: "reverb", feedback: 1 }] } } }']
    (project / "use.ts").write_text(
        'import { render, type Scene } from "mixdown";\n'
        + "".join(f"export const good{number}: Scene = {scene};\n" for number, scene in enumerate(scenes))
        + "".join(f"// @ts-expect-error\nexport const bad{number}: Scene = {scene};\n"
                  for number, scene in enumerate(wrong))
        + "export const left: Float32Array = (await render(good0, { start: 1 })).samples[0];\n")
    done = subprocess.run(["tsc", "--noEmit", "--strict", "--module", "node16", "--target", "es2020", "use.ts"],
                          cwd=project, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_it_carries_its_licences_and_runs_no_script(project):
    home = project / "node_modules" / "mixdown"
    check_licences(home / "licenses")
    assert not {"scripts", "dependencies"} & set(json.loads((home / "package.json").read_text()))
