package script

import "testing"

func TestWithoutProse(t *testing.T) {
	for text, want := range map[string]string{
		`git commit -m "never deploy prod" && ./deploy 'to prod'`: `git commit -m text && ./deploy 'to prod'`,
		"cat >notes <<'END'\ndeploy prod\nEND\nls":                "cat >notes <<'END'\ntext\nEND\nls",
		`echo 'deploy prod' | sh`:                                 `echo 'deploy prod' | sh`,
		`bash -c 'deploy prod'`:                                   `bash -c 'deploy prod'`,
	} {
		if got, _ := WithoutProse(text); got != want {
			t.Errorf("WithoutProse(%q) = %q, want %q", text, got, want)
		}
	}
}

func FuzzWithoutProse(f *testing.F) {
	f.Add("cat <<-END && echo 'a b'\n\tx\n\tEND")
	f.Add("git commit -m \"$(cat <<'END'\na b\nEND\n)\"")
	f.Fuzz(func(t *testing.T, text string) {
		if bare, inMessage := WithoutProse(text); inMessage && bare == text {
			t.Errorf("the message in %q was kept", text)
		}
	})
}
