#!/bin/sh
# usage: fetch-sources.sh EMPTY_FOLDER PACKAGE...
# Leaves the files of apt's source packages in the folder.
set -eu
# shellcheck source=tools/shell/private-apt.sh
. "$(dirname "$0")/../shell/private-apt.sh"
cd "$1"
shift
start_private_apt deb-src
private_apt source --download-only "$@"
