package claude

import (
	"cmp"
	"path/filepath"
	"strings"

	"hookcap/internal/files"
	"hookcap/internal/lazy"
	"hookcap/internal/settings"
)

const (
	notInFolderName   lazy.Pattern = `[^\w-]`
	notInVariableName lazy.Pattern = `\W`
)

// supply gives a plugin's hooks the folder for its data, once Claude Code has made that, and the options that
// the user has set. Claude Code takes no option from a project's settings, and none from the manifest's defaults.
func (p plugin) supply(l *loader, manifest *settings.Node, hooks []*settings.Hook) {
	id := p.id
	if !strings.Contains(id, "@") {
		id += "@inline" // it was named by --plugin-dir
	}
	var env, fills, secrets []string
	if data := filepath.Join(pluginsDir(), "data", notInFolderName.Regexp().ReplaceAllString(id, "-")); len(hooks) > 0 && files.IsDir(data) {
		env, fills = []string{pluginDataVar + "=" + data}, []string{"${" + pluginDataVar + "}", data}
	}
	variable := func(key string) string {
		return facts.OptionPrefix + strings.ToUpper(notInVariableName.Regexp().ReplaceAllString(key, "_"))
	}
	for _, f := range l.Files {
		if f.Dropped || f.Scope != settings.User && f.Scope != settings.Flag && f.Scope != settings.Managed {
			continue
		}
		for _, option := range f.Root.Get("pluginConfigs", id, "options").Members() {
			value := cmp.Or(strings.Join(option.Strings(), ","), option.Text)
			// Of two values the later file's counts, and of two placeholders the first.
			env, fills = append(env, variable(option.Key)+"="+value), append([]string{"${user_config." + option.Key + "}", value}, fills...)
		}
	}
	for _, option := range manifest.Get("userConfig").Members() {
		if option.Get("sensitive").IsTrue() {
			secrets = append(secrets, variable(option.Key))
		}
	}
	for _, h := range hooks {
		h.Env, h.Fills, h.Secrets = env, fills, secrets
	}
}
