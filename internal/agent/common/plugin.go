package common

import (
	"hookcap/internal/agent"
	"hookcap/internal/files"
	"hookcap/internal/settings"
)

// GiveData names the folder for a plugin's data to its hooks, once the agent has made that folder.
func GiveData(facts *agent.Facts, dir string, hooks []*settings.Hook) {
	if len(hooks) == 0 || !files.IsDir(dir) {
		return
	}
	for _, h := range hooks {
		for _, name := range facts.PluginDataVars {
			h.Fill(name, dir)
			h.Env = append(h.Env, name+"="+dir)
		}
	}
}
