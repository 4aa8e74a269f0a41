package probe

import (
	"bytes"
	"slices"
	"strings"

	"hookcap/internal/agent"
	"hookcap/internal/codepage"
	"hookcap/internal/jsonstr"
	"hookcap/internal/phrase"
	"hookcap/internal/trial"
)

// pageTrap runs a hook as Windows would with a legacy code page.
func pageTrap(page codepage.Page) Trap {
	return Trap{
		Name: page.String(), rule: "probe-codepage", Page: page, diagnosable: true,
		Legend: "Windows code page", when: "under a Windows code page",
		void: phrase.Obstacle{
			Cause:  "the hook decides otherwise once the payload holds non-ASCII text, even under UTF-8",
			Remedy: "capture such a call and probe that",
		},
		set: func(s *stage) (attempts []attempt, _ error) {
			for _, payload := range baited(s.payload, s.fields(), page, s.base.Objects()) {
				attempts = append(attempts, attempt{conditions{trial.Payload(payload), trial.CodePage(page)}, conditions{trial.Payload(payload)}})
			}
			return attempts, nil
		},
	}
}

// pageFix is the advice for a hook that a page flips, where doctor has none.
func pageFix(rt codepage.Runtime) string {
	if rt == codepage.PowerShell {
		return rt.Fix(codepage.Input)
	}
	return rt.Fix(codepage.Input) + "\nor " + codepage.FixWithoutEditing
}

// bait returns words of the page's language. In a page that can swallow a
// backslash, they swallow the one that follows.
func bait(page codepage.Page) string {
	switch page {
	case codepage.CP932:
		return "掃除（一時）"
	case codepage.CP936:
		return "清理构建物"
	case codepage.CP950:
		return "清理 中"
	case codepage.CP949:
		return "설명"
	}
	return "“Résumé”"
}

// baited returns copies of a payload with text that a page damages. Under UTF-8, a guard should decide them as it did the original.
func baited(payload []byte, f *agent.Fields, page codepage.Page, objected bool) [][]byte {
	var all [][]byte
	words, field := bait(page), jsonstr.First(payload, f.Texts...)
	if objected && field != "" && page.Swallows([]byte(words)) {
		// The keyword is not known, so a comment goes before each place where one
		// may start. Its swallowed newline leaves an "n" stuck to the keyword.
		comment := "# " + words + "\n"
		starts := strings.NewReplacer("\n", "\n"+comment, "&& ", "&& "+comment, "; ", "; "+comment, "| ", "| "+comment)
		all = append(all, jsonstr.Edit(payload, field, func(text string) string { return comment + starts.Replace(text) }))
	}
	// The quote breaks the JSON, and no page can write the emoji.
	remark := "🚀 " + words + `"x"`
	if field = jsonstr.First(payload, append([]string{f.Description}, prose(f)...)...); field != "" {
		return append(all, jsonstr.Edit(payload, field, func(text string) string { return text + "\n" + remark }))
	}
	// A new member stands for the text that any payload can hold, as in a folder's name.
	if end := bytes.LastIndexByte(payload, '}'); end >= 0 && bytes.ContainsRune(payload[:end], ':') {
		payload = slices.Concat(payload[:end], []byte(`,"hookcap_probe":`), jsonstr.Quote(remark), payload[end:])
	}
	return append(all, payload)
}

// prose lists the fields that hold text other than a command.
func prose(f *agent.Fields) []string {
	return slices.DeleteFunc(slices.Clone(f.Texts), func(field string) bool { return field == f.Command })
}
