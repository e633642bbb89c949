"""Rows on several threads share clips, prepared sounds and folders. CI runs this under the thread sanitizer too."""

from studio import noise


def test_rows_that_share_prepared_clips_have_the_bits_of_their_own_renders(studio):
    studio.clip("wide.flac", noise(1.5, channels=6), subtype="PCM_16")
    studio.clip("long.flac", noise(8, channels=2), subtype="PCM_16")
    scene = studio.scene([{"play": "wide.flac", "tempo": 1.2, "loudness": -30},
                          {"play": "long.flac", "from": "${start}", "for": 0.5, "effects": [{"type": "chorus"}]}],
                         channels="5.1")
    studio.write("rows.csv", "start\n" + "".join(f"{row % 3}\n" for row in range(9)))
    studio.run(scene, "--each", "rows.csv", "-o", "out/${n}.wav", "--report", "out/${n}.json", "--threads", 4)
    alone = [studio.run("hash", scene, "--var", f"start={start}")[:64] for start in range(3)]
    assert [studio.json(f"out/{row + 1}.json")["sha256"] for row in range(9)] == alone * 3
