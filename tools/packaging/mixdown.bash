# shellcheck shell=bash
# Completion for bash. It reads the commands and options from the program's help, so it cannot fall out of step.

_mixdown() {
    local program=${1/#\~/$HOME} word=$2 previous=$3 command=() help commands options value next
    for next in "${COMP_WORDS[@]:1:COMP_CWORD-1}" ''; do
        help=$("$program" "${command[@]}" --help 2>/dev/null)
        commands=$(sed -nE '/^Commands:/,/^$/s/^  ([a-z]+).*/\1/p' <<<"$help")
        [[ $commands && $next ]] || break
        # A scene or an option in place of the command stands for "render".
        grep -qxF -- "$next" <<<"$commands" || next=render
        command+=("$next")
    done

    # Lines such as "-o, --output FILE".
    options=$(sed -nE 's/^  ((-., )?--[a-z-]+( [^ ]+)?).*/\1/p' <<<"$help")
    value=
    [[ $previous =~ ^-[a-z-]+$ ]] && value=$(sed -nE "s/^(-., )?$previous(, --[a-z-]+)? //p" <<<"$options")

    local choices=()
    if [[ $value == *'|'* ]]; then
        choices=(-W "${value//|/ }")
    elif [[ $value == DIR ]]; then
        choices=(-d)
    elif [[ $value && $value != FILE && $value != TABLE ]]; then
        return
    elif [[ $word == -* ]]; then
        choices=(-W "$(grep -oE -- '--[a-z-]+' <<<"$options")")
    elif [[ $commands && ${#command[@]} -gt 0 ]]; then
        choices=(-W "$commands")
    else
        choices=(-f -W "$commands")
    fi
    mapfile -t COMPREPLY < <(compgen "${choices[@]}" -- "$word")
}

complete -o filenames -F _mixdown mixdown
