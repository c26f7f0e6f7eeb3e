package clock

import (
	"fmt"
	"strings"

	"botarena/judge/internal/text"
)

// frameWidth is the column at which lists of cards wrap.
const frameWidth = 78

// Frames implements game.Story: the deal, a frame for each move, and the end.
// It draws on the view alone, so it can show nothing that the view hides.
func (r *round) Frames(from int) []string {
	v := r.view(from)
	frames := []string{v.opening()}
	for step := 1; step <= len(v.Moves); step++ {
		frames = append(frames, v.move(step))
	}
	return append(frames, v.ending())
}

func (v *view) opening() string {
	var lines []string
	for seat, s := range v.Seats {
		if s == nil {
			continue
		}
		lines = append(lines, fmt.Sprintf("Seat %d holds %s and keeps %s of %s",
			seat, strings.Join(strings.Split(s.Hand, ""), " "), text.Number(s.Kept), text.Count(s.Dealt, "card")))
		var kept, passed []string
		for _, c := range s.Cards {
			kept = append(kept, string(c.Card))
		}
		for _, c := range s.Passed {
			passed = append(passed, string(c))
		}
		lines = append(lines, wrap("  kept:  ", kept, s.Kept)...)
		lines = append(lines, wrap("  passed:", passed, s.Dealt-s.Kept)...)
	}
	return strings.Join(lines, "\n")
}

func (v *view) move(step int) string {
	m := v.Moves[step-1]
	lines := []string{fmt.Sprintf("Move %2d: seat %d places %s at %d", step, m.Seat, m.Letter, m.Hour)}
	if m.Random {
		lines[0] += " (retired, so at random)"
	}
	for seat, s := range v.Seats {
		if s == nil {
			continue
		}
		var met, failed []string
		for _, c := range s.Cards {
			if c.Settled == step && c.Met {
				met = append(met, fmt.Sprintf("%s (%+d)", c.Card, c.Points))
			} else if c.Settled == step {
				failed = append(failed, fmt.Sprintf("%s (%+d)", c.Card, c.Points))
			}
		}
		lines = append(lines, wrap(fmt.Sprintf("           seat %d meets", seat), met, s.Met[step]-s.Met[step-1])...)
		lines = append(lines, wrap(fmt.Sprintf("           seat %d fails", seat), failed, s.Failed[step]-s.Failed[step-1])...)
	}
	return strings.Join(lines, "\n")
}

func (v *view) ending() string {
	var at [hours + 1]string
	for _, m := range v.Moves {
		at[m.Hour] += m.Letter
	}
	heading, face := "Hour   ", "Letters"
	for hour := 1; hour <= hours; hour++ {
		heading += fmt.Sprintf("%4d", hour)
		face += fmt.Sprintf("%4s", at[hour])
	}
	lines := []string{heading, face}
	for seat, s := range v.Seats {
		if s == nil {
			continue
		}
		line := fmt.Sprintf("Seat %d met %s of %s, for %s", seat, text.Number(s.Met[letters]), text.Count(s.Kept, "kept card"), text.Count(s.Points[letters], "point"))
		if s.Retired && s.Points[letters] > 0 {
			line += ", but a retired seat scores at most 0"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

// wrap lists cards after a label, and says how many of the total it leaves out.
func wrap(label string, cards []string, total int) []string {
	switch left := total - len(cards); {
	case total == 0:
		return nil
	case len(cards) == 0:
		cards = []string{text.Count(left, "unlisted card")}
	case left > 0:
		cards = append(cards, "and "+text.Number(left)+" more")
	}
	var lines []string
	line := label + " " + cards[0]
	for _, c := range cards[1:] {
		if len(line)+len("  ")+len(c) > frameWidth {
			lines, line = append(lines, line), strings.Repeat(" ", len(label)-1)
		}
		line += "  " + c
	}
	return append(lines, line)
}
