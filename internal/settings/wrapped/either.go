package wrapped

import "strings"

// The parts of an entry that is sound in both families of shell. To PowerShell the first line
// prints a string to nowhere and opens a comment, which holds the POSIX code. To a POSIX shell
// it prints a quote to nowhere, and the PowerShell code is a here-document after an exit.
const (
	eitherStart  = `echo \' >/dev/null; : ' >$null <#'` + "\n"
	eitherMiddle = "\nexit; : <<'#end'\n#>\n"
	eitherEnd    = "\n#end"
)

// eitherShell takes POSIX code in which any "#>", which would end the comment, is in single quotes.
func eitherShell(posix, powerShell string) string {
	return eitherStart + strings.ReplaceAll(posix, "#>", "#''>") + eitherMiddle + powerShell + eitherEnd
}
