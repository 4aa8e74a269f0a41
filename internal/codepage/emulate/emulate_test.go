//go:build unix

package emulate_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hookcap/internal/codepage"
	"hookcap/internal/codepage/emulate"
	"hookcap/internal/testkit/sandbox"
)

// newBox returns a project that holds the hooks of testdata. `python3` there is the
// system's, or the one in the folder that HOOKCAP_TEST_PYTHON_DIR names.
func newBox(t *testing.T) *sandbox.Box {
	t.Helper()
	sandbox.Need(t, "python3")
	box := sandbox.New(t)
	if dir := os.Getenv("HOOKCAP_TEST_PYTHON_DIR"); dir != "" {
		box.Env = append(box.Env, "PATH="+dir+":"+sandbox.Path())
	}
	// Python 3.15 and later then stand in for the earlier ones.
	if box.Run(box.Command("sh", "-c", "python3 -c 'import sys; sys.exit(sys.version_info >= (3, 15))'")).Code != 0 {
		box.Env = append(box.Env, "PYTHONUTF8=0")
	}
	if err := os.CopyFS(box.Project, os.DirFS(sandbox.Repo(t, "testdata", "hooks"))); err != nil {
		t.Fatal(err)
	}
	return box
}

func run(box *sandbox.Box, env []string, command string, payload []byte) sandbox.Result {
	cmd := box.Command("sh", "-c", command)
	cmd.Env, cmd.Stdin = env, bytes.NewReader(payload)
	return box.Run(cmd)
}

func runUnder(t *testing.T, page codepage.Page, box *sandbox.Box, command string, payload []byte) (sandbox.Result, emulate.Report) {
	t.Helper()
	session, err := emulate.Start(page, box.Env)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	result := run(box, session.Env, command, payload)
	return result, session.Report(emulate.Run{Args: []string{"sh", "-c", command}, Dir: box.Project, InputIgnored: payload == nil})
}

func reproducer(t *testing.T, name string) []byte {
	t.Helper()
	all := codepage.Reproducers()
	return all[slices.IndexFunc(all, func(r codepage.Reproducer) bool { return r.Name == name })].Payload
}

func normal(r sandbox.Result) sandbox.Result {
	r.Stdout, r.Stderr = string(emulate.Normalize([]byte(r.Stdout))), string(emulate.Normalize([]byte(r.Stderr)))
	return r
}

