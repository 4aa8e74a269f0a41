package claude

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hookcap/internal/files"
	"hookcap/internal/settings"
)

// hiddenBySandbox says which setting may keep the Bash tool from reading a file, or returns "".
// The prefix of that tool runs inside the sandbox, so a shim that is hidden there costs the agent
// its shell. A rule that opens the path again is not counted: when one holds depends on whose
// settings give it, and to be wrong this way only costs the prefix route.
func hiddenBySandbox(c *settings.Config, path string) string {
	if enabled, _ := c.Setting("sandbox", "enabled"); enabled == nil || enabled.IsFalse() {
		return ""
	}
	for _, f := range c.Files {
		for _, rule := range readDenials(f.Root) {
			if !f.Dropped && (covers(c, f, rule.Text, path) || covers(c, f, rule.Text, files.FollowLinks(path))) {
				return fmt.Sprintf("the Bash sandbox may not read it (%s:%d denies %s)", f.Path, f.LineOf(rule), rule)
			}
		}
	}
	return ""
}

// readDenials returns the paths and the permission rules that close files to the sandbox.
func readDenials(root *settings.Node) []*settings.Node {
	rules := slices.Clone(root.Get("sandbox", "filesystem", "denyRead").Items())
	for _, credential := range root.Get("sandbox", "credentials", "files").Items() {
		rules = append(rules, cmp.Or(credential.Get("path"), credential))
	}
	for _, rule := range root.Get("permissions", "deny").Items() {
		if strings.HasPrefix(rule.Text, "Read(") {
			rules = append(rules, rule)
		}
	}
	return rules
}

// covers reports whether a rule names a path or a folder above it, from any folder that it may start at.
func covers(c *settings.Config, f *settings.File, rule, path string) bool {
	if inner, isPermission := strings.CutPrefix(rule, "Read("); isPermission {
		rule = strings.TrimSuffix(inner, ")")
	}
	starts := []string{c.Project.Dir, filepath.Dir(f.Path)}
	if rest, atHome := strings.CutPrefix(rule, "~"); atHome {
		user, _ := os.UserHomeDir()
		rule, starts = rest, []string{user}
	} else if strings.HasPrefix(rule, "/") {
		starts = append(starts, "/")
	} else if !strings.Contains(strings.TrimSuffix(rule, "/"), "/") && rule != "." {
		rule = "**/" + rule
	}
	split := func(path string) []string {
		return strings.FieldsFunc(filepath.ToSlash(path), func(r rune) bool { return r == '/' })
	}
	return slices.ContainsFunc(starts, func(start string) bool {
		// Join settles any "..", and leaves wildcards alone.
		whole := filepath.Join(start, rule)
		return globFits(split(whole), split(path)) || globFits(split(files.FollowLinks(whole)), split(path))
	})
}
