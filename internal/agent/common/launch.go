package common

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"hookcap/internal/agent"
	"hookcap/internal/files"
	"hookcap/internal/settings"
)

// ObserveByPlugin gives a launch a plugin whose hooks do nothing, if it is to observe. It leaves the user's own flags as
// they are. With apart, each event has a file of its own, for an agent that drops a file over an event that it lacks.
func ObserveByPlugin(l *agent.Launch, a agent.Agent, c *settings.Config, apart bool) error {
	events := l.Unseen(a, c)
	if events == nil {
		return nil
	}
	const name = `"name": "hookcap-observer"`
	manifest := filepath.Join(SharedFolder+"-plugin", "plugin.json")
	contents := map[string]string{manifest: "{" + name + "}", "hooks.json": agent.ObserverFile(events)}
	if apart {
		contents = map[string]string{manifest: "{" + name + `, "hooks": ["./` + strings.Join(events, `.json", "./`) + `.json"]}`}
		for _, event := range events {
			contents[event+".json"] = agent.ObserverFile([]string{event})
		}
	}
	sum := sha256.Sum256([]byte(a.Facts().Name + strings.Join(events, " ")))
	dir := filepath.Join(c.Project.State, "shim", fmt.Sprintf("observe-%x", sum[:6]))
	for path, content := range contents {
		if err := files.WriteOwn(filepath.Join(dir, path), []byte(content), 0o600); err != nil {
			return err
		}
	}
	l.Args = append([]string{"--plugin-dir=" + dir}, l.Args...)
	return nil
}

// ObstacleToBash says why hookcap cannot stand in front of the bash that runs an agent's hooks, or returns "".
// A script there tells a hook from the shell tool by the agent's Mark.
func ObstacleToBash(facts *agent.Facts) string {
	if runtime.GOOS == "windows" {
		return "on Windows " + facts.Title + " runs hooks under PowerShell, which hookcap cannot stand in front of" + ByHand(facts)
	} else if _, inHook := os.LookupEnv(facts.Mark); inHook {
		return "hookcap was started by a hook, and could not tell hooks from the shell tool"
	}
	return ""
}

// ByHand ends an obstacle with the way to record such a hook even so.
func ByHand(facts *agent.Facts) string {
	return "; put `hookcap wrap --host " + facts.Name + " --` before the command"
}
