package bot

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/cases"

	"botarena/judge/internal/setup"
	"botarena/judge/internal/text"
)

// A Refusal is a submission that can't be launched.
type Refusal struct {
	*setup.Bot
	Label string // what messages call it
	Why   error
}

// LeaveOut warns of each refusal and records it in s, whose Bots must be only
// those that stay.
func LeaveOut(s *setup.Setup, refusals []Refusal, warn func(string)) {
	fold := cases.Fold().String
	taken, settled := map[string]bool{}, map[string]bool{}
	for _, b := range s.AllBots() {
		taken[fold(b.Name)], settled[b.Path] = true, true
	}
	for _, earlier := range s.LeftOut {
		taken[fold(earlier.Name)] = true
	}
	var fresh []Refusal
	for _, r := range refusals {
		if settled[r.Path] { // two entries can name one folder
			continue
		}
		fresh = append(fresh, r)
		// Beside a team that plays, its archive is team.zip.
		name, file := r.Name, CleanName(filepath.Base(r.Path))
		if taken[fold(name)] {
			name = file
		}
		for n := 2; taken[fold(name)]; n++ {
			name = fmt.Sprintf("%s (%d)", file, n)
		}
		taken[fold(name)], settled[r.Path] = true, true
		s.LeftOut = append(s.LeftOut, setup.LeftOut{Name: name, Reason: text.Line(r.Why.Error()), Log: BuildLog(r.Why)})
	}
	warnOf(fresh, "left out", warn)
	slices.SortFunc(s.LeftOut, func(a, b setup.LeftOut) int { return strings.Compare(a.Name, b.Name) })
}

// warnOf warns of each refusal, but only once of each thing that the machine lacks.
func warnOf(refusals []Refusal, fate string, warn func(string)) {
	if warn == nil {
		return
	}
	lacking := map[Unavailable][]string{}
	for _, r := range refusals {
		if lack, ok := errors.AsType[Unavailable](r.Why); ok {
			lacking[lack] = append(lacking[lack], r.Label)
		} else {
			warn(text.Line(fmt.Sprintf("%s is %s: %v", r.Label, fate, r.Why)))
		}
	}
	for _, lack := range slices.Sorted(maps.Keys(lacking)) {
		warn(text.Line(fmt.Sprintf("%v. Until then, %s: %s", lack, fate, text.And(lacking[lack]))))
	}
}
