package grade

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"botarena/judge/internal/bot/disk"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/stats"
	"botarena/judge/internal/text"
)

// An Anchor is a bot whose play is worth a set number of points.
type Anchor struct {
	Bot    string  `json:"bot"`
	Points float64 `json:"points"`
}

// A scale turns results into points.
type scale struct {
	anchors []Anchor // from the fewest points to the most
	byWins  bool
	// headToHead is for anchors that are only opponents. Their scores come from other
	// games than the teams' do, so each team is compared with them in its own games.
	headToHead bool
	most       float64 // the highest grade
}

func (sc scale) has(bot string) bool {
	return slices.ContainsFunc(sc.anchors, func(a Anchor) bool { return a.Bot == bot })
}

func (sc scale) ends() (low, high Anchor) { return sc.anchors[0], sc.anchors[len(sc.anchors)-1] }

func newScale(options Options, s *setup.Setup) (scale, error) {
	sc := scale{byWins: options.By == "wins", most: options.Max}
	if !slices.Contains([]string{"", "score", "wins"}, options.By) {
		return sc, fmt.Errorf("--by can't be %q: write score or wins", options.By)
	}
	var err error
	sc.anchors, err = parseAnchors(options.Scale, s)
	if err != nil {
		return sc, err
	}
	if low, _ := sc.ends(); low.Points >= sc.most {
		return sc, fmt.Errorf("--scale starts at %s points, and --max is %s: give the scale in the same points as --max",
			number(low.Points), number(sc.most))
	}
	var onlyBots, onlyOpponents []string
	for _, anchor := range sc.anchors {
		named := func(b *setup.Bot) bool { return b.Name == anchor.Bot }
		if !slices.ContainsFunc(s.Bots, named) {
			onlyOpponents = append(onlyOpponents, anchor.Bot)
		} else if !slices.ContainsFunc(s.Opponents, named) {
			onlyBots = append(onlyBots, anchor.Bot)
		}
	}
	if onlyBots != nil && onlyOpponents != nil {
		return sc, fmt.Errorf("--scale mixes bots with opponents, which play different games: list %s under bots too, and run again",
			text.Line(text.And(onlyOpponents)))
	}
	sc.headToHead = onlyOpponents != nil
	return sc, nil
}

// parseAnchors lets a name hold commas, as those of a sweep do.
func parseAnchors(written string, s *setup.Setup) (anchors []Anchor, err error) {
	var names, pending []string
	for _, b := range s.AllBots() {
		names = append(names, b.Name)
	}
	for part := range strings.SplitSeq(written, ",") {
		pending = append(pending, part)
		anchor, ok := parseAnchor(strings.Join(pending, ","))
		switch {
		case ok && slices.Contains(names, anchor.Bot):
			anchors, pending, err = append(anchors, anchor), nil, nil
		case ok && len(pending) == 1 && err == nil:
			err = unknownBot(anchor.Bot, names)
		}
	}
	if err != nil {
		return nil, err
	}
	if pending != nil || len(anchors) < 2 {
		return nil, fmt.Errorf("--scale %q is not two or more bots with their points: write it like random=40,champion=100", written)
	}
	slices.SortFunc(anchors, func(a, b Anchor) int { return cmp.Compare(a.Points, b.Points) })
	for i, anchor := range anchors {
		if slices.ContainsFunc(anchors[:i], func(a Anchor) bool { return a.Bot == anchor.Bot || a.Points == anchor.Points }) {
			return nil, fmt.Errorf("--scale %q needs different bots, with different points", written)
		}
	}
	return anchors, nil
}

func parseAnchor(written string) (Anchor, bool) {
	at := strings.LastIndexByte(written, '=')
	points, err := strconv.ParseFloat(strings.TrimSpace(written[at+1:]), 64)
	if at < 1 || err != nil || !(math.Abs(points) <= maxPoints) {
		return Anchor{}, false
	}
	return Anchor{disk.CleanName(strings.TrimSpace(written[:at])), points}, true
}

func unknownBot(name string, names []string) error {
	if nearest := text.Nearest(name, names); nearest != "" {
		return fmt.Errorf("--scale: the run has no bot named %q; did you mean %s?", name, nearest)
	}
	return fmt.Errorf("--scale: the run has no bot named %q: add it to the arena's bots as a guest, and run again", name)
}

// check refuses a scale on which better play would not earn more.
func (sc scale) check(s *setup.Setup, all *tallies) error {
	if sc.headToHead {
		return sc.checkOpponents(s, all)
	}
	for cell, params := range s.Cells {
		if !slices.ContainsFunc(s.Bots, func(b *setup.Bot) bool { return all.bots[b.Name][cell].games > 0 }) {
			continue
		}
		where := text.Line(cmp.Or(s.Game.Describe(params), "this run"))
		for i, upper := range sc.anchors[1:] {
			lower := sc.anchors[i]
			low, high := all.bots[lower.Bot][cell], all.bots[upper.Bot][cell]
			switch {
			case low.games == 0 || high.games == 0:
				return fmt.Errorf("--scale: %s and %s did not both play in %s: raise lineups or deals, and run again",
					lower.Bot, upper.Bot, where)
			case high.mean() < low.mean() || stats.Equal(low.mean(), high.mean()):
				verb := "scored"
				if sc.byWins {
					verb = "won a share of"
				}
				return fmt.Errorf("--scale: in %s, %s %s %s and %s %s %s, so better play would not earn more: %s",
					where, lower.Bot, verb, text.Decimal(low.mean()), upper.Bot, verb, text.Decimal(high.mean()), reorder)
			}
		}
	}
	return nil
}

const reorder = "give the stronger bot more points, choose bots further apart, or play more deals"

func (sc scale) checkOpponents(s *setup.Setup, all *tallies) error {
	leads := make([]sample, len(sc.anchors))
	for _, b := range s.Bots {
		for cell, own := range all.bots[b.Name] {
			for i, met := range own.against {
				if met.lead.games == 0 {
					return fmt.Errorf("--scale: %s never played against %s in %s: raise lineups or deals, and run again",
						text.Line(b.Name), sc.anchors[i].Bot, text.Line(cmp.Or(s.Game.Describe(s.Cells[cell]), "this run")))
				}
				leads[i] = leads[i].plus(met.lead.sample, 1)
			}
		}
	}
	for i, upper := range sc.anchors[1:] {
		low, high := leads[i].ofFinished/leads[i].finished, leads[i+1].ofFinished/leads[i+1].finished
		if high > low && !stats.Equal(low, high) {
			return fmt.Errorf("--scale: the bots did better against %s than against %s, which is worth fewer points: %s",
				upper.Bot, sc.anchors[i].Bot, reorder)
		}
	}
	return nil
}
