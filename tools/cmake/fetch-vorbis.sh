#!/bin/sh
# usage: fetch-vorbis.sh EMPTY_FOLDER
# Leaves the tarball of apt's libvorbis source package in the folder. apt runs on a private copy of the system's
# sources, with its lists and its cache in that folder too, so this needs no root and changes no setting.
set -eu
cd "$1"
mkdir -p parts lists/partial

eval "$(apt-config shell main Dir::Etc::SourceList/f parts Dir::Etc::SourceParts/d)"
for file in "${main:-}" "${parts:-}"*.list; do
    if [ -r "$file" ]; then sed -n 's/^[[:space:]]*deb\([[:space:]]\)/deb-src\1/p' "$file"; echo; fi
done > parts/one-line.list
for file in "${parts:-}"*.sources; do
    if [ -r "$file" ]; then sed 's/^[Tt]ypes:.*/Types: deb-src/' "$file"; printf '\n\n'; fi
done > parts/deb822.sources

# The system's hooks would clean its own cache or rebuild its own databases.
printf '#clear APT::Update::%s;\n' Pre-Invoke Post-Invoke Post-Invoke-Success > no-hooks.conf

private_apt() {
    apt-get -q -c "$PWD/no-hooks.conf" -o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$PWD/parts" \
        -o Dir::State::Lists="$PWD/lists" -o Dir::Cache="$PWD" -o Acquire::Retries=2 "$@"
}

# A third party's repository may have no sources; only the download has to succeed.
private_apt update || true
private_apt source --download-only libvorbis
