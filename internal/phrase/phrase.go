// Package phrase makes the small pieces that messages are built from: counts, sizes,
// and text that is cut to fit or escaped.
//
// Text from a capture or a settings file is a stranger's. It reaches the screen
// only through [Line] or [Block].
package phrase

import (
	"fmt"
	"time"

	"github.com/mattn/go-runewidth"
)

// Count returns a number with its noun: "1 call", "2 calls".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Size returns a number of bytes in a unit that suits it.
func Size(n int64) string {
	switch {
	case n < 10<<10:
		return Count(int(n), "byte")
	case n < 1<<20:
		return fmt.Sprintf("%d KiB", n>>10)
	}
	return fmt.Sprintf("%.1f MiB", float64(n)/(1<<20))
}

// Duration returns d in a few characters.
func Duration(d time.Duration) string {
	switch {
	case d < time.Second:
		return fmt.Sprintf("%dms", d.Round(time.Millisecond).Milliseconds())
	case d < 100*time.Second:
		return fmt.Sprintf("%.1fs", d.Seconds())
	}
	return fmt.Sprintf("%.0fs", d.Seconds())
}

// Width returns the number of terminal columns that text takes. In ASCII text a control character counts as one.
func Width(text string) int {
	for i := range len(text) {
		if text[i] >= 0x80 {
			return runewidth.StringWidth(text)
		}
	}
	return len(text)
}

// Cut shortens text to at most width columns, and marks the cut.
func Cut(text string, width int) string {
	if Width(text) <= width {
		return text
	}
	return runewidth.Truncate(text, width, "...")
}
