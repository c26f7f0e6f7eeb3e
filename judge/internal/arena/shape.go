package arena

import (
	"cmp"
	"strings"

	"gopkg.in/yaml.v3"

	"botarena/judge/internal/schedule"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/text"
)

// readShape reads the keys that say who sits with whom. The cells come first.
func (l *loader) readShape(fields map[string]*yaml.Node) {
	s := l.setup
	word, count := l.wordOrCount(fields["seatings"], "seatings", "how many orders of each lineup to play", string(setup.AllSeatings), string(setup.Rotate))
	s.Seatings, s.SeatingCount = cmp.Or(setup.Seatings(word), setup.AllSeatings), count
	if count > 0 {
		s.Seatings = setup.Balanced
	}
	_, s.Lineups = l.wordOrCount(fields["lineups"], "lineups", "how many to play on each deal", "all")

	s.MixedPartners = choice(l, fields["partners"], "partners", "same", "mixed") == "mixed"
	if s.MixedPartners && l.known && s.Game.Teams == nil {
		l.wrong(fields["partners"], "%s declares no teams, so it has no partners to mix: remove partners", s.Game.Name)
	}
	l.readCopies(fields["copies"])
}

func (l *loader) readCopies(node *yaml.Node) {
	s := l.setup
	switch word, count := l.wordOrCount(node, "copies", "how many seats each bot takes", "fill"); {
	case word != "":
		s.Copies = setup.FillSeats
	case count > 1:
		s.Copies = count
		l.checkCopies(node)
	}
}

func (l *loader) checkCopies(node *yaml.Node) {
	s := l.setup
	noun := "seat"
	if s.Game.Teams != nil && !s.MixedPartners {
		noun = "team"
	}
	for _, cell := range s.Cells {
		if sides := schedule.ShapeOf(s, cell).Sides; sides%s.Copies != 0 {
			l.wrong(node, "%d copies of each bot can't fill a game of %s: write a number that divides %d, or copies: fill", s.Copies, text.Count(sides, noun), sides)
			return
		}
	}
}

// wordOrCount reads a count, or else one of the words. The other is zero.
func (l *loader) wordOrCount(node *yaml.Node, what, counted string, words ...string) (string, int) {
	given, ok := l.scalar(node, what, what+": "+words[0])
	count, isCount := parseCount(given)
	if !ok || isCount {
		return "", count
	}
	for _, word := range words {
		if strings.EqualFold(strings.TrimSpace(given), word) {
			return word, 0
		}
	}
	fix := "write " + strings.Join(words, ", ") + ", or " + counted + ", from 1"
	if text.Nearest(given, words) != "" {
		fix = suggest(given, words)
	}
	l.wrong(node, "%s can't be %s: %s", what, describe(node), fix)
	return "", 0
}
