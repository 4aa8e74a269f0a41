#!/bin/sh
# This stands in front of a program under its name, and notes its status and its stderr, hidden or not.
name=${0##*/} errors=$HOOKCAP_TRACE/stderr.$$
case $name in
standin.sh) name=$1 && shift ;; # the program has a path, which comes first
*) PATH=${PATH%%"${0%/*}":*}${PATH#*"${0%/*}":} ;;
esac
[ -d "$HOOKCAP_TRACE" ] || exec "$name" "$@"
(exec "$name" "$@" 2>"$errors")
status=$? text=
if [ -s "$errors" ]; then
	text=$(command -p tail -c 4000 "$errors")
	command -p cat "$errors" >&2
fi
printf '\036standin\037\037\037\037\037%s\037%s\037%s\n' "$name" "$status" "$text" >>"$HOOKCAP_TRACE/records"
exit "$status"
