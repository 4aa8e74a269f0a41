package rules

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"hookcap/internal/diagnose/script"
	"hookcap/internal/lazy"
	"hookcap/internal/phrase"
)

// socketStream finds a hook that opens /dev/stdin, /dev/stdout or /dev/stderr, which
// Linux refuses when the stream is a socket.
type socketStream struct{}

const (
	deviceRefused lazy.Pattern = `(?i)no such device or address|ENXIO|そのようなデバイスやアドレス|没有那个设备`
	streamDevice  lazy.Pattern = `/dev/(std(?:in|out|err))`
	opensDevice   lazy.Pattern = `(?:readFileSync|writeFileSync|open|createReadStream)\(\s*["'](/dev/std(?:in|out|err))["']`
)

func (s socketStream) inCall(r *run) *report {
	line := deviceRefused.Line(r.stderr)
	if stream := streamDevice.Group(line); stream != "" {
		return r.fault(s.why(stream), s.fix(stream), said(line))
	}
	return nil
}

func (s socketStream) inHook(h *hook) *report {
	if !h.facts.Sockets || h.windows() {
		return nil
	}
	for _, src := range h.sources() {
		if at := s.opening(src); at >= 0 {
			stream := streamDevice.Group(src.Text[at:])
			f := warning("the hook fails at this point, under sh with a status that blocks", s.why(stream), s.fix(stream)).about(stream)
			if h.os != "linux" {
				f.asNote().costs("on Linux, " + f.Consequence)
			}
			return f.in(src, at)
		}
	}
	return nil
}

// opening returns the offset at which source opens one of the hook's own streams by name, or -1.
func (socketStream) opening(src *script.Source) int {
	if !strings.Contains(src.Text, "/dev/std") {
		return -1
	}
	if src.ShellTree() == nil {
		return opensDevice.Index(src.Text)
	}
	found := -1
	see := func(w *syntax.Word, devices string) {
		if found < 0 && w != nil && phrase.Listed(devices, w.Lit()) {
			found = int(w.Pos().Offset())
		}
	}
	syntax.Walk(src.ShellTree(), func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.FuncDecl: // its caller may give it other streams
			return false
		case *syntax.BinaryCmd:
			if n.Op == syntax.Pipe { // where only stderr is still the hook's own
				for inner := range syntax.Preorder(n) {
					if redirect, ok := inner.(*syntax.Redirect); ok {
						see(redirect.Word, "/dev/stderr")
					}
				}
				return false
			}
		case *syntax.Redirect:
			see(n.Word, "/dev/stdin /dev/stderr")
		case *syntax.Stmt:
			if call, ok := n.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 1 && phrase.Listed("cat jq", call.Args[0].Lit()) && !script.RedirectsInput(n) {
				see(call.Args[len(call.Args)-1], "/dev/stdin")
			}
		}
		return true
	})
	return found
}

func (socketStream) why(stream string) string {
	return "the agent gives hooks sockets, on which /dev/" + stream + " cannot be opened"
}

func (socketStream) fix(stream string) string {
	switch stream {
	case "stdin":
		return `read stdin without opening it: input=$(cat), or readFileSync(0, "utf8")`
	case "stdout":
		return "print without redirecting to /dev/stdout"
	}
	return "write >&2 in place of >/dev/stderr"
}
