package report

import (
	"regexp"

	"botarena/judge/internal/game"
	"botarena/judge/internal/text"
)

// faultsOfKind counts a bot's faults of one kind, and shows the first.
type faultsOfKind struct {
	fault
	Count int    `json:"count"`
	Game  string `json:"game"`
	Seat  int    `json:"seat"`
}

type fault struct {
	Kind   game.FaultKind `json:"kind"`
	What   string         `json:"what"`
	Fix    string         `json:"cure,omitempty"`
	Error  string         `json:"error,omitempty"` // its type
	Output string         `json:"output,omitempty"`
	// Withheld says that there is output, which this page may not hold.
	Withheld bool `json:"withheld,omitempty"`
}

// newFault holds the bot's own words only if the page is private.
func (p *page) newFault(f *game.Fault, private bool) *fault {
	if f == nil {
		return nil
	}
	shown := &fault{Kind: f.Kind, What: text.Line(f.What), Fix: text.Line(f.Fix), Withheld: !private && f.Output != ""}
	if private {
		shown.Output = text.Block(f.Output)
	}
	if f.Kind == game.Crash {
		shown.Error = errorType(f.Output)
	}
	if f.Kind == game.Crash && f.Output != "" && !private {
		shown.Fix = "" // it names the files and modules in the log
	}
	if p.anonymous {
		shown.anonymize()
	}
	return shown
}

// errorTypes matches how Python, JavaScript, Java, C++, Go and Rust name what
// ended a program. It takes one word, and never the message.
var errorTypes = regexp.MustCompile(`(?m)^(?:Exception in thread "[^"]*" |Uncaught )?(?:\w+\.)*([A-Za-z]{0,30}(?:Error|Exception))(?::|$| \[)` +
	`|instance of '(std::[a-z_]{1,30})'|^(panic): |^thread '.*'.* (panic)ked`)

func errorType(stderr string) (name string) {
	for _, match := range errorTypes.FindAllStringSubmatch(stderr, -1) {
		name = match[1] + match[2] + match[3] + match[4]
	}
	return name
}
