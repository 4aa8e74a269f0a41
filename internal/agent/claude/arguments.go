package claude

import (
	"cmp"
	"strings"

	"hookcap/internal/agent/common"
	"hookcap/internal/files"
	"hookcap/internal/home"
	"hookcap/internal/settings"
)

// newLoader takes in the arguments that change what Claude Code reads.
func newLoader(project home.Project, args common.Args) *loader {
	l := &loader{Config: &settings.Config{Project: project}}
	if given, ok := args.Last("--settings"); ok && strings.HasPrefix(strings.TrimSpace(given.Value), "{") {
		l.flags = settings.Parse(Agent.Interpret, inlineSettings, settings.Flag, []byte(given.Value))
	} else if ok {
		l.flags = cmp.Or(settings.Read(Agent.Interpret, common.Under(project.Dir, given.Value), settings.Flag), &settings.File{Path: given.Value, Scope: settings.Flag, Dropped: true})
	}
	sources, chosen := args.Last("--setting-sources")
	for _, scope := range []settings.Scope{settings.User, settings.Project, settings.Local} {
		if chosen && !strings.Contains(sources.Value, string(scope)) || args.Has("--restricted") {
			l.without = append(l.without, scope)
		}
	}
	for _, given := range args.Options("--plugin-dir") {
		l.pluginDirs = append(l.pluginDirs, common.Under(project.Dir, given.Value))
	}
	for _, given := range args.Options("--plugin-url", "--agents") {
		if given.Name == "--plugin-url" || !strings.HasPrefix(given.Value, "{") || strings.Contains(given.Value, `"hooks"`) {
			l.Unread = append(l.Unread, "what "+given.Name+" names")
		}
	}
	for _, dir := range addedFolders(args, "") {
		l.addedDirs = append(l.addedDirs, common.Under(project.Dir, dir))
	}
	return l
}

// addedFolders returns the values of --add-dir, which takes several, each after a prefix.
func addedFolders(args common.Args, prefix string) (folders []string) {
	for _, given := range args.Options("--add-dir") {
		folders = append(folders, prefix+given.Value)
		for i := given.End; i < len(args) && given.End > given.Start+1 && files.Exists(args[i]); i++ {
			folders = append(folders, prefix+args[i])
		}
	}
	return folders
}
