"""Nothing here can run the program, so these only look at it."""

import struct

import pytest
from installed import check_licences, unpacked

LOAD_DYLIB, CODE_SIGNATURE = 0xC, 0x1D


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return unpacked("mixdown-*-macos-arm64.tar.gz", tmp_path_factory.mktemp("macos"))


def test_it_is_a_signed_arm_program_that_needs_only_the_system(home):
    program = (home / "mixdown").read_bytes()
    magic, processor, _, kind, count = struct.unpack_from("<5I", program)
    assert (magic, processor, kind) == (0xFEEDFACF, 0x0100000C, 2)
    commands, at = [], 32
    for _ in range(count):
        command, size = struct.unpack_from("<2I", program, at)
        commands.append((command, program[at + 24:at + size].rstrip(b"\0")))
        at += size
    assert [name for command, name in commands if command == LOAD_DYLIB] == [b"/usr/lib/libSystem.B.dylib"]
    assert CODE_SIGNATURE in dict(commands)  # macOS starts no Arm program without one.


def test_it_carries_its_licences(home):
    check_licences(home / "licenses")
