package arena

import (
	"strings"

	"gopkg.in/yaml.v3"

	"botarena/judge/internal/setup"
)

// readShape reads the keys that say who sits with whom.
func (l *loader) readShape(fields map[string]*yaml.Node) {
	s := l.setup
	s.Seatings = choice(l, fields["seatings"], "seatings", setup.AllSeatings, setup.Rotate)
	s.Lineups = l.readLineups(fields["lineups"])
}

func (l *loader) readLineups(node *yaml.Node) int {
	word, given := l.scalar(node, "lineups", "lineups: all")
	count, ok := parseCount(word)
	if given && !ok && !strings.EqualFold(word, "all") {
		l.wrong(node, "lineups can't be %s: write all, or how many to play on each deal, from 1", describe(node))
	}
	return count
}
