#compdef arrayc
# Completion for zsh. The options and their choices come from `--help`, so they are those of the compiler at hand.

local -a command options
local help line option
[[ $CURRENT -gt 2 && $words[2] == (run|bench) ]] && command=($words[2])
# A long option has its description on the next line.
help=$(${~words[1]} $command --help 2>/dev/null | sed -z 's/\n     */ /g')

for line in ${(M)${(f)help}:#  -*}; do
    for option in ${(s:,:)${${=line}[1]}}; do
        case $option in
            --emit | --device | --fp | --target | --print-after) options+=("$option=:choice:(${${line##*: }//,})") ;;
            -O) options+=("-O+:level:(0 1 2)") ;;
            --cpu) options+=("--cpu=:CPU:(portable native x86-64 x86-64-v2 x86-64-v3 x86-64-v4)") ;;
            --header | --depfile | --output) options+=("$option=:file:_files") ;;
            *) options+=("*$option") ;;
        esac
    done
done
(($#command)) || options+=("-MF:file:_files")
((CURRENT == 2)) && compadd run bench
_arguments $options '*:file:_files'
