package mask

import "hookcap/internal/codepage"

// A request is a text to mask, with all that bears on its filler besides the call's names and folders.
type request struct {
	text, field string
	style       style
	console     codepage.Page
}

// A result is a masked text, and what it adds to the summary.
type result struct {
	text            string
	masked, secrets int
}

// once masks a text unless that has been done before. Most calls repeat the command,
// the paths and the variables of an earlier one, and those are much of the work.
func (r *Redactor) once(q request, rules func(sheet)) string {
	const most, longest = 1024, 8 << 10
	if a, known := r.memo[q]; known {
		r.count(q.field, a.masked)
		r.secrets += a.secrets
		return a.text
	}
	masked, secrets := r.masked[q.field], r.secrets
	text := string(r.mask([]byte(q.text), rules))
	if len(r.memo) == most {
		clear(r.memo)
	}
	if len(text) <= longest {
		r.memo[q] = result{text, r.masked[q.field] - masked, r.secrets - secrets}
	}
	return text
}
