package cli_test

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"hookcap/capture"
	"hookcap/internal/jsonstr"
	"hookcap/internal/testkit/browser"
	"hookcap/internal/testkit/sandbox"
)

// viewCall is a hook's answer to the nth Bash call of a session.
func viewCall(n int, command, hook string, took time.Duration, exit int, stderr string) *capture.Call {
	c := &capture.Call{
		ID: fmt.Sprintf("%s-%d", hook, n), Time: time.Unix(1_700_000_000+int64(n)*60, 0), Host: "claude",
		Command: capture.Command{Text: hook, Args: []string{"/bin/sh", "-c", hook}}, Context: capture.Context{Dir: "/home/dev/shop", OS: "linux"},
		Result: capture.Result{Status: capture.Exited, ExitCode: exit, Duration: took, StdinClosed: true},
	}
	c.Stdin.Data = fmt.Appendf(nil, `{"session_id":"s%d","hook_event_name":"PreToolUse","tool_name":"Bash","tool_input":{"command":%s},"tool_use_id":"t%d"}`, n/4, jsonstr.Quote(command), n)
	c.Stderr.Data = []byte(stderr)
	return c
}

// viewLog writes calls to a file in the project.
func viewLog(t *testing.T, b *sandbox.Box, calls ...*capture.Call) string {
	t.Helper()
	var log strings.Builder
	for _, c := range calls {
		if err := capture.NewWriter(&log).WriteCall(c); err != nil {
			t.Fatal(err)
		}
	}
	b.Write("calls.log", log.String())
	return "calls.log"
}

// viewPage runs view or export, and returns the address of the page.
func viewPage(t *testing.T, b *sandbox.Box, args ...string) string {
	t.Helper()
	b.Hookcap(append(args, "-o", "page.html")...).Want(t, 0)
	return "file://" + filepath.Join(b.Project, "page.html")
}

func wantShown(t *testing.T, tab *browser.Tab, selector string, texts ...string) {
	t.Helper()
	shown := tab.Text(selector)
	for _, text := range texts {
		if !strings.Contains(shown, text) {
			t.Errorf("%s lacks %q:\n%.2000s", selector, text, shown)
		}
	}
}

func wantRows(t *testing.T, tab *browser.Tab, subjects ...string) {
	t.Helper()
	if got, want := tab.Text(".row .mono"), strings.Join(subjects, "\n"); got != want {
		t.Errorf("the list has %q, want %q", got, want)
	}
}

func wantChosen(tab *browser.Tab, id string) {
	tab.Wait(`location.hash == %s && document.querySelector("#call h3 a").textContent == %s`, "#"+id, "#"+id)
}

