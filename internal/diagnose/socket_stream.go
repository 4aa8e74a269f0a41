package diagnose

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// socketStream finds a hook that opens /dev/stdin, /dev/stdout or /dev/stderr, which
// Linux refuses when the stream is a socket.
type socketStream struct{}

const (
	deviceRefused pattern = `(?i)no such device or address|ENXIO|そのようなデバイスやアドレス|没有那个设备`
	streamDevice  pattern = `/dev/(std(?:in|out|err))`
	opensDevice   pattern = `(?:readFileSync|writeFileSync|open|createReadStream)\(\s*["'](/dev/std(?:in|out|err))["']`
)

func (s socketStream) checkCall(r *run) []Finding {
	if !strings.Contains(r.stderr, "/dev/std") {
		return nil
	}
	line := deviceRefused.line(r.stderr)
	if stream := streamDevice.group(line); stream != "" {
		return one(r.fault(s.why(stream), s.fix(stream), said(line)))
	}
	return nil
}

func (s socketStream) checkHook(h *hook) []Finding {
	if !h.host.Facts().Sockets || h.windows() {
		return nil
	}
	for _, src := range h.sources() {
		if at := s.opening(src); at >= 0 {
			stream := streamDevice.group(src.text[at:])
			f := Finding{Severity: Warning, Message: "the hook fails at this point, under sh with a status that blocks: " + s.why(stream), Fix: s.fix(stream), detail: stream}
			if h.os != "linux" {
				f.Severity, f.Message = Note, "on Linux, "+f.Message
			}
			return one(src.at(at, f))
		}
	}
	return nil
}

// opening returns the offset at which source opens one of the hook's own streams by name, or -1.
func (socketStream) opening(src *source) int {
	if !strings.Contains(src.text, "/dev/std") {
		return -1
	}
	if src.shellTree() == nil {
		return src.find(opensDevice)
	}
	found := -1
	note := func(w *syntax.Word, devices string) {
		if found < 0 && w != nil && listed(devices, w.Lit()) {
			found = int(w.Pos().Offset())
		}
	}
	syntax.Walk(src.tree, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.FuncDecl: // its caller may give it other streams
			return false
		case *syntax.BinaryCmd:
			if n.Op == syntax.Pipe { // where only stderr is still the hook's own
				syntax.Walk(n, func(inner syntax.Node) bool {
					if redirect, ok := inner.(*syntax.Redirect); ok {
						note(redirect.Word, "/dev/stderr")
					}
					return true
				})
				return false
			}
		case *syntax.Redirect:
			note(n.Word, "/dev/stdin /dev/stderr")
		case *syntax.Stmt:
			if call, ok := n.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 1 && listed("cat jq", call.Args[0].Lit()) && !redirectsInput(n) {
				note(call.Args[len(call.Args)-1], "/dev/stdin")
			}
		}
		return true
	})
	return found
}

func redirectsInput(s *syntax.Stmt) bool {
	for _, r := range s.Redirs {
		if strings.HasPrefix(r.Op.String(), "<") {
			return true
		}
	}
	return false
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
