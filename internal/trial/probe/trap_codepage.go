package probe

import (
	"strings"

	"hookcap/internal/codepage"
)

// pageTrap runs a hook as Windows would with a legacy code page.
func pageTrap(page codepage.Page) Trap {
	return Trap{
		Name: page.String(), rule: "probe-codepage", page: page, diagnosable: true, severity: warning,
		legend: "Windows code page", when: "under a Windows code page",
		fix:  codepage.Input.Fix() + "\nor " + codepage.FixWithoutEditing,
		void: "the hook decides otherwise once the payload holds non-ASCII text, even under UTF-8; capture such a call and probe that",
		set: func(s *stage) ([]attempt, error) {
			var trials []attempt
			for _, payload := range baited(s.plain().payload(), page, s.base.objects()) {
				control := s.plain().withPayload(payload)
				trapped := control
				trapped.page = page
				trials = append(trials, attempt{trapped, &control})
			}
			return trials, nil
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
