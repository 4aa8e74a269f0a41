package probe

import (
	"strings"

	"hookcap/internal/codepage"
	"hookcap/internal/phrase"
	"hookcap/internal/trial"
)

// pageTrap runs a hook as Windows would with a legacy code page.
func pageTrap(page codepage.Page) Trap {
	return Trap{
		Name: page.String(), rule: "probe-codepage", Page: page, diagnosable: true,
		Legend: "Windows code page", when: "under a Windows code page",
		fix: codepage.Input.Fix() + "\nor " + codepage.FixWithoutEditing,
		void: phrase.Obstacle{
			Cause:  "the hook decides otherwise once the payload holds non-ASCII text, even under UTF-8",
			Remedy: "capture such a call and probe that",
		},
		set: func(s *stage) (attempts []attempt, _ error) {
			for _, payload := range baited(s.payload, page, s.base.Objects()) {
				attempts = append(attempts, attempt{conditions{trial.Payload(payload), trial.CodePage(page)}, conditions{trial.Payload(payload)}})
			}
			return attempts, nil
		},
	}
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

// baited returns copies of a payload that a page can damage, and that mean to a guard what it did.
func baited(payload []byte, page codepage.Page, objected bool) [][]byte {
	var all [][]byte
	words, field := bait(page), firstString(payload, textFields...)
	if objected && field != "" && page.Swallows([]byte(words)) {
		// The keyword is not known, so a comment goes before each place where one
		// may start. Its swallowed newline leaves an "n" stuck to the keyword.
		comment := "# " + words + "\n"
		starts := strings.NewReplacer("\n", "\n"+comment, "&& ", "&& "+comment, "; ", "; "+comment, "| ", "| "+comment)
		all = append(all, edit(payload, field, func(text string) string { return comment + starts.Replace(text) }))
	}
	// The quote breaks the JSON, and no page can write the emoji.
	remark := "🚀 " + words + `"x"`
	if field = firstString(payload, append([]string{"tool_input.description"}, textFields[1:]...)...); field == "" {
		// It stands for the text that any payload can hold, as in a folder's name.
		return append(all, addMember(payload, "hookcap_probe", remark))
	}
	return append(all, edit(payload, field, func(text string) string { return text + "\n" + remark }))
}
