package grade

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"botarena/judge/internal/bot/disk"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/standings"
	"botarena/judge/internal/stats"
	"botarena/judge/internal/store"
	"botarena/judge/internal/text"
)

// An Anchor is a bot whose mean score is worth a set number of points.
type Anchor struct {
	Bot    string  `json:"bot"`
	Points float64 `json:"points"`
}

// A scale has the anchor with fewer points first.
type scale [2]Anchor

// parseScale tries each comma, since a bot's name may hold one, as those of a sweep do.
func parseScale(written string, s *setup.Setup) (sc scale, err error) {
	err = fmt.Errorf("--scale %q is not two bots with their points: write it like random=40,champion=100", written)
	for i, r := range written {
		if r != ',' {
			continue
		}
		first, firstOK := parseAnchor(written[:i])
		second, secondOK := parseAnchor(written[i+1:])
		if !firstOK || !secondOK {
			continue
		}
		if sc = (scale{first, second}); first.Points > second.Points {
			sc = scale{second, first}
		}
		if err = cmp.Or(checkAnchor(first.Bot, s), checkAnchor(second.Bot, s)); err == nil {
			break
		}
	}
	if err == nil && (sc[0].Bot == sc[1].Bot || sc[0].Points == sc[1].Points) {
		err = fmt.Errorf("--scale %q needs two different bots, with different points", written)
	}
	return sc, err
}

func parseAnchor(written string) (Anchor, bool) {
	at := strings.LastIndexByte(written, '=')
	points, err := strconv.ParseFloat(strings.TrimSpace(written[at+1:]), 64)
	if at < 1 || err != nil || !(math.Abs(points) <= maxPoints) {
		return Anchor{}, false
	}
	return Anchor{disk.CleanName(strings.TrimSpace(written[:at])), points}, true
}

func checkAnchor(name string, s *setup.Setup) error {
	var names []string
	for _, b := range s.Bots {
		names = append(names, b.Name)
	}
	switch nearest := text.Nearest(name, names); {
	case slices.Contains(names, name):
		return nil
	case s.Bot(name) != nil:
		return fmt.Errorf("--scale: %s is only an opponent, so its scores are not comparable: list it under bots too, and run again", name)
	case nearest != "":
		return fmt.Errorf("--scale: the run has no bot named %q; did you mean %s?", name, nearest)
	}
	return fmt.Errorf("--scale: the run has no bot named %q: add it to the arena's bots as a guest, and run again", name)
}

// A sample is a bot's games on one deal, or on all of a cell's.
type sample struct {
	deal              stats.Deal
	games, finished   float64 // finished are those in which it was not retired
	total, ofFinished float64 // scores
}

func (s *sample) add(score float64, retired bool) {
	s.games, s.total = s.games+1, s.total+score
	if !retired {
		s.finished, s.ofFinished = s.finished+1, s.ofFinished+score
	}
}

// A tally is a bot's games in one cell.
type tally struct {
	sample
	deals []sample
}

func (t tally) mean() float64 { return t.total / t.games }

// readTallies returns each bot's tally in each cell.
func readTallies(ctx context.Context, run *store.Run) (map[string][]tally, error) {
	tallies := map[string][]tally{}
	for _, b := range run.Setup.Bots {
		tallies[b.Name] = make([]tally, len(run.Setup.Cells))
	}
	for result, err := range run.Results() {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		luck := standings.Luck(result.Deal)
		for seat, b := range result.Bots {
			if result.SeatFor(b.Name) != seat {
				continue
			}
			t := &tallies[b.Name][result.Cell]
			if len(t.deals) == 0 || t.deals[len(t.deals)-1].deal != luck {
				t.deals = append(t.deals, sample{deal: luck})
			}
			score, fault := result.Outcome(result.Seats, b.Name)
			t.add(score, fault != nil)
			t.deals[len(t.deals)-1].add(score, fault != nil)
		}
	}
	return tallies, nil
}

// check refuses a scale on which better play would not earn more.
func (sc scale) check(s *setup.Setup, tallies map[string][]tally) error {
	for i, cell := range s.Cells {
		low, high := tallies[sc[0].Bot][i], tallies[sc[1].Bot][i]
		where := text.Line(cmp.Or(s.Game.Describe(cell), "this run"))
		switch {
		case low.games == 0 && high.games == 0 && !slices.ContainsFunc(s.Bots, func(b *setup.Bot) bool { return tallies[b.Name][i].games > 0 }):
		case low.games == 0 || high.games == 0:
			return fmt.Errorf("--scale: %s and %s did not both play in %s: raise lineups or deals, and run again", sc[0].Bot, sc[1].Bot, where)
		case high.mean() < low.mean() || stats.Equal(low.mean(), high.mean()):
			return fmt.Errorf("--scale: in %s, %s scored %s and %s scored %s, so better play would not earn more: give the stronger bot more points, choose bots further apart, or play more deals",
				where, sc[0].Bot, text.Decimal(low.mean()), sc[1].Bot, text.Decimal(high.mean()))
		}
	}
	return nil
}

// points reads a bot's results off each cell's line, and averages the cells in which it played.
//
// The interval is by the delta method. Each deal pulls the result through the
// bot's own games and through both anchors', in every cell that shares the deal.
func (sc scale) points(tallies map[string][]tally, name string) (estimate stats.Estimate, cells int) {
	pulls, sum := map[stats.Deal]float64{}, 0.0
	for i, own := range tallies[name] {
		if own.games == 0 {
			continue
		}
		low, high := tallies[sc[0].Bot][i], tallies[sc[1].Bot][i]
		gap := high.mean() - low.mean()
		slope := (sc[1].Points - sc[0].Points) / gap
		earned := func(s sample) float64 { return s.finished*sc[0].Points + slope*(s.ofFinished-s.finished*low.mean()) }
		mean := earned(own.sample) / own.games
		for _, s := range own.deals {
			pulls[s.deal] += (earned(s) - s.games*mean) / own.games
		}
		along := (own.ofFinished - own.finished*low.mean()) / own.games / gap
		weights := []float64{slope * (along - own.finished/own.games), -slope * along}
		for side, anchor := range []tally{low, high} {
			for _, s := range anchor.deals {
				pulls[s.deal] += weights[side] * (s.total - s.games*anchor.mean()) / anchor.games
			}
		}
		sum, cells = sum+mean, cells+1
	}
	var mean stats.Mean
	for _, deal := range slices.Sorted(maps.Keys(pulls)) {
		mean.Add(1, (sum+float64(len(pulls))*pulls[deal])/float64(cells))
	}
	return mean.Estimate(), cells
}
