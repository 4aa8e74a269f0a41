//go:build unix

package start

import (
	"fmt"
	"os/exec"
	"syscall"
)

// Program turns this process into the program, with more variables in its environment.
// It returns only if the program cannot be started.
func Program(program string, args, env []string) (status int, err error) {
	var cmd exec.Cmd
	cmd.Env = append(cmd.Environ(), env...)
	err = syscall.Exec(program, append([]string{program}, args...), cmd.Environ())
	return 0, fmt.Errorf("cannot start %s: %w", program, err)
}
