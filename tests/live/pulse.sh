#!/bin/bash
# Plays through RtAudio on a private PulseAudio server, which has a null sink and a socket in the scratch folder.
# shellcheck source=tests/live/common.sh
source "$(dirname "$0")/common.sh"

if ! hash pulseaudio pactl parec; then
    [[ ${MIXDOWN_REQUIRE_PULSE:-} != 1 ]] || exit 1
    exit 77
fi
export HOME=$scratch XDG_RUNTIME_DIR=$scratch XDG_CONFIG_HOME=$scratch PULSE_SERVER=unix:$scratch/socket
export JACK_DEFAULT_SERVER=${scratch##*/} ALSA_CONFIG_PATH=/dev/null
export DBUS_SESSION_BUS_ADDRESS=unix:path=$scratch/no-bus DBUS_SYSTEM_BUS_ADDRESS=unix:path=$scratch/no-bus
# ThreadSanitizer cannot see the atomics with which libpulse hands its own memory from thread to thread.
echo race:libpulse >suppressions
export TSAN_OPTIONS="${TSAN_OPTIONS:-} suppressions=$scratch/suppressions"

pulseaudio -n --daemonize=no --exit-idle-time=-1 --use-pid-file=no --disable-shm --realtime=no --high-priority=no \
    -L "module-null-sink sink_name=room sink_properties=device.description=Room format=float32le rate=48000 norewinds=1" \
    -L "module-native-protocol-unix socket=$scratch/socket auth-anonymous=1" 2>server.log &
server=$!
server_answers() {
    kill -0 "$server" || fail "the server did not start"
    pactl info
}
await server_answers

play=("$mixdown" --live --device pulse:Room --buffer 4096)
is_playing() { [[ -n $(pactl list short sink-inputs) ]]; }
# Silence is left out: the capture has some before and after, and in between if the machine is slow.
sounding_frames() { od -An -v -w8 -tx8 "$1" | sed '/^ 0*$/d'; }
has_last_frame() { sounding_frames captured.raw | grep -F "$(tail -n 1 rendered.txt)"; }

echo "the capture holds the samples of the render"
cat >scene.json <<'SCENE'
{"duration": 1, "master": {"effects": [{"type": "reverb"}], "limiter": {}},
 "events": [{"tone": "pink", "pan": -0.4}, {"at": 0.3, "tone": "saw", "gain": 0.2, "for": 0.5}]}
SCENE
"$mixdown" scene.json -q --format f32 --raw -o rendered.raw
sounding_frames rendered.raw >rendered.txt
parec --device room.monitor --format float32le --rate 48000 --latency-msec 20 --raw >captured.raw 2>parec.log &
await test -s captured.raw
said=$("${play[@]}" scene.json --quiet 2>&1) || fail "it did not play: $said"
[[ -z $said ]] || fail "--quiet said: $said"
await has_last_frame
sounding_frames captured.raw | cmp - rendered.txt || fail "the capture differs from the render"

echo "devices are listed, and one that is not there is named"
"$mixdown" info >info.log
grep -qx "  pulse:Room" info.log || fail "info does not list the sink"
ends 3 "pulse:Attic" "$mixdown" scene.json --live --device pulse:Attic

echo "a server that hangs is given up"
kill -STOP "$server"
ends 3 "has not started in 2 s" "${play[@]}" scene.json
kill -CONT "$server"

echo "a device that goes away is an error, and the old output stays"
echo old >out.wav
"${play[@]}" scene.json --duration 3600 -o out.wav 2>mixdown.log &
player=$!
await is_playing
size=$(stat -c %s captured.raw)
sounds_again() { [[ -n $(sounding_frames <(tail -c +$((size / 8 * 8 + 1)) captured.raw)) ]]; }
await sounds_again
kill -KILL "$server"
ends 3 "has gone away" wait "$player"
[[ $(cat out.wav) == old ]] || fail "the old output has gone"
