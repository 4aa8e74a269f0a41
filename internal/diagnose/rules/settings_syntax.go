package rules

import (
	"fmt"

	"hookcap/internal/settings"
)

// settingsSyntax finds a settings file that cannot be read or parsed.
func settingsSyntax(c *config) *report {
	return c.fromProblems(func(file *settings.File, p settings.Problem) string {
		switch p.Kind {
		case settings.Unreadable:
			return "make it a readable file, or remove it"
		case settings.Comment:
			return "delete the comment; JSON has none"
		case settings.TrailingComma:
			return "delete the comma before the closing bracket"
		case settings.UTF16:
			return "save the file as UTF-8 without a BOM; the > of Windows PowerShell writes UTF-16"
		}
		return fmt.Sprintf("correct the %s at line %d, column %d", file.Format, p.Line, p.Column)
	}, settings.Unreadable, settings.Syntax, settings.Comment, settings.TrailingComma, settings.UTF16)
}
