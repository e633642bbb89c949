"""Files that are made to reach the faults which tools/cmake/Fixes.cmake mends."""

import io
import os

import numpy as np
from mutagen.ogg import OggPage
from studio import noise


def bits(*fields):
    """Pairs of a value and its width, packed as Vorbis does: the lowest bit first."""
    return "".join(format(value, f"0{width}b")[::-1] for value, width in fields)


def with_huge_codebook(setup):
    """Before the last codebook comes one of 2^21 entries, which takes a few hundred bytes."""
    stream = bits(*((byte, 8) for byte in setup[8:]))
    sync = bits((0x564342, 24))
    ordered_lengths = bits((1, 1), (20, 5), (2**21, 22))
    lattice = bits((1, 4), (0, 32), (0, 32), (0, 4), (0, 1)) + "0" * int(2**10.5)
    last = stream.rindex(sync)
    stream = stream[:last] + sync + bits((2, 16), (2**21, 24)) + ordered_lengths + lattice + stream[last:]
    return setup[:7] + bytes([setup[7] + 1]) + int(stream[::-1], 2).to_bytes(len(stream) // 8 + 1, "little")


def test_a_huge_vorbis_codebook_does_not_overflow_the_stack(studio):
    studio.clip("plain.ogg", noise(0.2), subtype="VORBIS")
    source = io.BytesIO(studio.bytes("plain.ogg"))
    first, second = OggPage(source), OggPage(source)
    second.packets[-1] = with_huge_codebook(second.packets[-1])
    studio.write("huge.ogg", first.write() + second.write() + source.read())
    assert len(studio.left([{"play": "huge.ogg", "gain": 0.01}])) == 9600


def test_a_damaged_mp3_decodes_the_same_whatever_was_in_memory(studio):
    studio.run(studio.scene([{"tone": "pink", "for": 2, "gain": 0.1}]), "-o", "whole.mp3")
    random = np.random.default_rng(1)
    content = np.frombuffer(studio.bytes("whole.mp3"), np.uint8).copy()
    for frame in range(len(content) - 576, 2000, -576):
        content[frame + random.integers(4, 36, 2)] = random.integers(0, 256, 2)  # Its side information.
    studio.write("damaged.mp3", content.tobytes())
    scene = studio.scene([{"play": "damaged.mp3"}])
    assert len({studio.run("hash", scene, env=os.environ | {"MALLOC_PERTURB_": fill}) for fill in ("1", "170")}) == 1
