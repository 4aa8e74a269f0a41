package trace

import (
	"cmp"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"hookcap/internal/diagnose/script"
	"hookcap/internal/files"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
)

// A shellState is what is known of one shell, with its subshells.
type shellState struct {
	values   map[string]string
	last     map[string]int // the position of the latest step, by subshell
	pipefail bool
	ownTrap  bool // the script has an EXIT trap of its own
	ended    bool
}

// shellStep takes in a line of set -x. Its Name holds the shell's own pid, its options and the statuses
// of the last pipeline. Its Status is that of the command before it.
func (p *reader) shellStep(e Event) {
	about := strings.Fields(e.Name)
	if len(about) < 2 {
		return
	}
	subshell := e.Process
	e.Process, e.Subshell, e.Errexit, e.Args = about[0], subshell != about[0], strings.Contains(about[1], "e"), words(e.Text)
	s := p.shells[e.Process]
	if s == nil {
		s = &shellState{values: map[string]string{"$": e.Process}, last: map[string]int{}}
		p.shells[e.Process] = s
	}
	if len(e.Args) == 0 {
		return
	}
	e.Args = regrouped(e.Args)
	if i, ran := s.last[subshell]; ran && !strings.Contains(p.Events[i].Args[0], "=") {
		// $? is 0 after an if whose test failed, and is turned round by !.
		if p.Events[i].Status = e.Status; len(about) == 3 {
			p.Events[i].Status, _ = strconv.Atoi(about[2])
		}
	}
	if i, ran := s.last[""]; ran && s.pipefail && len(about) > 3 && slices.Contains(about[2:], "141") {
		p.add(p.Events[i], Error, "SIGPIPE", "a pipeline failed under pipefail")
	}
	// Bash numbers the lines of an EXIT trap from 1.
	if ours := slices.Equal(e.Args, []string{":", "hookcap"}); ours || s.ownTrap && e.Line == 1 && !e.Subshell && !s.ended {
		if s.ended = true; !e.Subshell {
			p.add(e, End, "", "")
		}
		return
	}
	src := p.source(e)
	if e.File == "" {
		e.Code = cmp.Or(src.Line(e.Line), strings.Join(e.Args, " "))
	}
	s.last[subshell], s.last[""] = len(p.Events), len(p.Events)
	p.add(e, Step, "", "")
	p.shellEffects(s, e)
	for _, r := range src.Redirections(e.Line, p.lookup(s)) {
		switch r.Operator {
		case "<":
			p.add(e, Read, p.absolute(r.Path), "")
		case ">>", "&>>":
			p.add(e, Append, p.absolute(r.Path), "")
		default:
			p.add(e, Write, p.absolute(r.Path), "")
		}
	}
}

func (p *reader) lookup(s *shellState) script.Lookup {
	return func(name string) (string, bool) {
		if value, set := s.values[name]; set {
			return value, true
		}
		return p.Setting.Vars(name)
	}
}

const assignment lazy.Pattern = `^[A-Za-z_]\w*=`

// shellEffects adds the events that can be told from a command's words.
func (p *reader) shellEffects(s *shellState, e Event) {
	switch name, args := e.Args[0], e.Args[1:]; {
	case assignment.In(name) || phrase.Listed("local export declare readonly", name):
		for _, arg := range e.Args {
			if name, value, _ := strings.Cut(arg, "="); assignment.In(arg) {
				s.values[name] = value
				p.add(e, Value, name, value)
			}
			// No program can start from here on, and so no stand-in can say so.
			if name == "export" && len(arg) >= 128<<10 && runtime.GOOS == "linux" {
				p.add(e, Error, "", "Argument list too long")
			}
		}
	case name == "exit":
		if len(args) > 0 {
			e.Status, _ = strconv.Atoi(args[0])
		}
		p.add(e, Exit, "", "")
	case name == "set" && slices.Contains(args, "pipefail"):
		s.pipefail = !slices.Contains(args, "+o")
	case name == "trap":
		s.ownTrap = s.ownTrap || slices.Contains(args, "EXIT")
	case phrase.Listed("[ [[ test", name) && len(args) > 1 && phrase.Listed("-e -f -d -r -s -x", args[0]) && strings.HasPrefix(args[1], "~/"):
		p.add(e, Error, "", args[1]+": No such file")
	case name == "jq":
		p.jq(s, e)
		p.operands(e)
	case !phrase.Listed("[ [[ test echo printf cd dirname basename . source exec case for", name) && !phrase.Listed("sh bash", phrase.BaseName(name)):
		p.operands(e)
	}
}

// operands notes the files that a program is given.
func (p *reader) operands(e Event) {
	kind := Read
	if phrase.Listed("tee touch black isort rustfmt", e.Args[0]) || slices.ContainsFunc(e.Args, func(arg string) bool {
		return phrase.Listed("--write --fix format", arg) || arg == "-i" && phrase.Listed("sed perl clang-format", e.Args[0]) || arg == "-w" && strings.Contains(e.Args[0], "fmt")
	}) {
		kind = Write
	}
	if e.Args[0] == "tee" && slices.Contains(e.Args, "-a") || e.Args[0] == "touch" {
		kind = Append
	}
	st := script.StepOf(e.Args)
	for i, arg := range e.Args[1:] {
		if path := p.absolute(arg); len(arg) < 4096 && (st.Script == nil || arg != st.Script.Value) && files.IsFile(path) && !strings.HasPrefix(path, "/dev/") {
			if phrase.Listed("mv cp", e.Args[0]) && i == len(e.Args)-2 {
				kind = Write
			}
			p.add(e, kind, path, "")
		}
	}
}

// regrouped makes one word of each operand of [[, which set -x does not quote.
func regrouped(args []string) []string {
	i := slices.IndexFunc(args, func(arg string) bool { return phrase.Listed("= == != =~", arg) })
	if args[0] != "[[" || i < 2 || i > len(args)-2 || args[1] == "!" {
		return args
	}
	return []string{"[[", strings.Join(args[1:i], " "), args[i], strings.Join(args[i+1:len(args)-1], " "), "]]"}
}

// words splits a line of set -x, which quotes as bash does. Another process may have written after the line's end.
func words(text string) (all []string) {
	var word []byte
	started := false
	for i := 0; i < len(text) && text[i] != '\n'; i++ {
		switch c := text[i]; {
		case c == ' ':
			if started {
				all = append(all, string(word))
			}
			word, started = word[:0], false
			continue
		case c == '\\' && i+1 < len(text):
			i++
			word = append(word, text[i])
		case c == '\'':
			quoted, _, _ := strings.Cut(text[i+1:], "'")
			word, i = append(word, quoted...), i+len(quoted)+1
		case strings.HasPrefix(text[i:], "$'"):
			var rest string
			word, rest = appendEscaped(word, text[i+2:])
			i = len(text) - len(rest)
		default:
			word = append(word, c)
		}
		started = true
	}
	if started {
		all = append(all, string(word))
	}
	return all
}

// appendEscaped reads the inside of $'...', and returns what is left from its closing quote on.
func appendEscaped(word []byte, text string) (_ []byte, rest string) {
	for text != "" && text[0] != '\'' {
		switch r, _, tail, err := strconv.UnquoteChar(text, '\''); {
		case strings.HasPrefix(text, `\E`):
			word, text = append(word, 0x1b), text[2:]
		case text[0] == '\\' && err == nil:
			word, text = append(word, byte(r)), tail
		default:
			word, text = append(word, text[0]), text[1:]
		}
	}
	return word, text
}
