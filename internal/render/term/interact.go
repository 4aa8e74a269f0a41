package term

import (
	"bufio"
	"fmt"
	"os"
	"strings"

	"hookcap/internal/phrase"
)

// Confirm asks a yes-or-no question on stderr. Anything but a yes is a no, and so is having nobody to ask.
func Confirm(question string) bool {
	if !IsTerminal(os.Stdin) {
		return false
	}
	fmt.Fprintf(os.Stderr, "%s [y/N] ", question)
	answer, _ := bufio.NewReader(os.Stdin).ReadString('\n')
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes"
}

// Progress is a one-line bar on stderr. It draws nothing unless that is a terminal.
// It is written here because the progress bar libraries link net/http, whose
// start-up every hook call would pay for.
type Progress struct {
	out   *Printer
	drawn int // columns to wipe
}

// NewProgress returns a bar that is not drawn yet.
func NewProgress() *Progress { return &Progress{out: NewPrinter(os.Stderr)} }

// Set draws the bar at done out of total, followed by a label.
func (p *Progress) Set(done, total int, label string) {
	const barWidth = 20
	bar := p.out.Bar(float64(done), float64(total), barWidth)
	p.Say(fmt.Sprintf("[%-*s] %d/%d %s", barWidth, bar, done, total, label))
}

// Say draws a line with no bar, for work whose size is not known.
func (p *Progress) Say(line string) {
	if p.out.Width > 0 {
		p.draw(phrase.Cut(phrase.Line(line), p.out.Width-1))
	}
}

// Clear wipes the bar, so that other output can take its line.
func (p *Progress) Clear() {
	if p.drawn > 0 {
		p.draw("")
	}
}

func (p *Progress) draw(line string) {
	_, _ = fmt.Fprintf(p.out, "\r%*s\r%s", p.drawn, "", line)
	_ = p.out.Flush() // a lost bar loses nothing
	p.drawn = phrase.Width(line)
}
