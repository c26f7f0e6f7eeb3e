package standings

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"botarena/judge/internal/game"
	"botarena/judge/internal/game/seed"
	"botarena/judge/internal/schedule"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/stats"
)

// A Tally builds a Summary from results that come in the plan's order.
type Tally struct {
	setup *setup.Setup
	index map[string]int // of each bot in the setup
	bots  []botTally
	rater *stats.Rater
	cells []Cell // those finished
	cell  *cellTally
}

func NewTally(s *setup.Setup) *Tally {
	t := &Tally{setup: s, index: map[string]int{}, bots: make([]botTally, len(s.Bots)), rater: stats.NewRater(len(s.Bots))}
	for i, bot := range s.Bots {
		t.index[bot.Name], t.bots[i].Name = i, bot.Name
	}
	t.cell = newCellTally(s, t.rater)
	return t
}

// Add counts a game.
func (t *Tally) Add(result schedule.Result) {
	t.finishCellsBefore(result.Cell)
	finishes := make([]finish, len(result.Seats))
	for seat, outcome := range result.Seats {
		bot := t.index[result.Bots[seat].Name]
		t.bots[bot].add(result, seat)
		finishes[seat] = finish{bot, outcome.Score, outcome.Rank, outcome.Fault != nil}
	}
	t.cell.add(result.Deal, finishes)
}

func (t *Tally) finishCellsBefore(cell int) {
	for len(t.cells) < cell {
		t.cells = append(t.cells, t.cell.finish(t.setup.Cells[len(t.cells)]))
		t.cell = newCellTally(t.setup, t.rater)
	}
}

// Summary ends the tally.
func (t *Tally) Summary() *Summary {
	t.finishCellsBefore(len(t.setup.Cells))
	summary := &Summary{Cells: t.cells, Ratings: t.ratings()}
	for _, cell := range t.cells {
		summary.Games += cell.Games
	}
	for _, bot := range t.bots {
		summary.Bots = append(summary.Bots, bot.finish())
	}
	return summary
}

func (t *Tally) ratings() []Rating {
	var rated, unrated []Rating
	for bot, estimate := range t.rater.Ratings() {
		if estimate == nil {
			unrated = append(unrated, Rating{Bot: t.bots[bot].Name})
			continue
		}
		// A fit is not exact, so places go by the rating as it is written.
		estimate.Value = math.Round(estimate.Value*1000) / 1000
		rated = append(rated, Rating{Bot: t.bots[bot].Name, Estimate: *estimate})
	}
	slices.SortStableFunc(rated, func(a, b Rating) int { return cmp.Compare(b.Value, a.Value) })
	for i := range rated {
		if rated[i].Place = i + 1; i > 0 && rated[i].Value == rated[i-1].Value {
			rated[i].Place = rated[i-1].Place
		}
	}
	return append(rated, unrated...)
}

// Luck names a deal's luck. It is the same in cells that differ only by
// parameters that don't shape the deal and, for a line of a deals file, under
// every seed.
func Luck(deal game.Deal) stats.Deal {
	digest := deal.Seed
	if deal.Data != nil {
		digest = seed.Derive(deal.ID, string(deal.Data))
	}
	return stats.Deal(binary.BigEndian.Uint64(digest[:]))
}
