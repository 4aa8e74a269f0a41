// Floor only starts its arguments on its own streams: the least that a Go proxy can cost.
package main

import (
	"os"
	"os/exec"
)

func main() {
	hook := exec.Command(os.Args[1], os.Args[2:]...)
	hook.Stdin, hook.Stdout, hook.Stderr = os.Stdin, os.Stdout, os.Stderr
	_ = hook.Run()
	os.Exit(hook.ProcessState.ExitCode())
}
