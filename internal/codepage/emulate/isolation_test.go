package emulate

import (
	"strings"
	"testing"
)

func FuzzIsolation(f *testing.F) {
	for _, seed := range []string{
		"python3 -W ignore -uI guard.py", `"${PY:-python}" -X`, "env -u A -i python3", "PYTHONPATH=a:$PYTHONPATH",
		`sh "$(dirname "$0")/a b"/'c ${`, "python3 - -\r\n", "$input | ConvertFrom-Json |", "~/\xff\x1b[2J",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		script := starter{script: "hook.sh", text: text}
		script.paths(nil)
		(&notes{drained: map[string]bool{}}).add(text)
		if once := Normalize([]byte(text)); len(once) > len(text) {
			t.Errorf("%q grows to %q", text, once)
		}
		if piped := []starter{{text: text + "\n$text | node guard.js"}}; pipedProgram(piped) == "" {
			t.Errorf("%q hides the pipe after it", text)
		}
		if reason := script.isolation(); reason != nil && strings.ContainsAny(reason.Error(), "\x1b\r\n") {
			t.Errorf("the reason %q is not safe to print", reason)
		}
		for _, line := range []string{"python3 -I guard.py", `"$PYTHON" -E guard.py`, "env -i python3 guard.py", "unset PYTHONPATH"} {
			if script.text = text + "\n" + line; script.isolation() == nil {
				t.Errorf("%q hides the line after it, %q", text, line)
			}
		}
	})
}