func TestGuards(t *testing.T) {
	t.Parallel()
	const missed, crashed, blocked = 0, 1, 2
	box := newBox(t)
	guard := box.Read("guard.py")
	variant := func(name, reading string) {
		box.Write(name, "import io, os, sys, fileinput\n"+strings.Replace(guard, "event = json.load(sys.stdin)", reading, 1))
	}
	variant("open0.py", "event = json.load(open(0))")
	variant("open0_utf8.py", "event = json.load(open(0, encoding='utf-8'))")
	variant("osread.py", "event = json.loads(os.read(0, 1 << 20))")
	variant("input.py", "event = json.loads(input())")
	variant("lines.py", "event = json.loads(''.join(fileinput.input()))")
	variant("rewrap_default.py", "event = json.load(io.TextIOWrapper(sys.stdin.buffer))")
	variant("checks_type.py", "if isinstance(sys.stdin, io.TextIOWrapper): sys.stdin.reconfigure(encoding='utf-8')\nevent = json.load(sys.stdin)")
	variant("checks_flag.py", "if not sys.flags.utf8_mode: os.execv(sys.executable, [sys.executable, '-X', 'utf8'] + sys.argv)\nevent = json.load(sys.stdin)")
	variant("too_late.py", "os.environ['PYTHONUTF8'] = '1'\nevent = json.load(sys.stdin)")
	variant("runs_tool.py", "import subprocess; subprocess.run(['true'])\nevent = json.load(sys.stdin.buffer)")
	box.Write("script", "#!/usr/bin/env python3\n"+guard)
	box.Write("isolated.sh", "python3 -I guard.py\n")
	box.Write("guard.sh", "grep -q 'rm -rf' && exit 2\n")
	box.Write("launch.py", "import subprocess, sys\nsys.exit(subprocess.call(sys.argv[1:]))\n")
	box.Write("exec.py", "import os, sys\nos.execvp(sys.argv[1], sys.argv[1:])\n")
	box.Write("feed.py", "import subprocess, sys\nsys.exit(subprocess.run(sys.argv[1:], input=sys.stdin.buffer.read()).returncode)\n")
	box.Write("spool.py", "import os, sys\nopen('spool', 'wb').write(sys.stdin.buffer.read())\nsys.exit(os.system('python3 -I guard.py <spool') >> 8)\n")
	box.Write("日本語/guard.py", guard)
	// In these an emulated Python reads the payload, and the guard gets a copy.
	const peek = "#!/bin/sh\np=$(cat)\nprintf %s \"$p\" | python3 -c 'import sys; sys.stdin.buffer.read()'\nprintf %s \"$p\" | "
	box.Write("copy_isolated.sh", peek+"python3 -I guard.py\n")
	box.Write("my hooks/copy", peek+"python3 -E guard.py\n")
	box.Write("my hooks/outer.sh", `exec sh "$(dirname "$0")/copy"`)
	box.Write("copy_replaced.sh", peek+"PYTHONPATH=lib python3 guard.py\n")
	box.Write("copy_extended.sh", peek+"PYTHONPATH=$(dirname lib):$PYTHONPATH python3 guard_fixed.py\n  # not python3 -I: see copy_isolated.sh\n")
	for name, line := range map[string]string{
		"variable": `PYTHON=python3; "$PYTHON" -I guard.py`,
		"default":  `"${VENV_PY:-python3}" -uE guard.py`,
		"short":    `py=python3; $py -S guard.py`,
		"cleared":  `env -i PATH="$PATH" python3 guard.py`,
		"dash":     `/usr/bin/env - PATH="$PATH" python3 guard.py`,
		"long":     `env -u LANG --ignore-environment PATH="$PATH" python3 guard.py`,
		"removed":  `env -u PYTHONPATH python3 guard.py`,
		"unset":    `unset PYTHONHOME PYTHONPATH; python3 guard.py`,
		"harmless": `COPY=true; $COPY -S; env -u LANG python3 -u guard_fixed.py -i "$PYTHONPATH"`,
	} {
		box.Write("copy_"+name+".sh", peek+"("+line+")\n")
	}
	box.Write("names_itself.sh", peek+"python3 guard_fixed.py names_itself.sh\n")
	box.Env = append(box.Env, "CLAUDE_PROJECT_DIR="+box.Project)
	run(box, box.Env, "python3 -m venv --without-pip venv", nil).Want(t, 0)

	for _, c := range []struct {
		command string
		code    int
		status  emulate.Status
	}{
		{"python3 guard.py", missed, emulate.Applied},
		{"./script", missed, emulate.Applied},
		{"env A=1 python3 -u guard.py", missed, emulate.Applied},
		{"venv/bin/python guard.py", missed, emulate.Applied},
		{`p=$(cat); printf %s "$p" | python3 guard.py`, missed, emulate.Applied},
		{"PYTHONPATH=lib:$PYTHONPATH python3 guard.py", missed, emulate.Applied},
		{"LC_ALL=C python3 日本語/guard.py", missed, emulate.Applied},
		{"env -u LANG python3 guard.py", missed, emulate.Applied},
		{"PYTHONUTF8=1 python3 -X utf8=0 guard.py", missed, emulate.Applied},
		{"PYTHONIOENCODING=:replace python3 guard.py", missed, emulate.Applied},
		{"PYTHONIOENCODING=utf-8 python3 open0.py", crashed, emulate.Applied},
		{"python3 input.py", missed, emulate.Applied},
		{"python3 lines.py", missed, emulate.Applied},
		{"python3 rewrap_default.py", crashed, emulate.Applied},
		{"python3 too_late.py", missed, emulate.Applied},
		{"python3 launch.py python3 guard.py", missed, emulate.Applied},
		{"python3 feed.py sh -c 'python3 guard.py'", missed, emulate.Applied},

		{"python3 guard_fixed.py", blocked, emulate.Applied},
		{"python3 guard_reconfigure.py", blocked, emulate.Applied},
		{"python3 guard_rewrap.py", blocked, emulate.Applied},
		{"python3 open0_utf8.py", blocked, emulate.Applied},
		{"python3 osread.py", blocked, emulate.Applied},
		{"python3 checks_type.py", blocked, emulate.Applied},
		{"python3 runs_tool.py -I", blocked, emulate.Applied},
		{"PYTHONIOENCODING=utf-8 python3 guard.py", blocked, emulate.Applied},
		{"python3 feed.py python3 guard_fixed.py", blocked, emulate.Applied},
		{"sh copy_extended.sh", blocked, emulate.Applied},
		{"sh copy_harmless.sh", blocked, emulate.Applied},
		{"sh names_itself.sh", blocked, emulate.Applied},
		{"PYTHONUTF8=1 python3 guard.py", blocked, emulate.Cured},
		{"python3 -X utf8 guard.py", blocked, emulate.Cured},
		{"LC_ALL=C python3 checks_flag.py", blocked, emulate.Cured},

		{"python3 -I guard.py", blocked, emulate.NotLoaded},
		{"python3 -E guard.py", blocked, emulate.NotLoaded},
		{"python3 -S guard.py", blocked, emulate.NotLoaded},
		{"PYTHONPATH=lib python3 guard.py", blocked, emulate.NotLoaded},
		{"sh guard.sh", blocked, emulate.NotLoaded},
		{"python3 -c pass; sh isolated.sh", blocked, emulate.Partial},
		{"python3 -X utf8 -c pass; sh guard.sh", blocked, emulate.Partial},
		{"sh isolated.sh; s=$?; python3 -c 'import sys; sys.stdin.read()'; exit $s", blocked, emulate.Partial},
		{"python3 -c 'import sys; sys.stdout.buffer.write(sys.stdin.buffer.read())' | python3 -W ignore -uI guard.py", blocked, emulate.Partial},
		{"python3 launch.py sh guard.sh", blocked, emulate.Partial},
		{"python3 exec.py sh isolated.sh", blocked, emulate.Partial},
		{"python3 feed.py sh isolated.sh", blocked, emulate.Partial},
		{"python3 spool.py", blocked, emulate.Partial},
		{"sh copy_isolated.sh", blocked, emulate.Partial},
		{"sh copy_replaced.sh", blocked, emulate.Partial},
		{"sh copy_variable.sh", blocked, emulate.Partial},
		{"sh copy_default.sh", blocked, emulate.Partial},
		{"sh copy_short.sh", blocked, emulate.Partial},
		{"sh copy_cleared.sh", blocked, emulate.Partial},
		{"sh copy_dash.sh", blocked, emulate.Partial},
		{"sh copy_long.sh", blocked, emulate.Partial},
		{"sh copy_removed.sh", blocked, emulate.Partial},
		{"sh copy_unset.sh", blocked, emulate.Partial},
		{`sh "$CLAUDE_PROJECT_DIR"/'my hooks'/copy`, blocked, emulate.Partial},
		{`sh "my hooks/outer.sh"`, blocked, emulate.Partial},
		{"python3 launch.py sh copy_isolated.sh", blocked, emulate.Partial},
	} {
		t.Run(c.command, func(t *testing.T) {
			t.Parallel()
			result, report := runUnder(t, codepage.CP932, box, c.command, reproducer(t, "cp932-guard-miss"))
			if result.Want(t, c.code); c.code == crashed {
				result.Want(t, crashed, "UnicodeDecodeError: 'cp932'") // only sys.stdin has surrogateescape
			}
			if report.Status != c.status {
				t.Errorf("report = %+v, want %s", report, c.status)
			}
			if want := c.status == emulate.Applied || c.status == emulate.Cured; report.Conclusive() != want {
				t.Errorf("Conclusive() = %v, want %v", !want, want)
			}
		})
	}
}

