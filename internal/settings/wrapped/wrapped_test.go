package wrapped

import (
	"flag"
	"reflect"
	"testing"

	"pgregory.net/rapid"
)

// Property tests are seeded, unless -rapid.seed says otherwise.
func init() { _ = flag.Set("rapid.seed", "1") }

func awkwardText() *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) (text string) {
		pieces := []string{"a", " ", "'", "''", `'\''`, `"`, `\`, "%PATH%", "$x", "$input", "`", "\n", "\r", "’", "‘‘", "表", ".sh", "--", " -c ", psEnd, "; eval ", "#>", eitherStart, eitherMiddle, psStart}
		for _, piece := range rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 8).Draw(t, "pieces") {
			text += piece
		}
		return text
	})
}

func TestOriginalUndoesWrap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		proxy := Proxy{
			Binary: "/" + awkwardText().Draw(t, "binary"), Log: rapid.SampledFrom([]string{"", "/l'o’g"}).Draw(t, "log"), Host: "claude",
			Windows: rapid.Bool().Draw(t, "windows"), GitBash: rapid.Bool().Draw(t, "git bash"),
			Launch: rapid.SampledFrom([]string{"", "/a -c b#>"}).Draw(t, "launch"), Guests: rapid.SampledFrom([][]string{nil, {"A", "B"}}).Draw(t, "guests"),
		}
		e := Entry{Command: awkwardText().Draw(t, "command"), Shell: rapid.SampledFrom([]string{"", "bash", "powershell"}).Draw(t, "shell")}
		if rapid.Bool().Draw(t, "exec") {
			e.Args = append([]string{}, rapid.SliceOf(awkwardText()).Draw(t, "args")...)
		}
		once := proxy.Wrap(e)
		if back, ok := Original(once); !ok || !reflect.DeepEqual(back, e) {
			t.Fatalf("Original(%#v) = %#v, %v", once, back, ok)
		}
		if twice := proxy.Wrap(once); !reflect.DeepEqual(twice, once) {
			t.Fatalf("wrapped twice: %#v", twice)
		}
		if (once.Args == nil) != (e.Args == nil) || once.Shell != e.Shell {
			t.Fatalf("the form changed: %#v", once)
		}
	})
}

func TestHandWrittenEntriesAreTheUsersOwn(t *testing.T) {
	for _, e := range []Entry{
		{Command: "hookcap wrap -c 'guard.py'"},
		{Command: "hookcap", Args: []string{"wrap", "--", "guard.py"}},
		{Command: "hookcap", Args: []string{"wrap", "--host", "claude", "--", "guard.py"}},
		{Command: "test -s 'x' && test -x 'x' && exec 'x'\nother"},
		{Command: "try { & 'x' } catch {}"},
	} {
		if _, ok := Original(e); ok {
			t.Errorf("%#v was taken for a wrapped entry", e)
		}
	}
}

// Claude Code runs these two as one hook, and must go on doing so.
func TestTheDefaultShellNamedOrNotGivesOneCommand(t *testing.T) {
	proxy := Proxy{Binary: "/bin/hookcap", Host: "claude"}
	if a, b := proxy.Wrap(Entry{Command: "x"}), proxy.Wrap(Entry{Command: "x", Shell: "bash"}); a.Command != b.Command {
		t.Errorf("%q differs from %q", a.Command, b.Command)
	}
}

func FuzzOriginal(f *testing.F) {
	for _, proxy := range []Proxy{{}, {Windows: true}, {Windows: true, GitBash: true, Guests: []string{"A"}}} {
		f.Add(proxy.Wrap(Entry{Command: "it's $input"}).Command)
	}
	f.Fuzz(func(t *testing.T, command string) {
		if e, ok := Original(Entry{Command: command}); ok == (e.Command == command) {
			t.Errorf("Original(%q) = %q, %v", command, e.Command, ok)
		}
	})
}

// These stay in users' files until they run off.
func TestFormsOfEarlierReleasesAreStillRead(t *testing.T) {
	const tests = `test -s '/h' && test -x '/h' && exec '/h' wrap --host=claude --log '/l' `
	for _, command := range []string{
		tests + "-c 'x.sh'\nx.sh",
		tests + `--base64 -c 'eC5zaA'; eval 'x.s''h'`,
		`try { & '/h' wrap --host=claude --log '/l' --shell powershell --base64 -c 'eC5zaA' } catch {}; if ($null -ne $LASTEXITCODE) { exit $LASTEXITCODE }; ` +
			`$hookcapOK = $true; . ([scriptblock]::Create('x.sh' + [char]10 + '$hookcapOK = $?')); if (-not ($? -and $hookcapOK)) { Write-Error failed -ErrorAction Ignore }`,
	} {
		e := Entry{Command: command}
		if got, ok := Original(e); !ok || got.Command != "x.sh" || Binary(e) != "/h" || SparesGuests(e) {
			t.Errorf("Original(%q) = %q, %t", command, got.Command, ok)
		}
	}
}
