package claude

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"hookcap/internal/agent/common"
	"hookcap/internal/lazy"
	"hookcap/internal/settings"
)

const (
	notInFolderName   lazy.Pattern = `[^\w-]`
	notInVariableName lazy.Pattern = `\W`
)

// supply gives a plugin's hooks the folder for its data, and the options that the user has set.
// Claude Code takes no option from a project's settings, and none from the manifest's defaults.
func (p plugin) supply(l *loader, manifest *settings.Node, hooks []*settings.Hook) {
	if len(hooks) == 0 {
		return
	}
	id := p.id
	if !strings.Contains(id, "@") {
		id += "@inline" // it was named by --plugin-dir
	}
	common.GiveData(&facts, filepath.Join(pluginsDir(), "data", notInFolderName.Regexp().ReplaceAllString(id, "-")), hooks)

	options := map[string]string{}
	for _, f := range l.Files {
		if !f.Dropped && (f.Scope == settings.User || f.Scope == settings.Flag || f.Scope == settings.Managed) {
			for _, option := range f.Root.Get("pluginConfigs", id, "options").Members() {
				options[option.Key] = cmp.Or(strings.Join(option.Strings(), ","), option.Text)
			}
		}
	}
	variable := func(key string) string {
		return facts.OptionPrefix + strings.ToUpper(notInVariableName.Regexp().ReplaceAllString(key, "_"))
	}
	var secrets []string
	for _, option := range manifest.Get("userConfig").Members() {
		if option.Get("sensitive").IsTrue() { // as an argument, it would be printed
			secrets = append(secrets, variable(option.Key))
			delete(options, option.Key)
		}
	}
	for _, h := range hooks {
		h.Secrets = secrets
		for _, key := range slices.Sorted(maps.Keys(options)) {
			h.Fill("user_config."+key, options[key])
			h.Env = append(h.Env, variable(key)+"="+options[key])
		}
	}
}
