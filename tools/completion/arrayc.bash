# Completion for bash. The options and their choices come from `--help`, so they are those of the compiler at hand.

_arrayc() {
    local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]} command=() help choices
    # Bash takes `--emit=i` for three words.
    if [[ $word == = ]]; then
        word=
    elif [[ $option == = ]]; then
        option=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    if ((COMP_CWORD > 1)) && [[ ${COMP_WORDS[1]} == run || ${COMP_WORDS[1]} == bench ]]; then
        command=("${COMP_WORDS[1]}")
    fi
    # A long option has its description on the next line.
    help=$("${1/#\~/$HOME}" "${command[@]}" --help 2>/dev/null | sed -z 's/\n     */ /g')

    case $option in
        --emit | --device | --fp | --target | --print-after | -O)
            choices=$(sed -n "s/^  $option .*: //p" <<<"$help" | tr -d ,)
            ;;
        --cpu)
            choices="portable native x86-64 x86-64-v2 x86-64-v3 x86-64-v4"
            ;;
        *)
            if [[ $word == -* ]]; then
                choices="-O0 -O1 -O2 $(grep -o '^  -[^ ]*' <<<"$help" | tr , ' ')"
                ((${#command[@]} > 0)) || choices+=" -MF"
            elif ((COMP_CWORD == 1)) && [[ -n $word ]] && ! compgen -f -- "$word" >/dev/null; then
                choices="run bench"
            fi
            ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

# Where there is no choice, bash offers files.
complete -o default -F _arrayc arrayc
