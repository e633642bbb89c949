#!/bin/sh
# usage: encoded_bytes.sh COMMAND...
# Run from the folder that has scenes/ and golden/. It checks the bytes of each file that golden/encoded.txt lists.
set -eu
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
while read -r digest scene name options; do
    # shellcheck disable=SC2086 # A list of words.
    "$@" "$scene" -q -o "$folder/$name" $options </dev/null
    echo "$digest  $folder/$name" | sha256sum --check || { sha256sum "$folder/$name" && exit 1; }
done <golden/encoded.txt
