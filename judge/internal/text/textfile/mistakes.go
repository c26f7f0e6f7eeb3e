package textfile

import (
	"fmt"
	"strings"

	"botarena/judge/internal/text"
)

// MaxShown is how many mistakes one error lists.
const MaxShown = 50

// A Mistake is something wrong at one place, and how to fix it.
type Mistake struct {
	File string
	Line int // 0 if it is the whole file's
	Text string
	// Cause, in place of Text, is an error that may take several lines.
	Cause error
}

func (m Mistake) String() string {
	place := m.File
	if m.Line > 0 {
		place = fmt.Sprintf("%s:%d", m.File, m.Line)
	}
	if m.Cause != nil {
		return text.Line(place) + ": " + text.Block(m.Cause.Error())
	}
	return text.Line(place + ": " + m.Text)
}

// Mistakes is an error that lists them, one to a line.
type Mistakes []Mistake

func (all Mistakes) Error() string {
	var lines []string
	if len(all) > 1 {
		lines = append(lines, "there are several mistakes:") // so that each file:line starts a line
	}
	for _, m := range all[:min(len(all), MaxShown)] {
		lines = append(lines, m.String())
	}
	if len(all) > MaxShown {
		lines = append(lines, "and more: fix these first")
	}
	return strings.Join(lines, "\n")
}

// Err is nil if there are no mistakes.
func (all Mistakes) Err() error {
	if len(all) == 0 {
		return nil
	}
	return all
}