func TestReproducersFailOnlyTheBrokenGuard(t *testing.T) {
	t.Parallel()
	box := newBox(t)
	for _, r := range codepage.Reproducers() {
		t.Run(r.Name, func(t *testing.T) {
			t.Parallel()
			baseline := run(box, emulate.Baseline(box.Env), "python3 guard.py", r.Payload)
			if dangerous := strings.Contains(r.Name, "guard"); dangerous != (baseline.Code == 2) {
				t.Errorf("under UTF-8 the guard gave %+v", baseline)
			}
			want := baseline.Code
			switch r.Kind {
			case codepage.ParseError:
				want = 1
			case codepage.EscapeLost:
				want = 0
			}
			broken, _ := runUnder(t, r.Page, box, "python3 guard.py", r.Payload)
			broken.Want(t, want)
			if fixed, report := runUnder(t, r.Page, box, "python3 guard_fixed.py", r.Payload); normal(fixed) != baseline || !report.Conclusive() {
				t.Errorf("the fixed guard gave %+v, %+v; want %+v", fixed, report, baseline)
			}
		})
	}
}

// The .txt files are what Windows CPython 3.12 printed under Wine, with code page 932.
func TestMatchesWindows(t *testing.T) {
	t.Parallel()
	box := newBox(t)
	box.Env = append(box.Env, "PYTHONUTF8=0") // as a capture may have recorded; file names must still be Unicode
	script := sandbox.Repo(t, "internal", "codepage", "emulate", "testdata", "facts.py")
	for name, command := range map[string]string{
		"plain":      "python3",
		"utf8":       "python3 -X utf8",
		"ioencoding": "PYTHONIOENCODING=utf-8 python3",
	} {
		want := box.Read(filepath.Join(filepath.Dir(script), name+".txt"))
		for _, locale := range []string{"", "LC_ALL=C "} {
			result, _ := runUnder(t, codepage.CP932, box, locale+command+" '"+script+"'", []byte("）\\n\r\n"))
			if got := result.Stdout + result.Stderr; got != want {
				t.Errorf("%s%s printed\n%q\nwant\n%q", locale, command, got, want)
			}
		}
	}
}

