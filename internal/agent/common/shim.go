package common

import (
	"fmt"
	"path/filepath"
	"runtime"

	"hookcap/internal/agent"
	"hookcap/internal/shell"
)

// Record returns the lines of a shell script that hand the command line in $1 to `hookcap wrap`, with
// some flags. If hookcap cannot be started they do nothing, so that the hook still runs.
func Record(s agent.Shim, flags string) string {
	binary := shell.Quote(filepath.ToSlash(s.Binary))
	wrap := binary + " wrap " + flags + " --log " + shell.Quote(s.Log)
	if s.Launch != "" {
		wrap += " --launch " + shell.Quote(s.Launch)
	}
	ready := fmt.Sprintf("[ -f %[1]s ] && [ -s %[1]s ] && [ -x %[1]s ]", binary)
	if s.Marker != "" {
		ready = "[ -e " + shell.Quote(filepath.ToSlash(s.Marker)) + " ] && " + ready
	}
	record := shell.ExecNative(wrap + ` -c "$@"`)
	if runtime.GOOS != "windows" {
		ready, record = ready+" &&\n\t"+shell.RoomForGo, "exec "+wrap+` -c "$@"`
	}
	return `if ` + ready + `; then
	# These are meant for the hook. They could make hookcap print, or exit 2 before it starts.
	set -- "$1" ${GOMEMLIMIT+"--setenv=GOMEMLIMIT=$GOMEMLIMIT"} ${GODEBUG+"--setenv=GODEBUG=$GODEBUG"}
	unset GOMEMLIMIT GODEBUG
	` + record + `
fi
`
}
