#!/bin/sh
# usage: fetch-arm64.sh FOLDER
# Unpacks Debian's arm64 builds of our libraries, and all that they depend on, into FOLDER, which must not exist.
set -eu
shell=$(cd "$(dirname "$0")/../shell" && pwd)
# shellcheck source=tools/shell/packages.sh
. "$shell/packages.sh"
# shellcheck source=tools/shell/private-apt.sh
. "$shell/private-apt.sh"

work=$1.partial
rm -rf "$work"
mkdir -p "$work/root"
(
    cd "$work"
    : >nothing-installed
    start_private_apt deb 'APT::Architecture "arm64";' '#clear APT::Architectures;' 'APT::Architectures { "arm64"; };' \
        "Dir::State::status \"$PWD/nothing-installed\";"
    # shellcheck disable=SC2086 # Lists of words.
    private_apt install --download-only --yes --no-install-recommends libstdc++6 $libraries $test_libraries
    for package in archives/*.deb; do dpkg-deb --extract "$package" root; done
    # Where /lib is a link to /usr/lib, no package holds that link.
    [ -e root/lib ] || ln -s usr/lib root/lib
)
mv "$work/root" "$1"
rm -rf "$work"