func TestView(t *testing.T) {
	t.Parallel()
	const ms, japanese = time.Millisecond, "# 掃除（一時）\nrm -rf build"
	tab := browser.Start(t)
	shop := func() []*capture.Call {
		second, background, sjis := viewCall(1, "make", "lint", 300*ms, 0, ""), viewCall(1, "make", "notify", 9000*ms, 0, ""), viewCall(4, "cat .env", "guard", 20*ms, 2, "\x95\x5c")
		second.Time, background.Hook, sjis.Context.CodePage = second.Time.Add(100*ms), &capture.Definition{Async: true}, 932
		escaped := viewCall(5, "date", "guard", 20*ms, 0, "")
		escaped.Stdout.Data = []byte(`{"systemMessage":"\u7981\u6b62"}`)
		return []*capture.Call{
			viewCall(1, "make", "guard", 100*ms, 0, ""), background, second,
			viewCall(2, japanese, "guard", 20*ms, 2, "too wide"), viewCall(2, japanese, "lint", 50*ms, 0, ""),
			viewCall(3, "ls", "guard", 20*ms, 0, ""), viewCall(3, "ls", "lint", 10*ms, 1, "lint broke"), sjis, escaped,
		}
	}
	run := func(name string, test func(*testing.T, *sandbox.Box, *browser.Tab)) {
		t.Run(name, func(t *testing.T) { test(t, sandbox.New(t), tab.For(t)) })
	}

	run("clicks", func(t *testing.T, b *sandbox.Box, tab *browser.Tab) {
		page := viewPage(t, b, "view", viewLog(t, b, shop()...), "--codepage", "cp932")
		tab.Open(page)
		wantChosen(tab, "lint-3") // the first that went wrong, though a block came before it
		wantShown(t, tab, "#call", "went ahead unchecked", "lint broke", "hookcap replay calls.log --id lint-3", `"command": "ls"`)
		tab.Click(".row", "掃除")
		wantChosen(tab, "guard-2")
		wantShown(t, tab, "#action", "was blocked: one of the 2 hooks", "to model", "too wide")
		wantShown(t, tab, ".picture .blamed", "5C", `\n`, "噂")
		tab.Click(".lane", "lint")
		wantChosen(tab, "lint-2")
		wantShown(t, tab, "#call", "Another hook's answer prevailed", "掃除")
		tab.Click(".row", ".env")
		wantShown(t, tab, ".stream", "decoded from cp932", "表")

		tab.Click(".row", "make")
		wantShown(t, tab, "#action", "waited 400 ms, longest for lint", "in the background")
		if bars := tab.Eval(`[...document.querySelectorAll(".track i")].map(bar => bar.getBoundingClientRect().left)`).Array(); bars[0].Num != bars[1].Num || bars[2].Num <= bars[0].Num {
			t.Errorf("two hooks start together and the third later, but their bars start at %v", bars)
		}
		tab.Click("#tabs button", "Time by hook")
		wantShown(t, tab, "#hooks h2", "waited 510 ms")
		if got := strings.Join(strings.Fields(tab.Text("#hooks td:nth-child(-n+2)")), " "); got != "lint PreToolUse 350 ms guard PreToolUse 160 ms notify PreToolUse 0 ms" {
			t.Errorf("time by hook: %s", got)
		}
		tab.Click("#hooks button", "notify")
		wantRows(t, tab, "make")
		wantChosen(tab, "notify-1")

		tab.Open(page + "#guard-5")
		wantChosen(tab, "guard-5")
		tab.Click("#kinds button", "Blocked")
		wantRows(t, tab, `# 掃除（一時）\nrm -rf build`, "cat .env")
		tab.Open(page + "#nobody")
		wantShown(t, tab, "#notes", "no call with the id")
		for _, url := range tab.Requests {
			if !strings.HasPrefix(url, page) && !strings.HasPrefix(url, "data:") {
				t.Errorf("the page fetched %s", url)
			}
		}
	})

	run("nothing is said to be missing that is there", func(t *testing.T, b *sandbox.Box, tab *browser.Tab) {
		nul := viewCall(1, "ls", "guard", ms, 0, "")
		nul.Stdout.Data = []byte(`{"systemMessage":"a\u0000b"}`)
		log := viewLog(t, b, nul)
		tab.Open(viewPage(t, b, "view", log))
		if tab.Type("/ls"); strings.Contains(tab.Text("#count"), "cut") {
			t.Errorf("nothing was cut, but the page says: %s", tab.Text("#count"))
		}
		tab.Open(viewPage(t, b, "view", log, "--grep", "absent"))
		wantShown(t, tab, "main:not([hidden])", "Nothing passes the filters")
	})

	run("keys", func(t *testing.T, b *sandbox.Box, tab *browser.Tab) {
		tab.Open(viewPage(t, b, "view", viewLog(t, b, shop()...)))
		for _, step := range [][2]string{{"ArrowLeft", "guard-3"}, {"ArrowUp", "guard-2"}, {"ArrowRight", "lint-2"}, {"End", "guard-5"}, {"Home", "guard-1"}, {"j", "guard-2"}, {"n", "lint-3"}} {
			tab.Press(step[0])
			wantChosen(tab, step[1])
		}
		for text, row := range map[string]string{"禁止": "date", "表": "cat .env", "LINT BROKE": "ls", "時）": `# 掃除（一時）\nrm -rf build`} {
			tab.Type("/" + text)
			wantRows(t, tab, row)
			tab.Press("Escape")
		}
		tab.Type("/too (wide")
		wantShown(t, tab, "main", "Nothing passes the filters")
		tab.Click("#reset", "")
		wantShown(t, tab, "#count", "5 actions, 9 calls")
		tab.Type("/wide")
		wantShown(t, tab, "mark", "wide")
	})

	run("narrow and dark", func(t *testing.T, b *sandbox.Box, tab *browser.Tab) {
		long := strings.Repeat("長", 300) + strings.Repeat("x", 100<<10)
		tab.Open(viewPage(t, b, "view", viewLog(t, b, viewCall(1, long, long[:1200], ms, 1, long))))
		const colour = `getComputedStyle(document.body).backgroundColor`
		tab.Prefer("light")
		light := tab.Eval(colour).Str
		if tab.Prefer("dark"); tab.Eval(colour).Str == light {
			t.Error("dark is light")
		}
		tab.Resize(360, 700)
		defer tab.Resize(1280, 800)
		if wide := tab.Eval(`[document.documentElement, ...document.querySelectorAll("#detail, #list")].filter(e => e.scrollWidth > e.clientWidth).map(e => e.id || e.tagName).join()`).Str; wide != "" {
			t.Errorf("%s scrolls sideways", wide)
		}
		wantShown(t, tab, ".stream", "36 KiB more, cut from this page", "--raw stderr")
		tab.Type("/absent")
		wantShown(t, tab, "main", "cut from 1 action was not searched")
	})

	run("many", func(t *testing.T, b *sandbox.Box, tab *browser.Tab) {
		var calls []*capture.Call
		for n := range 2000 {
			calls = append(calls, viewCall(n, fmt.Sprint("step ", n), "guard", ms, map[int]int{1200: 1}[n], ""))
		}
		tab.Open(viewPage(t, b, "view", viewLog(t, b, calls...)))
		wantShown(t, tab, "[aria-selected=true]", "step 1200")
		tab.Eval(`document.getElementById("list").scrollTop = 1e9`)
		tab.Wait(`document.getElementById("rows").lastChild.textContent.includes("step 1999")`)
		if rows := tab.Eval(`document.querySelectorAll(".row").length`).Int(); rows > 40 {
			t.Errorf("%d rows are drawn", rows)
		}
	})

	run("markup", func(t *testing.T, b *sandbox.Box, tab *browser.Tab) {
		const markup = `</script><!--<script>"'><img src=x onerror=planted=1><planted>{{data}}{{script}}$&` + "\u202e\x00"
		quoted := string(jsonstr.Quote(markup))
		everywhere, judged := &capture.Call{Hook: &capture.Definition{}, World: &capture.World{}}, viewCall(1, markup, markup, ms, 2, markup)
		plant(reflect.ValueOf(everywhere), markup)
		everywhere.Result.Status, everywhere.Time = capture.Exited, judged.Time
		everywhere.Stdin.Data = []byte(strings.ReplaceAll(`{"session_id":$,"hook_event_name":$,"tool_name":$,"tool_input":{$:$}}`, "$", quoted))
		judged.ID, judged.Context.Env = "2"+markup, map[string]string{"CLAUDE_PLUGIN_ROOT": "/<planted>", "LANG": markup}
		answered := viewCall(2, "ls", "guard", ms, 0, "")
		answered.Stdout.Data = []byte(`{"systemMessage":` + quoted + `,` + quoted + `:1,"decision":"block","reason":` + quoted + `}`)
		b.Write("<planted>.log", b.Read(viewLog(t, b, everywhere, judged, answered, viewCall(3, "ls", "guard", ms, 1, markup))))
		tab.Open(viewPage(t, b, "view", "<planted>.log"))
		const intruders = `document.querySelectorAll("planted, img").length + document.scripts.length - 1 + ("planted" in window) + /[\0\u202e]/.test(document.body.innerText)`
		tab.Press("Home")
		for range 4 {
			wantShown(t, tab, "#detail", `<img src=x onerror=planted=1><planted>{{data}}{{script}}$&\u202e\x00`)
			if tab.Eval(intruders).Int() != 0 {
				t.Errorf("text became markup in %s", tab.Text("#call h3"))
			}
			tab.Press("j")
		}
		if tab.Click("#tabs button", "Time"); tab.Eval(intruders).Int() != 0 {
			t.Error("text became markup in the table of hooks")
		}
		// The policy would hold even if the script made a mistake.
		refused := tab.Eval(`Promise.allSettled([(async () => document.body.innerHTML = "<b>")(), fetch("data:,")]).then(all => all.map(x => x.status).join())`).Str
		if tab.Eval("0"); refused != "rejected,rejected" || !strings.Contains(fmt.Sprint(tab.Complaints), "Content Security Policy") {
			t.Errorf("markup and a fetch were %s, with the complaints %q", refused, tab.Complaints)
		}
		tab.Complaints = nil
	})

	run("export", func(t *testing.T, b *sandbox.Box, tab *browser.Tab) {
		b.Write("payroll.log", b.Read(viewLog(t, b, shop()...))+"damage\n")
		tab.Open(viewPage(t, b, "export", "payroll.log", "--id", "lint-2"))
		wantShown(t, tab, "body", "masked", "calls may be missing", "may hold others", "was blocked: one of the 2 hooks", "1 action, 2 calls")
		for _, private := range []string{"掃除", "too wide", "/home/dev", "shop", "payroll", b.Project} {
			if strings.Contains(b.Read("page.html"), private) {
				t.Errorf("the export holds %q", private)
			}
		}
	})

	run("follow", func(t *testing.T, b *sandbox.Box, tab *browser.Tab) {
		call := func(n int, hook string, exit int) {
			b.Feed(string(viewCall(n, fmt.Sprint("step ", n), "", 0, 0, "").Stdin.Data), "wrap", "-c", hook).Want(t, exit)
		}
		cmd := b.Command(sandbox.Binary(t), "view", "--follow")
		cmd.Env = append(cmd.Env, "BROWSER="+b.Write("browser", "#!/bin/sh\necho \"$1\" >opened.tmp; mv opened.tmp opened\n"))
		out, _ := cmd.StdoutPipe()
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		url, _ := bufio.NewReader(out).ReadString('\n')
		url = strings.TrimSpace(url)
		tab.Open(url)
		wantShown(t, tab, "body", "live", "No hook calls here yet", "hookcap on")
		call(1, "true", 0)
		tab.Wait(`document.querySelector("#action h2")?.textContent == "step 1"`)
		chosen := tab.Eval("location.hash").Str
		call(1, "exit 2", 2) // a later hook of the same action
		call(2, "false", 1)
		tab.Wait(`document.querySelectorAll(".row").length == 2`)
		wantShown(t, tab, "[aria-selected=true]", "step 1", "2 hooks", "blocked")
		wantChosen(tab, chosen[1:])

		// The browser was given a file that leads to the page, and not the secret address.
		tab.Open("file://" + strings.TrimSpace(b.Read("opened")))
		tab.Wait(`location.href.startsWith(%s) && document.querySelector("#action h2")?.textContent == "step 2"`, url)
		call(3, "true", 0) // once it shows, this page is connected too
		tab.Wait(`document.querySelectorAll(".row").length == 3`)
		if err := errors.Join(cmd.Process.Signal(os.Interrupt), cmd.Wait()); err != nil {
			t.Error(err)
		}
		tab.Wait(`document.getElementById("notes").textContent.includes("hookcap has stopped")`)
		wantRows(t, tab, "step 1", "step 2", "step 3")
	})
}

// plant sets every string and stream in a value.
func plant(v reflect.Value, text string) {
	switch v.Kind() {
	case reflect.Pointer:
		plant(v.Elem(), text)
	case reflect.String:
		v.SetString(text)
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				plant(value, text)
			}
		}
	case reflect.Slice:
		if v.Type() == reflect.TypeFor[[]byte]() {
			v.SetBytes([]byte(text))
		} else {
			v.Set(reflect.MakeSlice(v.Type(), 1, 1))
			plant(v.Index(0), text)
		}
	}
}
