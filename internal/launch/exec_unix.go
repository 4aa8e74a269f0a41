//go:build unix

package launch

import (
	"fmt"
	"os/exec"
	"syscall"
)

// Run turns this process into the agent, whose terminal, signals and exit status
// are therefore its own. It returns only if the agent cannot be started.
func (p *Plan) Run() (status int, err error) {
	var cmd exec.Cmd
	cmd.Env = append(cmd.Environ(), p.env...)
	err = syscall.Exec(p.program, append([]string{p.program}, p.args...), cmd.Environ())
	return 0, fmt.Errorf("cannot start %s: %w", p.program, err)
}
