import subprocess

import pytest
from installed import TONE, CommandTests, FfmpegTests, check_licences, unpacked
from studio import Studio


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return unpacked("mixdown-*-linux-x86_64.tar.gz", tmp_path_factory.mktemp("static"))


@pytest.fixture
def command(home):
    return [home / "mixdown"]


class TestCommand(CommandTests, FfmpegTests):
    pass


@pytest.mark.parametrize("hidden", ["/dev", "/proc"])
class TestWithoutDevFd(FfmpegTests):
    """AWS Lambda has no /dev/fd, and a chroot may have no /proc."""

    @pytest.fixture
    def command(self, home, hidden, tmp_path_factory):
        devices = tmp_path_factory.mktemp("dev")
        steps = [f"touch {devices}/{name} && mount --bind /dev/{name} {devices}/{name}" for name in ("null", "urandom")]
        steps.append(f"mount --rbind {devices} /dev" if hidden == "/dev" else f"mount -t tmpfs none {hidden}")
        return ["unshare", "--map-root-user", "--mount", "sh", "-c", " && ".join([*steps, 'exec "$0" "$@"']),
                home / "mixdown"]


def test_it_needs_no_loader_and_no_library(home):
    headers = subprocess.check_output(["readelf", "--program-headers", "--dynamic", home / "mixdown"], text=True)
    assert "LOAD" in headers and "INTERP" not in headers and "NEEDED" not in headers


def test_it_says_that_it_has_no_devices(command, tmp_path):
    studio = Studio(tmp_path, command)
    studio.run(studio.scene(TONE["events"]), "--live", status=3)
    assert "cannot play on sound devices" in studio.messages
    studio.run("scene.json", "--live", "--device", "null")


def test_it_carries_its_licences(home):
    check_licences(home / "licenses")
