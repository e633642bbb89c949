"""The ways to take mixdown from its repository. Each builds the last commit, outside the checkout."""

import os
import shutil
import subprocess

import pytest
from installed import CommandTests, manual_examples, toolchain
from studio import ROOT

URL = f"file://{ROOT}"


def run(*words, cwd, **options):
    return subprocess.check_output(words, cwd=cwd, text=True, **options)


class TestPip(CommandTests):
    @pytest.fixture(scope="class")
    def home(self, tmp_path_factory):
        folder = tmp_path_factory.mktemp("pip")
        # The backend is the toolchain's, so that the test needs no index.
        run(toolchain("pip") / "bin" / "python", "-m", "venv", "--system-site-packages", ".", cwd=folder)
        run("bin/pip", "install", "--no-build-isolation", "--no-index", f"git+{URL}", cwd=folder)
        return folder

    @pytest.fixture
    def command(self, home):
        return [home / "bin" / "mixdown"]

    def test_the_manuals_examples_run(self, home, tmp_path):
        for example in manual_examples("python"):
            run(home / "bin" / "python", "-c", example, cwd=tmp_path)
        assert (tmp_path / "tone.flac").exists()


class TestNpm(CommandTests):
    @pytest.fixture(scope="class")
    def home(self, tmp_path_factory):
        folder = tmp_path_factory.mktemp("npm")
        (folder / "package.json").write_text('{"type": "module"}')
        run("npm", "install", f"git+{URL}", cwd=folder)
        return folder

    @pytest.fixture
    def command(self, home):
        return [home / "node_modules" / ".bin" / "mixdown"]

    def test_the_manuals_examples_run(self, home):
        for example in manual_examples("js"):
            (home / "example.js").write_text(example)
            run("node", "example.js", cwd=home)
        assert (home / "tone.flac").exists()
        assert not (home / "node_modules" / "mixdown" / "src").exists()

    def test_it_names_a_missing_toolchain(self, tmp_path):
        (tmp_path / "cat").symlink_to(shutil.which("cat"))
        done = subprocess.run(["/bin/sh", "tools/packaging/prepare-npm"], cwd=ROOT, capture_output=True, text=True,
                              env={"PATH": tmp_path, "HOME": tmp_path})
        assert done.returncode == 1 and "needs emscripten" in done.stderr and "micromamba" in done.stderr


def test_cmake_fetches_the_library_and_leaves_its_host_alone(tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(f"""cmake_minimum_required(VERSION 3.22)
        project(host CXX)
        enable_testing()
        add_compile_options(-ffast-math -Wpedantic -Werror)
        include(FetchContent)
        FetchContent_Declare(mixdown GIT_REPOSITORY {URL} GIT_TAG {run("git", "rev-parse", "HEAD", cwd=ROOT)})
        FetchContent_MakeAvailable(mixdown)
        add_executable(example ${{mixdown_SOURCE_DIR}}/tools/example/example.cpp)
        add_executable(render render.cpp)
        target_link_libraries(example PRIVATE mixdown::mixdown)
        target_link_libraries(render PRIVATE mixdown::mixdown)""")
    (tmp_path / "render.cpp").write_text("""#include <mixdown/scene.h>
        int main(int, char** words) { mixdown::render_file(mixdown::Scene::from_file(words[1]), words[2]); }""")
    # With no pkg-config, it has to bring its own libraries.
    run("cmake", "-G", "Ninja", "-B", "build", "-DCMAKE_DISABLE_FIND_PACKAGE_Catch2=ON",
        "-DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON", cwd=tmp_path)
    assert "CMAKE_BUILD_TYPE:STRING=\n" in (tmp_path / "build" / "CMakeCache.txt").read_text()
    assert "Total Tests: 0" in run("ctest", "-N", cwd=tmp_path / "build")
    [line] = [line for line in run("ninja", "-t", "commands", "render", cwd=tmp_path / "build").splitlines()
              if line.endswith(f"{tmp_path}/render.cpp")]
    assert "-ffast-math" in line and not {"-O2", "-ffp-contract=off", "-Wconversion", "-fPIC"} & set(line.split())

    run("cmake", "--build", "build", "--parallel", str(os.cpu_count()), cwd=tmp_path)
    run("build/example", "null", cwd=tmp_path)
    run("build/render", ROOT / "scenes" / "trailer.json", "ours.wav", cwd=tmp_path)
    run(ROOT / "tools" / "run", ROOT / "scenes" / "trailer.json", "-o", "command.wav", cwd=tmp_path)
    assert (tmp_path / "ours.wav").read_bytes() == (tmp_path / "command.wav").read_bytes()
