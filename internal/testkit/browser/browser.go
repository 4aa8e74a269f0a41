//go:build linux

// Package browser drives a real Chromium for tests, by the DevTools protocol on a pair of pipes.
// The browser resolves no name, so it can reach only files and 127.0.0.1.
package browser

import (
	"bufio"
	"cmp"
	"encoding/base64"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/tidwall/gjson"

	"hookcap/internal/testkit/sandbox"
)

const patience = time.Minute

// A Tab is the one tab of a browser. The test fails if its page throws, logs an error or breaks its own policy.
type Tab struct {
	// Requests lists the addresses that pages have asked for.
	Requests []string
	// Complaints holds the errors so far. A test that expects some takes them out.
	Complaints []string

	t       testing.TB
	to      *os.File
	from    *os.File
	answers *bufio.Reader
	session string
	sent    int64
}

// Start starts a browser, which ends with the test.
func Start(t testing.TB) *Tab {
	t.Helper()
	profile := t.TempDir()
	cmd := exec.Command(sandbox.Need(t, "chromium"), "--headless", "--remote-debugging-pipe", "--user-data-dir="+profile,
		"--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
	if os.Geteuid() == 0 {
		cmd.Args = append(cmd.Args, "--no-sandbox") // it does not start as root otherwise
	}
	theirIn, to := pipe(t)
	from, theirOut := pipe(t)
	cmd.Env, cmd.ExtraFiles = []string{"HOME=" + profile, "PATH=/usr/bin:/bin", "TZ=UTC"}, []*os.File{theirIn, theirOut}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	_, _ = theirIn.Close(), theirOut.Close()
	b := &Tab{t: t, to: to, from: from, answers: bufio.NewReader(from)}
	t.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_ = cmd.Wait()
		if len(b.Complaints) > 0 {
			t.Errorf("the page complained: %q", b.Complaints)
		}
	})
	target := b.Call("Target.createTarget", `{"url":"about:blank"}`).Get("targetId").Str
	b.session = b.Call("Target.attachToTarget", `{"targetId":%s,"flatten":true}`, target).Get("sessionId").Str
	for _, domain := range []string{"Runtime", "Log", "Network"} {
		b.Call(domain+".enable", `{}`)
	}
	b.Resize(1280, 800)
	return b
}

// For makes the tab report to a subtest, until that ends.
func (b *Tab) For(t testing.TB) *Tab {
	parent := b.t
	b.t, b.Requests = t, nil
	t.Cleanup(func() { b.t = parent })
	return b
}

func pipe(t testing.TB) (r, w *os.File) {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = r.Close(), w.Close() })
	return r, w
}

// format is like Sprintf with only %s, for JSON and JavaScript: it writes each value as JSON.
func format(text string, values ...any) string {
	encoded := make([]any, len(values))
	for i, value := range values {
		encoded[i], _ = json.Marshal(value)
	}
	return fmt.Sprintf(text, encoded...)
}

// Call calls a method of the protocol. Each %s in params takes a value, as JSON.
func (b *Tab) Call(method, params string, values ...any) gjson.Result {
	b.t.Helper()
	b.sent++
	head := format(`"id":%s,"method":%s`, b.sent, method)
	if b.session != "" {
		head += format(`,"sessionId":%s`, b.session)
	}
	_, err := fmt.Fprintf(b.to, `{%s,"params":%s}`+"\x00", head, format(params, values...))
	for _ = b.from.SetReadDeadline(time.Now().Add(patience)); err == nil; {
		var line string
		line, err = b.answers.ReadString(0)
		message := gjson.Parse(line)
		switch event := message.Get("method").Str; {
		case event == "Network.requestWillBeSent":
			b.Requests = append(b.Requests, message.Get("params.request.url").Str)
		case event == "Runtime.exceptionThrown", event == "Log.entryAdded" && message.Get("params.entry.level").Str == "error":
			b.Complaints = append(b.Complaints, message.Get("params").Raw)
		case message.Get("id").Int() != b.sent:
		case message.Get("error").Exists():
			err = fmt.Errorf("%s", message.Get("error.message").Str)
		default:
			return message.Get("result")
		}
	}
	b.t.Fatalf("%s: %v", method, err)
	return gjson.Result{}
}

