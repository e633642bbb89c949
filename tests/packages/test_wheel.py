import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from installed import CommandTests, FfmpegTests, check_licences, from_conda, package_file, toolchain


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run([toolchain("pip") / "bin" / "python", "-m", "pip", "install", "--quiet", "--no-index", "--no-deps",
                    "--target", folder, package_file("mixdown-*.whl")], check=True)
    return folder


@pytest.fixture
def command(home):
    return [home / "bin" / "mixdown"]


class TestCommand(CommandTests, FfmpegTests):
    pass


class TestOnTheOldestGlibc(FfmpegTests):
    @pytest.fixture
    def command(self, home, tmp_path_factory):
        root = from_conda(tmp_path_factory.mktemp("glibc") / "root", "sysroot_linux-64=2.17")
        [loader] = root.glob("*/sysroot/lib64/ld-2.17.so")
        return [loader, "--library-path", loader.parent, home / "bin" / "mixdown"]


def test_the_api(home):
    settings = {"MIXDOWN_PYTHON_PACKAGE": home, "MIXDOWN": home / "bin" / "mixdown"}
    subprocess.run([sys.executable, "-B", "-m", "pytest", "-q", Path(__file__).with_name("test_python.py")],
                   env=os.environ | settings, check=True)


def test_it_needs_only_an_old_c_library_and_hides_its_own(home):
    engine = home / "mixdown" / "libmixdown-engine.so"
    for file in (engine, home / "bin" / "mixdown"):
        listing = subprocess.check_output(["readelf", "--dynamic", "--version-info", file], text=True)
        assert set(re.findall(r"library: \[([a-z]+)", listing)) <= {"libc", "libm", "libpthread", "libdl", "ld"}
        assert max(map(int, re.findall(r"GLIBC_2\.(\d+)", listing))) <= 17
    exported = subprocess.check_output(["nm", "--dynamic", "--defined-only", "--just-symbols", engine], text=True)
    assert exported.split() == [f"mixdown_job_{name}" for name in ("free", "new", "run", "samples")]


def test_it_carries_its_licences(home):
    check_licences(home / "mixdown" / "licenses")
