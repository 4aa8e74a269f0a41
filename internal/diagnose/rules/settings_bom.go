package rules

import (
	"runtime"

	"hookcap/internal/settings"
	"hookcap/internal/shell"
)

// settingsBOM finds a byte order mark in a file whose host rejects one.
func settingsBOM(c *config) *report {
	found := c.fromProblems(func(file *settings.File, _ settings.Problem) string { return removeBOM(file.Path) }, settings.BOM)
	for _, f := range found.all() {
		f.withEdit(dropBOM(f.File)).remark(`Windows PowerShell's -Encoding UTF8 and an editor's "UTF-8 with BOM" put it there`)
	}
	return found
}

// removeBOM returns a command that strips the mark from a file on this machine.
func removeBOM(path string) string {
	if runtime.GOOS == "windows" {
		path = shell.QuotePowerShell(path)
		return "[IO.File]::WriteAllText(" + path + ", [IO.File]::ReadAllText(" + path + "))"
	}
	return `perl -i -pe 's/^(\xEF\xBB\xBF)+// if $. == 1' ` + shell.Quote(path)
}