func TestOutputDirection(t *testing.T) {
	t.Parallel()
	box := newBox(t)
	box.Write("echo_fixed.py", "import sys\n"+advised(codepage.Python, codepage.Output)+"\n"+box.Read("echo.py"))

	result, _ := runUnder(t, codepage.CP932, box, "python3 echo.py", reproducer(t, "cp932-emoji"))
	result.Want(t, 1, "UnicodeEncodeError")
	result, _ = runUnder(t, codepage.CP932, box, "python3 echo.py", reproducer(t, "cp932-trail-byte"))
	if d, ok := codepage.AnalyzeOutput(codepage.Page{}, []byte(result.Stdout)); !ok || d.Page != codepage.CP932 || d.Kind != codepage.ParseError {
		t.Errorf("output %q gave %v, %v", result.Stdout, d.Page, d.Kind)
	}
	for _, name := range []string{"cp932-emoji", "cp932-trail-byte"} {
		want := run(box, box.Env, "python3 echo.py", reproducer(t, name)).Want(t, 0)
		if got, _ := runUnder(t, codepage.CP932, box, "python3 echo_fixed.py", reproducer(t, name)); normal(got) != want {
			t.Errorf("once fixed, %s gave %+v, want %+v", name, got, want)
		}
	}
}

func TestSameBehaviourComparesEqual(t *testing.T) {
	t.Parallel()
	box := newBox(t)
	for _, source := range []string{
		`print("a\nb\r\n", end="c")`,
		`open("missing")`,
		`import pathlib; pathlib.Path("missing").read_text()`,
		`import subprocess; subprocess.run(["./missing"])`,
		`import sys; print(sys.path[1:], open.__name__)`,
		`import io, pickle; print(pickle.loads(pickle.dumps(open)) is io.open)`,
	} {
		box.Write("hook.py", source)
		want := normal(run(box, emulate.Baseline(box.Env), "python3 hook.py", nil))
		if got, report := runUnder(t, codepage.CP932, box, "python3 hook.py", nil); normal(got) != want || report.Status != emulate.Applied {
			t.Errorf("%s gave %+v, %+v; want %+v", source, normal(got), report, want)
		}
	}
}

