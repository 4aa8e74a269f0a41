# Bash reads this file before any script, as BASH_ENV names it. It sends set -x to the trace.
[ -z "${HOOKCAP_TRACE_BASH_ENV-}" ] || . "$HOOKCAP_TRACE_BASH_ENV"

hookcap_record() {
	builtin printf '\036%s\037%s\037%s\037%s\037\037\037%s\037%s\n' "$1" "$$" "$2" "$3" "$4" "$5" >>"$HOOKCAP_TRACE/records"
}

if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] < 401)); then
	hookcap_record gap "" "" "" "shell scripts, as bash $BASH_VERSION cannot trace apart from stderr"
elif [ -d "$HOOKCAP_TRACE" ]; then
	command_not_found_handle() {
		{ set +x; } 2>/dev/null
		hookcap_record error "${BASH_SOURCE[1]-}" "${BASH_LINENO[0]}" 127 "$1: command not found"
		builtin printf '%s: line %s: %s: command not found\n' "${BASH_SOURCE[1]-$0}" "${BASH_LINENO[0]}" "$1" >&2
		return 127
	}
	# What the whole script says is thrown away, so nobody is misled if it is kept.
	[ /dev/fd/2 -ef /dev/null ] && exec 2>>"$HOOKCAP_TRACE/stderr"
	. "$HOOKCAP_TRACE/functions.sh"
	exec 77>>"$HOOKCAP_TRACE/records"
	BASH_XTRACEFD=77
	PS4=$'\036sh\037$BASHPID\037${BASH_SOURCE[0]-}\037$LINENO\037${EPOCHREALTIME-}\037$$ $- ${PIPESTATUS[*]-}\037$?\037'
	trap ': hookcap' EXIT
	set -x
fi
