# shellcheck shell=sh
# apt with its sources, lists and cache in the current folder: it needs no root and changes nothing in the system.

# start_private_apt deb|deb-src [SETTING...]: takes the system's repositories as that type and fetches their lists.
start_private_apt() {
    type=$1
    shift
    mkdir -p parts lists/partial archives/partial
    eval "$(apt-config shell main Dir::Etc::SourceList/f parts Dir::Etc::SourceParts/d)"
    for file in "${main:-}" "${parts:-}"*.list; do
        if [ -r "$file" ]; then sed -n "s/^[[:space:]]*deb\([[:space:]]\)/$type\1/p" "$file"; echo; fi
    done >parts/one-line.list
    for file in "${parts:-}"*.sources; do
        if [ -r "$file" ]; then sed "s/^[Tt]ypes:.*/Types: $type/" "$file"; printf '\n\n'; fi
    done >parts/deb822.sources

    # The system's hooks would clean its own cache or rebuild its own databases.
    printf '#clear APT::Update::%s;\n' Pre-Invoke Post-Invoke Post-Invoke-Success >private.conf
    printf '%s\n' "$@" >>private.conf
    # A third party's repository may have nothing of this type; only the download has to succeed.
    private_apt update || true
}

private_apt() {
    apt-get -q -c "$PWD/private.conf" -o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$PWD/parts" \
        -o Dir::State::Lists="$PWD/lists" -o Dir::Cache="$PWD" -o Acquire::Retries=2 "$@"
}
