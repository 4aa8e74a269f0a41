package common

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"

	"hookcap/internal/agent"
	"hookcap/internal/files"
	"hookcap/internal/settings"
)

// ObserveByPlugin gives a launch a plugin whose hooks do nothing, if it is to observe. It leaves the user's own flags as they are.
func ObserveByPlugin(l *agent.Launch, a agent.Agent, c *settings.Config) error {
	events := l.Unseen(a, c)
	if events == nil {
		return nil
	}
	hooks := []byte(agent.ObserverFile(events))
	sum := sha256.Sum256(hooks)
	dir := filepath.Join(c.Project.State, "shim", fmt.Sprintf("observe-%x", sum[:6]))
	l.Args = append([]string{"--plugin-dir=" + dir}, l.Args...)
	if err := files.WriteOwn(filepath.Join(dir, SharedFolder+"-plugin", "plugin.json"), []byte(`{"name": "hookcap-observer"}`), 0o600); err != nil {
		return err
	}
	return files.WriteOwn(filepath.Join(dir, "hooks", "hooks.json"), hooks, 0o600)
}
