#!/bin/sh
# usage: fetch-vorbis.sh EMPTY_FOLDER
# Leaves the tarball of apt's libvorbis source package in the folder.
set -eu
# shellcheck source=tools/shell/private-apt.sh
. "$(dirname "$0")/../shell/private-apt.sh"
cd "$1"
start_private_apt deb-src
private_apt source --download-only libvorbis