func TestKeepsUsersPathAndSitecustomize(t *testing.T) {
	t.Parallel()
	box := newBox(t)
	box.Write("lib/helper.py", "")
	site := box.Write("lib/sitecustomize.py", "import sys\nsys.stdin.reconfigure(encoding='utf-8')\nMINE = 'mine'\n")
	box.Write("hook.py", "import helper, sitecustomize\nprint(sitecustomize.MINE)\nimport guard\n")
	box.Env = append(box.Env, "PYTHONPATH=overridden", "PYTHONPATH="+filepath.Dir(site))
	result, _ := runUnder(t, codepage.CP932, box, "python3 hook.py", reproducer(t, "cp932-guard-miss"))
	result.Want(t, 2, "mine\r\n")
}

func TestNewPythonIsNoPass(t *testing.T) {
	t.Parallel()
	box := newBox(t)
	// A .pth file runs before sitecustomize, so it can pose as a later release.
	run(box, box.Env, `python3 -m venv --without-pip venv && cd venv/lib/*/site-packages && echo 'import sys, locale, subprocess; sys.version_info = (3, 15)' >new.pth`, nil).Want(t, 0)
	payload := reproducer(t, "cp932-guard-miss")
	box.Env = append(box.Env, "PYTHONUTF8=")
	if result, report := runUnder(t, codepage.CP932, box, "venv/bin/python guard.py", payload); result.Code != 2 || report.Status != emulate.DefaultUTF8 || report.Conclusive() {
		t.Errorf("by default: %+v, %+v", result, report)
	}
	box.Env = append(box.Env, "PYTHONUTF8=0")
	if result, report := runUnder(t, codepage.CP932, box, "venv/bin/python guard.py", payload); result.Code != 0 || report.Status != emulate.Applied {
		t.Errorf("with PYTHONUTF8=0: %+v, %+v", result, report)
	}
}

func TestUnreadableNotesAreNoPass(t *testing.T) {
	t.Parallel()
	const spoil = `mkdir "$PYTHONPATH/0.notes"; `
	for command, conclusive := range map[string]bool{"python3 guard.py": true, spoil + "python3 guard.py": false} {
		if _, report := runUnder(t, codepage.CP932, newBox(t), command, reproducer(t, "cp932-guard-miss")); report.Conclusive() != conclusive {
			t.Errorf("%s: %+v", command, report)
		}
	}
}

func TestLeavesNothingBehind(t *testing.T) {
	box := newBox(t)
	tmp := filepath.Join(t.TempDir(), "一時 [x]")
	if err := os.Mkdir(tmp, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("TMPDIR", tmp)
	if _, report := runUnder(t, codepage.CP932, box, "python3 guard.py", []byte("{}")); report.Status != emulate.Applied {
		t.Errorf("report = %+v", report)
	}
	if left, _ := os.ReadDir(tmp); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestStartRefuses(t *testing.T) {
	if _, err := emulate.Start(codepage.Page{Number: 437}, nil); err == nil {
		t.Error("an unknown page was accepted")
	}
	for _, tmp := range []string{"missing", "a:b"} {
		t.Setenv("TMPDIR", filepath.Join(t.TempDir(), tmp))
		if _, err := emulate.Start(codepage.CP932, nil); err == nil || !strings.Contains(err.Error(), "TMPDIR") {
			t.Errorf("with TMPDIR %s: %v", tmp, err)
		}
	}
}
