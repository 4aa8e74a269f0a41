package mask_test

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"hookcap/capture"
	"hookcap/internal/export/mask"
	"hookcap/internal/testkit/sandbox"
)

// plantedCall returns a call with a text of plant's in every string that a call has,
// present or future.
func plantedCall(plant func() string) *capture.Call {
	var fill func(v reflect.Value)
	fill = func(v reflect.Value) {
		switch v.Kind() { //nolint:exhaustive // the others hold no text
		case reflect.String:
			v.SetString(plant())
		case reflect.Pointer:
			v.Set(reflect.New(v.Type().Elem()))
			fill(v.Elem())
		case reflect.Struct:
			for i := range v.NumField() {
				if v.Field(i).CanSet() {
					fill(v.Field(i))
				}
			}
		case reflect.Map:
			v.Set(reflect.ValueOf(map[string]string{plant(): plant(), "PATH": plant(), "LANG": plant(), "CLAUDE_PROJECT_DIR": plant()}))
		case reflect.Slice:
			if v.Type().Elem().Kind() == reflect.Uint8 {
				v.SetBytes([]byte(plant()))
			} else {
				v.Set(reflect.MakeSlice(v.Type(), 2, 2))
				fill(v.Index(0))
				fill(v.Index(1))
			}
		}
	}
	c := new(capture.Call)
	fill(reflect.ValueOf(c).Elem())
	return c
}

// A planter makes up private text. Secrets are put together here so that the repository holds none.
type planter struct {
	*rand.Rand
	planted []string
}

const alphanumeric = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"

func (p *planter) text(alphabet string, n int) string {
	letters, text := []rune(alphabet), make([]rune, n)
	for i := range text {
		text[i] = letters[p.IntN(len(letters))]
	}
	p.planted = append(p.planted, string(text))
	return string(text)
}

func (p *planter) secret() string {
	switch p.IntN(7) {
	case 0:
		return "gh" + "p_" + p.text(alphanumeric, 36)
	case 1:
		return "AK" + "IA" + p.text("ABCDEFGHIJKLMNOPQRSTUVWXYZ234567", 16)
	case 2:
		return "sk_" + "live_" + p.text(alphanumeric, 24)
	case 3:
		return "xo" + "xb-" + p.text("123456789", 12) + "-" + p.text("123456789", 12) + "-" + p.text(alphanumeric, 24)
	case 4:
		return "api_key = '" + p.text(alphanumeric, 18) + "'"
	case 5:
		return "postgres://app:" + p.text(alphanumeric, 12) + "@db/main"
	}
	return "-----BEGIN RSA " + "PRIVATE KEY----- " + p.text(alphanumeric, 64) + " " + p.text(alphanumeric, 64) + " -----END RSA PRIVATE KEY-----"
}

func (p *planter) private() string {
	name := func() string { return p.text("abcdefghijklmnopqrstuvwyz", 9) }
	switch p.IntN(6) {
	case 0:
		return name()
	case 1:
		return "/home/" + name() + "/src/" + name() + ".py"
	case 2:
		return `C:\Users\` + p.text("山田佐藤木高中村林加表能", 5) + `\` + name()
	case 3:
		return name() + "@" + name() + ".com"
	}
	return p.secret()
}

// stream hides private text in all the places and forms that a stream has.
func (p *planter) stream() []byte {
	quoted := func() string { return fmt.Sprintf("%q", p.private()) }
	nested := fmt.Sprintf("%q", "{"+quoted()+":["+quoted()+","+p.text("23456789", 12)+"]}")
	text := fmt.Sprintf(`{"session_id":%s,"cwd":%s,"permission_mode":%s,"tool_input":{"command":%s,%s:%s,"command":%+q,"data":[%s,%q]},"tool_response":%s,"decision":%s}`,
		quoted(), quoted(), quoted(), quoted(), quoted(), quoted(), p.private(), p.text("23456789", 16),
		base64.StdEncoding.EncodeToString([]byte(p.private())), nested, quoted())
	switch at := p.IntN(len(text)); p.IntN(7) {
	case 0:
		text = text[:at]
	case 1:
		text = text[at:]
	case 2:
		text = text[:at] + []string{`"`, `\`, "\xff", "\n", "}"}[p.IntN(5)] + text[at:]
	case 3:
		text = "\uFEFF" + p.private() + "\r\n" + text
	case 4:
		text = fmt.Sprintf("Traceback (most recent call last):\n  File \"%s\", line 3, in %s\n    key = %s\nKeyError: '%s'\n", p.private(), p.private(), p.private(), p.private())
	}
	encoded, _ := encoding.ReplaceUnsupported(encodings[p.IntN(len(encodings))].NewEncoder()).Bytes([]byte(text))
	return encoded
}

var encodings = []encoding.Encoding{
	encoding.Nop, encoding.Nop, japanese.ShiftJIS, simplifiedchinese.GBK,
	unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
}

func (p *planter) call() *capture.Call {
	c := plantedCall(p.private)
	c.Command.Text = "python3 " + p.private() + " --token " + p.private()
	for _, s := range []*capture.Stream{&c.Stdin, &c.Stdout, &c.Stderr} {
		s.Data = p.stream()
		s.Size = int64(len(s.Data))
	}
	return c
}

