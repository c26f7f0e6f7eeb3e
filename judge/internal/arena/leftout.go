package arena

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/cases"

	"botarena/judge/internal/bot"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/text"
)

// A refusal is a submission that can't be launched.
type refusal struct {
	*setup.Bot
	label string
	why   error
}

// leaveOut warns of each refusal and records it in s, whose Bots must be only
// those that stay.
func (o Options) leaveOut(s *setup.Setup, refusals []refusal) {
	fold := cases.Fold().String
	taken, settled := map[string]bool{}, map[string]bool{}
	for _, b := range s.Bots {
		taken[fold(b.Name)], settled[b.Path] = true, true
	}
	for _, earlier := range s.LeftOut {
		taken[fold(earlier.Name)] = true
	}
	for _, r := range refusals {
		if settled[r.Path] { // two entries can name one folder
			continue
		}
		o.warnf("%s is left out: %v", r.label, r.why)
		// Beside a team that plays, its archive is team.zip.
		name, file := r.Name, bot.CleanName(filepath.Base(r.Path))
		if taken[fold(name)] {
			name = file
		}
		for n := 2; taken[fold(name)]; n++ {
			name = fmt.Sprintf("%s (%d)", file, n)
		}
		taken[fold(name)], settled[r.Path] = true, true
		s.LeftOut = append(s.LeftOut, setup.LeftOut{Name: name, Reason: text.Line(r.why.Error())})
	}
	slices.SortFunc(s.LeftOut, func(a, b setup.LeftOut) int { return strings.Compare(a.Name, b.Name) })
}

// spokenFor is the set of paths that entries name, with the folders above them.
// A drop folder passes over those, so that a submission can have an entry of
// its own.
func (l *loader) spokenFor(entries []*entry) map[string]bool {
	paths := map[string]bool{}
	for _, e := range entries {
		for _, word := range slices.Concat([]string{e.written}, e.Program.Argv, e.Build) {
			if word == "" {
				continue
			}
			// A link stands for itself here, and not for what it leads to.
			path := bot.Resolve(l.dir, word)
			path = filepath.Join(bot.Real(filepath.Dir(path)), filepath.Base(path))
			if path == e.Path && e.isCopy() {
				path = filepath.Dir(path)
			}
			for ; !paths[path]; path = filepath.Dir(path) {
				paths[path] = true
			}
		}
	}
	return paths
}

// isCopy reports whether e gives a bot a second name, which is how seats are
// filled, rather than another way to start.
func (e *entry) isCopy() bool {
	return e.named && e.Name != bot.NameOf(e.Path) && e.Adapter == "" && e.Build == nil
}
