#!/bin/sh
# adopt_object.sh OBJECT COMPILER ARGUMENT...
#
# Runs the compiler. If its source is the placeholder for OBJECT, that then replaces its output.

set -e
object=$1
shift
"$@"

previous= output= source=
for argument; do
    case $previous in
        -o) output=$argument ;;
        -c) source=$argument ;;
    esac
    previous=$argument
done
if [ "$source" -ef "$object.c" ] || [ "$source" -ef "$object.cpp" ]; then
    cp -- "$object" "$output"
fi