func logOf(t *testing.T, c *capture.Call) []byte {
	var log bytes.Buffer
	c.ID = cmp.Or(c.ID, "a")
	if err := capture.NewWriter(&log).WriteCall(c); err != nil {
		t.Fatal(err)
	}
	return log.Bytes()
}

// leaks returns the planted texts of which a call's log or streams hold a half, in any encoding.
func (p *planter) leaks(t *testing.T, c *capture.Call) (found []string) {
	all := bytes.Join([][]byte{logOf(t, c), c.Stdin.Data, c.Stdout.Data, c.Stderr.Data}, nil)
	for _, planted := range p.planted {
		text := []rune(planted)
		half := max(len(text)/2, min(len(text), 7))
		for _, part := range []string{string(text[:half]), string(text[len(text)-half:])} {
			forms := []string{strings.Trim(fmt.Sprintf("%+q", part), `"`), base64.RawStdEncoding.EncodeToString([]byte(part)[:6])}
			for _, e := range encodings[1:] {
				form, _ := e.NewEncoder().String(part)
				forms = append(forms, strings.TrimPrefix(form, "\xff\xfe"))
			}
			for _, form := range forms {
				if form != "" && bytes.Contains(all, []byte(form)) {
					found = append(found, part)
				}
			}
		}
	}
	return found
}

func TestPlantedTextIsAbsent(t *testing.T) {
	for seed := range uint64(100) {
		p := &planter{Rand: rand.New(rand.NewPCG(seed, 0))}
		c := p.call()
		if seed < 10 && len(p.leaks(t, c)) < len(p.planted)/2 {
			t.Fatalf("seed %d: the search does not find the text before it is masked", seed)
		}
		masked := mask.New().Call(c)
		if leaks := p.leaks(t, masked); leaks != nil {
			t.Fatalf("seed %d: %q is in\n%s", seed, leaks, logOf(t, masked))
		}
	}
}

func TestSecretsAreMaskedInWhatIsKept(t *testing.T) {
	for seed := range uint64(100) {
		p := &planter{Rand: rand.New(rand.NewPCG(seed, 0))}
		user, project := p.text("abcdefgh", 9), p.text("abcdefgh", 9)
		c := &capture.Call{
			Context: capture.Context{Project: "/home/" + user + "/" + project},
			Stdin: stream(fmt.Sprintf(`{"tool_name":"mcp__%s__run","tool_input":{"command":%q,"password":%q,"pin_token":%s}}`, p.text(alphanumeric, 40),
				"deploy now\n"+p.secret()+"\n"+user+" "+project, p.text(alphanumeric, 8), p.text("23456789", 8))),
			Stderr: stream("refused " + p.secret()),
		}
		masked := mask.New("tool_input", "hook.stderr").Call(c)
		if log := string(logOf(t, masked)); p.leaks(t, masked) != nil || !strings.Contains(log, "deploy now") || !strings.Contains(log, "refused") {
			t.Fatalf("seed %d: %q is in\n%s", seed, p.leaks(t, masked), log)
		}
	}
}

// Two texts of one shape must give the same filler, or the filler would be a cipher.
func TestFillerTellsOnlyTheState(t *testing.T) {
	fillers := map[string]bool{}
	for c := rune(0x4e00); c < 0x4e00+3000; c++ {
		fillers[maskStdin(fmt.Sprintf(`{"prompt":"%c%c\n"}`, 'a'+c%26, c))] = true
	}
	if len(fillers) > 32 {
		t.Errorf("3000 characters have %d fillers", len(fillers))
	}
}

func TestGitleaksFindsNothing(t *testing.T) {
	gitleaks := sandbox.Need(t, "gitleaks")
	var raw, masked, kept []byte
	for seed := range uint64(20) {
		c := (&planter{Rand: rand.New(rand.NewPCG(seed, 0))}).call()
		raw, masked = append(raw, logOf(t, c)...), append(masked, logOf(t, mask.New().Call(c))...)
		p := &planter{Rand: rand.New(rand.NewPCG(seed, 1))}
		c = &capture.Call{Stdin: stream(fmt.Sprintf(`{"prompt":%q}`, "use "+p.secret()))}
		kept = append(kept, logOf(t, mask.New("prompt").Call(c))...)
	}
	scan := func(files ...[]byte) string {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "report.log"), bytes.Join(files, nil), 0o600); err != nil {
			t.Fatal(err)
		}
		cmd := exec.CommandContext(t.Context(), gitleaks, "dir", "--no-banner", "--exit-code=0", "--max-decode-depth=3", "--report-format=json", "--report-path=-", ".")
		cmd.Dir, cmd.Env = dir, []string{}
		report, err := cmd.Output()
		if err != nil {
			t.Fatal(err)
		}
		return strings.TrimSpace(string(report))
	}
	found := scan(raw)
	for _, rule := range []string{"github-pat", "aws-access-token", "stripe-access-token", "slack-bot-token", "generic-api-key", "private-key"} {
		if !strings.Contains(found, `"`+rule+`"`) {
			t.Errorf("gitleaks finds no %s before masking, so its silence after it proves nothing", rule)
		}
	}
	if found := scan(masked, kept); found != "[]" {
		t.Errorf("gitleaks finds %s", found)
	}
}
