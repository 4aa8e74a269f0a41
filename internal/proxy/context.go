package proxy

import (
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"

	"hookcap/capture"
	"hookcap/internal/agent/agents"
	"hookcap/internal/environ"
	"hookcap/internal/proc"
	"hookcap/internal/version"
)

func newCall(job Job) *capture.Call {
	return &capture.Call{ID: fmt.Sprintf("%016x", rand.Uint64()), Host: job.Agent.Facts().Name, Command: job.Command}
}

func observe(job Job, project string) capture.Context {
	x := capture.Context{
		Project: project, OS: runtime.GOOS, PID: os.Getpid(),
		HostVersion: job.Version, HookcapVersion: version.String(),
	}
	x.Dir, _ = os.Getwd() // the folder may have been deleted
	x.CodePage, x.ConsoleCodePage = proc.CodePages()
	x.Env, x.EnvNames = environ.Split(job.Env, agents.Variables())
	return x
}
