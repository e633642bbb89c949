# shellcheck shell=bash
# What the tests of "mixdown --live" share. The first argument is the program. They work in a scratch folder.
set -euo pipefail

# shellcheck disable=SC2034 # For the scripts that read this file.
mixdown=$1
scratch=$(mktemp -d)
cd "$scratch"

clean_up() {
    for job in $(jobs -p); do kill -KILL "$job" 2>/dev/null || true; done
    wait 2>/dev/null
    rm -rf "$scratch"
}
trap clean_up EXIT

fail() {
    echo "FAILED: $*" >&2
    tail -n 20 ./*.log >&2
    exit 1
}

# await COMMAND...: there is no limit but CTest's, so a slow machine does not fail.
await() {
    until "$@" >/dev/null 2>&1; do sleep 0.05; done
}

# ends STATUS TEXT COMMAND...: it exits with STATUS, and mixdown.log then holds TEXT.
ends() {
    local expected=$1 text=$2 status=0
    shift 2
    "$@" 2>>mixdown.log || status=$?
    [[ $status == "$expected" ]] || fail "$* gave $status, not $expected"
    grep -qF -- "$text" mixdown.log || fail "$* did not say: $text"
    : >mixdown.log
}
