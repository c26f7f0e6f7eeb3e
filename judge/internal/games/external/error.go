package external

import (
	"fmt"
	"strings"

	"botarena/judge/internal/text"
)

// quoteBytes is how much of a protocol line an Error shows.
const quoteBytes = 300

// An Error is a referee's failure.
type Error struct {
	Command string // the referee's, shortened
	During  string // the deal, if a game was on
	What    string
	Fix     string

	Sent   string // the judge's last line
	Line   string // the referee's offending line, if there is one
	Stderr string // the end of it

	// AfterReply says that it had been sent replies in this game, so that other
	// games may not meet the failure.
	AfterReply bool
	// Input is the lines that take a new process through this game, from hello on.
	Input []byte
}

func mistake(fix, format string, args ...any) *Error {
	return &Error{What: fmt.Sprintf(format, args...), Fix: fix}
}

func (e *Error) Error() string {
	var b strings.Builder
	fmt.Fprintf(&b, "the referee (%s) %s", text.Line(e.Command), text.Line(e.What))
	row := func(label, value string) {
		if value != "" {
			fmt.Fprintf(&b, "\n  %-12s %s", label+":", text.Line(text.Clip(value, quoteBytes)))
		}
	}
	row("during", e.During)
	row("it was sent", e.Sent)
	row("it wrote", e.Line)
	if stderr := strings.TrimSpace(e.Stderr); stderr != "" {
		b.WriteString("\n  the end of its stderr:\n    " + strings.ReplaceAll(text.Block(stderr), "\n", "\n    "))
	}
	fmt.Fprintf(&b, "\n  Fix: %s. No bot is to blame.", text.Line(e.Fix))
	return b.String()
}