// Eval returns the value of JavaScript. Each %s in it takes a value, as JSON.
func (b *Tab) Eval(script string, values ...any) gjson.Result {
	b.t.Helper()
	result := b.Call("Runtime.evaluate", `{"expression":%s,"returnByValue":true,"awaitPromise":true}`, format(script, values...))
	if thrown := result.Get("exceptionDetails"); thrown.Exists() {
		b.t.Fatalf("%s threw %s", format(script, values...), thrown.Get("exception.description").Str)
	}
	return result.Get("result.value")
}

// Wait waits until a condition in JavaScript holds.
func (b *Tab) Wait(condition string, values ...any) {
	b.t.Helper()
	for deadline := time.Now().Add(patience / 3); !b.Eval("Boolean("+condition+")", values...).Bool(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.t.Fatalf("it never came true that %s; the page says:\n%.3000s", format(condition, values...), b.Text("body"))
		}
	}
}

// Open loads a page anew.
func (b *Tab) Open(url string) {
	b.t.Helper()
	for _, next := range []string{"about:blank", url} {
		b.Call("Page.navigate", `{"url":%s}`, next)
		b.Wait(`document.readyState == "complete" && (location.protocol == "about:") == %s`, next != url)
	}
}

// Text returns what can be seen of the elements that fit a selector, each on its own lines.
func (b *Tab) Text(selector string) string {
	b.t.Helper()
	return b.Eval(`[...document.querySelectorAll(%s)].filter(e => e.checkVisibility()).map(e => e.innerText).join("\n")`, selector).Str
}

// Click moves the mouse to the first element that fits a selector and holds a text, and clicks.
func (b *Tab) Click(selector, text string) {
	b.t.Helper()
	at := b.Eval(`{
		const e = [...document.querySelectorAll(%s)].find(e => e.checkVisibility() && e.textContent.includes(%s));
		e.scrollIntoView({block: "nearest"});
		const box = e.getBoundingClientRect();
		[box.x + box.width / 2, box.y + box.height / 2]
	}`, selector, text).Array()
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		b.Call("Input.dispatchMouseEvent", `{"type":%s,"x":%s,"y":%s,"button":"left","clickCount":1}`, kind, at[0].Num, at[1].Num)
	}
}

// Press presses keys, such as "j" or "ArrowDown".
func (b *Tab) Press(keys ...string) {
	b.t.Helper()
	for _, key := range keys {
		text := ""
		if len([]rune(key)) == 1 {
			text = key
		}
		b.Call("Input.dispatchKeyEvent", `{"type":"keyDown","key":%s,"text":%s}`, key, text)
		b.Call("Input.dispatchKeyEvent", `{"type":"keyUp","key":%s}`, key)
	}
}

// Type presses the key of each character.
func (b *Tab) Type(text string) {
	b.t.Helper()
	for _, r := range text {
		b.Press(string(r))
	}
}

// Resize sets the size of the window.
func (b *Tab) Resize(width, height int) {
	b.t.Helper()
	b.Call("Emulation.setDeviceMetricsOverride", `{"width":%s,"height":%s,"deviceScaleFactor":1,"mobile":false}`, width, height)
}

// Prefer sets the system's colour scheme, "light" or "dark".
func (b *Tab) Prefer(scheme string) {
	b.t.Helper()
	b.Call("Emulation.setEmulatedMedia", `{"features":[{"name":"prefers-color-scheme","value":%s}]}`, scheme)
}

// Screenshot writes what the window shows to a PNG file.
func (b *Tab) Screenshot(path string) {
	b.t.Helper()
	png, err := base64.StdEncoding.DecodeString(b.Call("Page.captureScreenshot", `{}`).Get("data").Str)
	if err = cmp.Or(err, os.WriteFile(path, png, 0o644)); err != nil {
		b.t.Fatal(err)
	}
}
