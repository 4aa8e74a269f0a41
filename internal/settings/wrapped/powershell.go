package wrapped

import (
	"strings"
	"unicode/utf8"

	"hookcap/internal/shell"
)

// The parts of a PowerShell entry. They use nothing newer than Windows PowerShell
// 5.1, and no double quote, which it would lose on a command line.
//
// The original is a string, not code. As code, a syntax error in it would stop the
// whole entry, and a mention of $input would make PowerShell take stdin from hookcap.
const (
	psStart = "try { "
	psThrow = ") { throw }; "
	// psVia tells wrap how this PowerShell was started, so that the hook gets the same program, the
	// same flags and whatever the agent has put around the entry.
	psVia = " --via-line ([Convert]::ToBase64String([Text.Encoding]::UTF8.GetBytes(" +
		"@([Diagnostics.Process]::GetCurrentProcess().MainModule.FileName; [Environment]::GetCommandLineArgs()) -join [char]0)))"
	// $LASTEXITCODE stays unset if hookcap could not be started.
	psExit = " } catch {}; if ($null -ne $LASTEXITCODE) { exit $LASTEXITCODE }; $hookcapOK = $true; "
	// psFeed stands in for the reading of stdin that $input would have caused.
	psFeed = "& { while ($null -ne ($line = [Console]::In.ReadLine())) { $line } } | "
	psRun  = ". ([scriptblock]::Create("
	// A script block hides whether its last command failed, and hosts make the exit
	// status from that. An ignored error says it again.
	psEnd = " + [char]10 + '$hookcapOK = $?')); if (-not ($? -and $hookcapOK)) { Write-Error failed -ErrorAction Ignore }"
)

// powerShell encodes the text for wrap, because 5.1 mangles the quotes in an argument.
func (p Proxy) powerShell(e Entry) string {
	feed := ""
	if mentionsInput(e.Command) {
		feed = psFeed
	}
	var spare []string
	for _, guest := range p.Guests {
		spare = append(spare, "$env:"+guest)
	}
	if !p.Windows { // PowerShell would hand a file that cannot be run to the desktop, to open it
		spare = append(spare, "[IO.FileInfo]::new("+shell.QuotePowerShell(p.Binary)+").UnixFileMode -match '^(?!.*Execute).'")
	}
	start := psStart
	if spare != nil {
		start += "if (" + strings.Join(spare, " -or ") + psThrow
	}
	return start + "& " + shell.QuotePowerShell(p.Binary) + " " + p.shellWords(e, true, shell.QuotePowerShell, psVia) +
		psExit + feed + psRun + shell.QuotePowerShell(e.Command) + psEnd
}

// mentionsInput tells $input from a longer name, such as $inputJson.
func mentionsInput(text string) bool {
	text = strings.ToLower(text)
	for _, after := range strings.Split(text, "$input")[1:] {
		if strings.TrimLeft(after, "abcdefghijklmnopqrstuvwxyz0123456789_") == after {
			return true
		}
	}
	return strings.Contains(text, "${input}")
}

// Running is the text that an agent has given to PowerShell, taken apart at the rewritten entry in it.
type Running struct {
	Before, After string
	// Original is the user's command, with any changes that the agent has made to the entry.
	Original string

	binary string
}

// CutPowerShell finds a rewritten entry in PowerShell text.
func CutPowerShell(text string) (r Running, found bool) {
	end := ""
	start := strings.Index(text, psStart)
	if at := strings.Index(text, eitherStart); at >= 0 && at < start {
		// Only the comment's own end has "#>".
		start, end = at, eitherEnd
		_, rest, _ := strings.Cut(text[at:], eitherMiddle)
		r.Before, text = text[:at], rest
	} else if start >= 0 {
		r.Before, text = text[:start], text[start:]
	}
	s := scanner{rest: text, failed: start < 0}
	s.expect(psStart)
	if strings.HasPrefix(s.rest, "if (") {
		_, s.rest, _ = strings.Cut(s.rest, psThrow)
	}
	s.expect("& ")
	r.binary = s.powerShellWord()
	s.skipWords(s.powerShellWord)
	s.expect(psExit)
	s.accept(psFeed)
	s.expect(psRun)
	r.Original = s.powerShellWord()
	s.expect(psEnd + end)
	r.After = s.rest
	return r, !s.failed
}

func (s *scanner) powerShellWord() string {
	var word strings.Builder
	s.expect("'")
	for !s.failed {
		at := strings.IndexAny(s.rest, shell.PowerShellQuotes)
		if s.failed = at < 0; s.failed {
			break
		}
		_, size := utf8.DecodeRuneInString(s.rest[at:])
		quote := s.rest[at : at+size]
		word.WriteString(s.rest[:at])
		if s.rest = s.rest[at+size:]; !s.accept(quote) {
			break
		}
		word.WriteString(quote)
	}
	return word.String()
}
