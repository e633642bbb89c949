#!/bin/bash
# usage: manual.sh PROGRAM MAN_PAGE
# The man page and bash's completion must offer just the commands and options that the program's help lists.
set -euo pipefail
program=$1
page=$(sed 's/\\-/-/g' "$2")
# shellcheck source=tools/packaging/mixdown.bash
. "$(dirname "$0")/../../tools/packaging/mixdown.bash"
cd "$(mktemp -d)"
trap 'rm -r "$PWD"' EXIT

# offers WORD...: what the completion offers for the last word.
offers() {
    COMP_WORDS=(mixdown "$@") COMP_CWORD=$# COMPREPLY=()
    _mixdown "$program" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    printf '%s\n' "${COMPREPLY[@]}" | sort -u
}

same() { diff <(echo "$2") <(echo "$3") || { echo "$1 differ"; exit 1; }; }
options_in() { grep -oE -- '--[a-z][a-z-]*' | sort -u; }

documented=$(sed -n '/^.SH COMMANDS/,/^.SH/{/^.TP/{n;p}}' <<<"$page" | sed -E 's/^\.BI? "?([a-z]+( [a-z]+)?).*/\1/' | sort)
commands=$(offers '' | grep -vx golden; offers golden '' | sed 's/^/golden /')
same "The man page's and the program's commands" "$documented" "$(sort <<<"$commands")"

all=
while read -ra command; do
    listed=$("$program" "${command[@]}" --help | sed -nE 's/^  (-[a-z], )?(--[a-z-]+).*/\2/p' | options_in)
    same "The help's and the completion's options of ${command[*]}" "$listed" "$(offers "${command[@]}" -)"
    all+=$listed$'\n'
done <<<"$commands"
same "The man page's and the program's options" \
    "$(sed -n '/^.SH OPTIONS/,/^.SH/{/^.TP/{n;p}}' <<<"$page" | options_in)" "$(options_in <<<"$all $(offers -)")"

mkdir sounds
touch scene.json
same "The formats" $'s16\ns24' "$(offers scene.json --format s)"
same "The folders" sounds "$(offers render scene.json --stems s)"
same "The files" $'scene.json\nsounds' "$(offers render scene.json -o s)"
same "The numbers" '' "$(offers hash --seed '')"
