#!/bin/bash
# "mixdown --live" on the null device, as a user runs it.
# shellcheck source=tests/live/common.sh
source "$(dirname "$0")/common.sh"

floats=(--format f32 --raw)
live() { "$mixdown" "$@" --live --device null; }
same_as_render() {
    "$mixdown" "$@" -q "${floats[@]}" -o rendered.raw
    [[ -s played.raw ]] || fail "nothing was played of $*"
    cmp played.raw rendered.raw || fail "what was played differs from the render of $*"
}

echo '{"duration": 0.5, "master": {"loudness": -9}, "events": [{"tone": "pink"}]}' >loud.json
echo '{"master": {"limiter": {}}, "events": [{"tone": "white", "for": 0.2, "gain": 2}]}' >open.json
echo '{"buses": {"music": {"duck": {}}}, "events": [{"tone": "sine", "bus": "music", "gain": 0.2, "for": 0.6}]}' >ducked.json
"$mixdown" loud.json -q -o clip.wav
"$mixdown" loud.json -q --format s16 --raw -o clip.s16

echo "loudness, a range and the volume leave the saved bits those of the render"
ends 0 "played 0:00.200" live loud.json --from 0.2 --to 0.4 --volume -6dB "${floats[@]}" -o played.raw
same_as_render loud.json --from 0.2 --to 0.4

echo "a recorded take replays, with streams that starve, end and are cut"
mkfifo feed
mkdir takes
{
    head -c 9600 clip.s16
    sleep 0.2
    head -c 9601 clip.s16
} >feed &
ends 0 "standard input:2: warning" live ducked.json --control - --record takes/1.json "${floats[@]}" -o played.raw <<'LINES'
{"stream": "feed", "bus": "dialog", "rate": 44100, "fade_out": 0.01}
{"play": "missing.wav"}

{"at": "+50ms", "stream": "clip.s16", "channels": 1, "for": 0.1, "pan": 0.3}
{"at": "+0.1s", "play": "clip.wav", "gain": 0.1, "every": "30ms", "count": 3, "to": 0.1}
LINES
same_as_render takes/1.json

echo "Ctrl-C finishes the files"
mkfifo events
env --default-signal=INT "$mixdown" open.json --live --device null --control events --record take.json \
    "${floats[@]}" -o played.raw 2>mixdown.log &
exec 3>events
printf '%s\n' '{"tone": "white", "gain": 2}' 'not json' >&3
await grep -q skipped mixdown.log
kill -INT $!
ends 0 "played" wait $!
exec 3>&-
same_as_render take.json

echo "what cannot be done is refused, and writes nothing"
echo '{"events": [{"stream": "-"}]}' >piped.json
ends 2 "--live" "$mixdown" open.json -o no.wav --volume 1
ends 2 "--stems" live open.json --stems no
ends 2 "--volume" live open.json --volume 30dB
ends 2 "--buffer" live open.json --buffer 0
ends 2 "loudness" live loud.json --control - -o no.wav </dev/null
ends 2 "standard input" live piped.json --control - </dev/null
ends 2 "standard input" live - --control - <open.json
ends 2 "--from" live piped.json --from 1 </dev/null
ends 2 "nowhere" live open.json --control nowhere -o no.wav
ends 2 "would overwrite" live open.json --record open.json
ends 2 "would overwrite" live open.json --control - -o clip.wav <<<'{"play": "clip.wav", "to": 0.01}'
ends 2 "--strict" live open.json --control - --strict -o no.wav <<<'not json'
[[ ! -e no.wav && ! -e no ]] || fail "a refused call left a file"
