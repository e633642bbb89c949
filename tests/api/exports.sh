#!/bin/bash
# exports.sh NM LIBRARY: the library exports its API, and nothing else.
set -euo pipefail

symbols=$("$1" --dynamic --defined-only --demangle --format=just-symbols "$2")
grep -q '^mixdown::v1::Mixer::pull(' <<<"$symbols"
! grep -vE '^((typeinfo|typeinfo name|vtable) for )?mixdown::v1::' <<<"$symbols" &&
    ! grep -E '::State\b' <<<"$symbols"
