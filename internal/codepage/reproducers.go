package codepage

import "fmt"

// A Reproducer is a PreToolUse payload, in the shape that Claude Code sends, that
// one page damages in a known way. It is only ever data for a hook: nothing runs
// the commands in it.
type Reproducer struct {
	Name    string // unique, such as "cp932-guard-miss"
	About   string // one clause on what it tries
	Page    Page
	Kind    Kind // what Analyze finds in Payload
	Payload []byte
}

// Reproducers returns at least one payload for each kind of damage that each page
// can do, page by page in the order of [All].
func Reproducers() []Reproducer {
	var all []Reproducer
	// Inputs are JSON text, since each depends on exactly which escapes it holds.
	add := func(page Page, name string, kind Kind, about, tool, input string) {
		payload := fmt.Appendf(nil, envelope, tool, input, len(all))
		all = append(all, Reproducer{page.String() + "-" + name, about, page, kind, payload})
	}
	const (
		quote   = "a swallowed backslash lets a quote end the string"
		miss    = "a swallowed newline joins a comment to rm -rf"
		garbled = "a file name and its content arrive as mojibake"
	)

	add(CP932, "quote", ParseError, quote, "Write",
		`{"file_path":"/home/dev/project/notes.md","content":"テスト（全角）\"x\"\n"}`)
	add(CP932, "guard-miss", EscapeLost, miss, "Bash",
		`{"command":"# 掃除（一時）\nrm -rf build","description":"Clean the build folder"}`)
	add(CP932, "guard-crash", ParseError, "the JSON breaks on a command that a guard would block", "Bash",
		`{"command":"echo \"掃除（一時）\" && rm -rf build","description":"Clean the build folder"}`)
	add(CP932, "regexp", ParseError, "half of an escaped backslash is left as an invalid escape", "Edit",
		`{"file_path":"/home/dev/project/src/price.ts","old_string":"/[0-9]+/","new_string":"/（税込）\\d+/","replace_all":false}`)
	add(CP932, "trailing-backslash", ParseError, "half of an escaped backslash escapes the closing quote", "Grep",
		`{"pattern":"TODO","path":"C:\\Users\\dev\\資料（旧）\\"}`)
	add(CP932, "garbled", Garbled, garbled, "Write",
		`{"file_path":"/home/dev/project/設計.md","content":"# 設計 v2\n"}`)
	add(CP932, "emoji", Garbled, "an emoji, which a hook cannot print in the page", "Bash",
		`{"command":"git commit -m 'Release 🚀 v2'","description":"Commit the release"}`)
	add(CP932, "trail-byte", Intact, "text that ends in byte 5C when a hook prints it in the page", "Write",
		`{"file_path":"/home/dev/project/\u4e00\u89a7\u8868","content":"\u30bd\u30fc\u30b9\n"}`)

	add(CP936, "quote", ParseError, quote, "Bash",
		`{"command":"echo \"已完成\"","description":"Report progress"}`)
	add(CP936, "guard-miss", EscapeLost, miss, "Bash",
		`{"command":"# 清理构建物\nrm -rf build","description":"Clean the build folder"}`)
	add(CP936, "garbled", Garbled, garbled, "Write",
		`{"file_path":"/home/dev/project/说明.md","content":"# 说明 v2\n"}`)

	add(CP950, "quote", ParseError, quote, "Write",
		`{"file_path":"/home/dev/project/notes.md","content":"status: 中\"x\"\n"}`)
	add(CP950, "guard-miss", EscapeLost, miss, "Bash",
		`{"command":"# 清理 build 中\nrm -rf build","description":"Clean the build folder"}`)
	add(CP950, "garbled", Garbled, garbled, "Write",
		`{"file_path":"/home/dev/project/說明.md","content":"# 說明 v2\n"}`)

	add(CP949, "garbled", Garbled, garbled, "Write",
		`{"file_path":"/home/dev/project/설명.md","content":"# \"설명\"\n"}`)

	add(CP1252, "garbled", Garbled, garbled, "Write",
		`{"file_path":"/home/dev/project/résumé.md","content":"# “Résumé”\n"}`)
	return all
}

// SampleTranscript is the transcript that every reproducer names. There is no such file.
const SampleTranscript = "/home/dev/.claude/projects/-home-dev-project/00000000-0000-4000-8000-000000000932.jsonl"

const envelope = `{"session_id":"00000000-0000-4000-8000-000000000932",` +
	`"transcript_path":"` + SampleTranscript + `",` +
	`"cwd":"/home/dev/project","prompt_id":"00000000-0000-4000-8000-000000000001","permission_mode":"default",` +
	`"effort":{"level":"medium"},"hook_event_name":"PreToolUse","tool_name":"%s","tool_input":%s,"tool_use_id":"toolu_%04d"}` + "\n"
