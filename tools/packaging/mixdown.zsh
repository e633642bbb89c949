#compdef mixdown
# Completion for zsh. It reads the commands and options from the program's help, so it cannot fall out of step.

local -a command help commands specs
local next line name action

for next in "${(@)words[2,CURRENT-1]}" ''; do
    help=("${(@f)$(_call_program help ${words[1]} $command --help 2>/dev/null)}")
    commands=()
    for line in ${help[${help[(i)Commands:]},-1]}; do
        [[ $line == (#b)'  '([a-z]##)' '##(*) ]] && commands+=("$match[1]:$match[2]")
    done
    [[ -n $commands && -n $next ]] || break
    # A scene or an option in place of the command stands for "render".
    (( ${commands[(I)${(b)next}:*]} )) || next=render
    command+=($next)
done

# Lines such as "  -o, --output FILE   What it does".
for line in $help; do
    [[ $line == (#b)'  '((-?', '|)--[a-z-]##)(' '[^ ]##|)' '#(*) ]] || continue
    local names=$match[1] value=${match[3]# } meaning=${match[4]//(#m)[\[\]:]/\\$MATCH}
    case $value in
    '') action= ;;
    FILE | TABLE) action=':file:_files' ;;
    DIR) action=':folder:_files -/' ;;
    *'|'*) action=":value:(${value//|/ })" ;;
    *) action=":$value: " ;;
    esac
    for name in ${(s:,:)${names// }}; do specs+=("*${name}[$meaning]$action"); done
done

[[ -n $commands ]] && _describe command commands
[[ -n $commands && -n $command ]] || _arguments $specs '*:file:_files'
