package check

import (
	"slices"
	"strings"
)

// A report is what --json prints.
type report struct {
	Game   string      `json:"game"`
	Bots   []botReport `json:"bots"`
	Copies []likeness  `json:"copies"`
}

type botReport struct {
	Name    string       `json:"name"`
	Verdict Verdict      `json:"verdict"`
	Steps   []stepReport `json:"steps"`
}

type stepReport struct {
	Step     string   `json:"step"`
	Verdict  Verdict  `json:"verdict"`
	Summary  string   `json:"summary"`
	Evidence []string `json:"evidence,omitempty"`
}

// MarshalText gives "ok", "warn" or "fail".
func (v Verdict) MarshalText() ([]byte, error) { return []byte(strings.ToLower(marks[v])), nil }

// worst lists the steps that gave the bot its verdict.
func (r botReport) worst() []stepReport {
	return slices.DeleteFunc(slices.Clone(r.Steps), func(s stepReport) bool { return s.Verdict != r.Verdict })
}
