package rules

import (
	"path/filepath"
	"testing"

	"hookcap/internal/testkit/sandbox"
)

func TestReleaseOfAnInstalledPython(t *testing.T) {
	box := sandbox.New(t)
	box.Write("own/python3.dll", "")
	box.Write("own/python315.dll", "")
	box.Write("venv/pyvenv.cfg", "home = C:\\Python\r\nversion_info = 3.12.4\r\n")
	for program, want := range map[string]string{"own/python.exe": "15", "venv/Scripts/python.exe": "12", "shim/python.exe": ""} {
		if got := releaseAt(filepath.Join(box.Project, program)); got != want {
			t.Errorf("%s is 3.%s, want 3.%s", program, got, want)
		}
	}
}
