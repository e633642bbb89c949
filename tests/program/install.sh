#!/bin/sh
# usage: install.sh BUILD_FOLDER [CMAKE_OPTION...]
# Installs the build under a scratch prefix, and uses it there as another project would.
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
build=$1
shift
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
prefix=$scratch/prefix

cmake --install "$build" --prefix "$prefix"
(cd "$root" && "$prefix/bin/mixdown" golden check scenes/trailer.json)
"$prefix/bin/mixdown" schema | cmp - "$prefix/share/mixdown/scene.schema.json"

find "$prefix" -name libmixdown.so.3 | grep .
cmake -S "$root/tools/example" -B "$scratch/example" -DCMAKE_PREFIX_PATH="$prefix" "$@"
cmake --build "$scratch/example"
"$scratch/example/example" null
