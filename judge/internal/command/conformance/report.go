package conformance

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"botarena/judge/internal/games/external"
	"botarena/judge/internal/text"
)

// A report is the steps so far. It prints each as it comes, or all as JSON at the end.
type report struct {
	out    io.Writer
	asJSON bool
	strict bool // a warning does not pass
	steps  []finding
	warned bool
	failed []string // their names, quoted
}

// A finding is a step as schema/check.schema.json has it.
type finding struct {
	Step     string   `json:"step"`
	Verdict  string   `json:"verdict"`
	Summary  string   `json:"summary"`
	Evidence []string `json:"evidence,omitempty"`
}

func (r *report) add(s step, tried string, flaw error) {
	if flaw == nil {
		r.steps = append(r.steps, finding{s.name, "ok", tried, nil})
		r.printf("ok    %-12s  %s\n", s.name, tried)
		return
	}
	summary, rest, _ := strings.Cut(flaw.Error(), "\n")
	if _, hasFix := errors.AsType[*external.Error](flaw); !hasFix {
		rest += "\nFix: " + s.fix + "."
	}
	rest = strings.ReplaceAll(strings.TrimSpace(rest), "\n  ", "\n")
	if _, mild := errors.AsType[warning](flaw); mild {
		r.steps, r.warned = append(r.steps, finding{s.name, "warn", summary, []string{rest}}), true
		r.printf("WARN  %-12s  %s\n\n      %s\n\n", s.name, summary, rest)
		return
	}
	r.steps, r.failed = append(r.steps, finding{s.name, "fail", summary, []string{rest}}), append(r.failed, strconv.Quote(s.name))
	r.printf("FAIL  %-12s  %s\n\n      %s\n\n", s.name, summary, strings.ReplaceAll(rest, "\n", "\n      "))
}

// finish reports whether every step passed. In JSON, the referee takes a bot's place.
func (r *report) finish(game string) (passed bool, err error) {
	verdict := "ok"
	passed = len(r.failed) == 0
	switch {
	case passed && r.warned:
		verdict, passed = "warn", !r.strict
		r.printf("\nThe referee works, with a warning.\n")
	case passed:
		r.printf("\nThe referee passed every step.\n")
	default:
		verdict = "fail"
		r.printf("\nThe referee failed at %s. Fix that, and check again.\n", text.And(r.failed))
	}
	if r.asJSON {
		encoder := json.NewEncoder(r.out)
		encoder.SetIndent("", "  ")
		referee := map[string]any{"name": "referee", "verdict": verdict, "steps": r.steps}
		err = encoder.Encode(map[string]any{"game": game, "bots": []any{referee}, "copies": []any{}})
	}
	return passed, err
}

func (r *report) printf(format string, args ...any) {
	if !r.asJSON {
		io.WriteString(r.out, text.Block(fmt.Sprintf(format, args...)))
	}
}
