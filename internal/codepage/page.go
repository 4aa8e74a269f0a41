// Package codepage models what Windows' legacy code pages do to a hook's streams.
//
// An agent sends UTF-8. Python before 3.15 on Windows reads a pipe in the ANSI
// code page, with the surrogateescape error handler. In a double-byte page the last
// byte of a UTF-8 character can pair up with the backslash of a JSON escape, which
// is then lost. PowerShell reads a pipe in the console's page, and can lose a quote too.
// [Runtime.Analyze] finds that damage and [AnalyzeOutput] its mirror image.
// Neither runs a program, and both take any bytes in linear time.
//
// The decoders equal CPython's, which the tests run as the oracle. A page's table
// is built when it is first used.
package codepage

import (
	"fmt"
	"strconv"
	"strings"
)

// A Page is a Windows ANSI code page. The zero Page stands for none, and damages nothing.
type Page struct {
	Number int
}

// The pages that are modelled.
var (
	CP932  = Page{932}  // Japanese
	CP936  = Page{936}  // Simplified Chinese
	CP950  = Page{950}  // Traditional Chinese
	CP949  = Page{949}  // Korean
	CP1252 = Page{1252} // Western European
)

// IsZero reports whether p stands for no page.
func (p Page) IsZero() bool { return p == Page{} }

// All returns the pages that are modelled, the most harmful first.
func All() []Page { return []Page{CP932, CP936, CP950, CP949, CP1252} }

// String returns the name that Python knows the page by, such as "cp932".
func (p Page) String() string { return "cp" + strconv.Itoa(p.Number) }

// Language names the editions of Windows that use the page, such as "Japanese".
func (p Page) Language() string { return p.model().language }

// ByNumber returns the page that Windows knows by number, if it is modelled.
func ByNumber(number int) (Page, bool) {
	page := Page{number}.model().page
	return page, !page.IsZero()
}

// Parse returns the page that a person means by name, whatever its case and
// punctuation. The name of a standard gives the page that Windows uses in its place.
func Parse(name string) (Page, error) {
	var known []string
	for _, page := range All() {
		number := strconv.Itoa(page.Number)
		aliases := strings.Fields(page.model().aliases)
		for _, alias := range append(aliases, number, "cp"+number, "ms"+number, "windows"+number) {
			if fold(alias) == fold(name) {
				return page, nil
			}
		}
		known = append(known, fmt.Sprintf("%s (%s)", page, aliases[0]))
	}
	return Page{}, fmt.Errorf("unknown code page %q; use one of %s", name, strings.Join(known, ", "))
}

func fold(name string) string {
	return strings.NewReplacer("-", "", "_", "", " ", "").Replace(strings.ToLower(name))
}
