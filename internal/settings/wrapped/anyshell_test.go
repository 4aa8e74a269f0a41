package wrapped_test

import (
	"testing"

	"hookcap/internal/settings/wrapped"
)

func TestPortable(t *testing.T) {
	for command, want := range map[string]bool{
		`./hooks/guard.sh`: true, `python3 "$CURSOR_PROJECT_DIR/a b.py" 2>&1 | tee -a log`: true, `echo '{"permission":"deny"}'; exit 2`: true,
		`cat >seen && A=1 ~/bin/g || true`: true,
		`[[ -n $A ]]`:                      false, `source env && g`: false, `g &>log`: false, `echo -e x`: false, `echo 'a\nb'`: false, `g *.py`: false,
		`g <<<x`: false, `g ${A/x/y}`: false, `g {a,b}`: false, `g $'x'`: false, "a\nb": false, `g &`: false,
	} {
		if got := wrapped.Portable(command); got != want {
			t.Errorf("%s: %t", command, got)
		}
	}
}

func FuzzAnyShellComesBack(f *testing.F) {
	f.Add(`g 'a' "b" \`, "/it's/hookcap")
	f.Fuzz(func(t *testing.T, command, path string) {
		entry, _ := wrapped.Original(wrapped.Entry{Command: command})
		if _, twice := wrapped.Original(entry); twice {
			return
		}
		rewritten := wrapped.Proxy{Binary: path, Log: path, Host: "cursor", AnyShell: true}.Wrap(entry)
		if back, ok := wrapped.Original(rewritten); !ok || back.Command != entry.Command || wrapped.Binary(rewritten) != path {
			t.Errorf("%q came back as %q", rewritten.Command, back.Command)
		}
	})
}
