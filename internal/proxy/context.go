package proxy

import (
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"

	"hookcap/capture"
	"hookcap/internal/environ"
	"hookcap/internal/proc"
	"hookcap/internal/shell"
	"hookcap/internal/version"
)

func newCall(job Job) *capture.Call {
	return &capture.Call{ID: fmt.Sprintf("%016x", rand.Uint64()), Host: job.Host.Name, Command: job.Command}
}

func observe(job Job) capture.Context {
	x := capture.Context{
		Project: job.Project, OS: runtime.GOOS, PID: os.Getpid(),
		HostVersion: shell.RunningVersion(job.Host), HookcapVersion: version.String(), Env: map[string]string{},
	}
	x.Dir, _ = os.Getwd() // the folder may have been deleted
	x.CodePage, x.ConsoleCodePage = proc.CodePages()
	for _, entry := range job.Env {
		name, value, _ := strings.Cut(entry, "=")
		if runtime.GOOS == "windows" {
			name = strings.ToUpper(name)
		}
		if environ.Recorded(name) {
			x.Env[name] = value
		} else if name != "" {
			x.EnvNames = append(x.EnvNames, name)
		}
	}
	slices.Sort(x.EnvNames)
	return x
}
