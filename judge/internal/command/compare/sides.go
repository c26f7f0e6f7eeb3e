package compare

import (
	"fmt"
	"math"

	"botarena/judge/internal/game"
	"botarena/judge/internal/record"
	"botarena/judge/internal/schedule"
	"botarena/judge/internal/standings"
	"botarena/judge/internal/text"
)

// A Tally counts a bot's games in a game of two sides.
type Tally struct {
	Wins   int `json:"wins"`
	Draws  int `json:"draws"`
	Losses int `json:"losses"`
}

// outcomesOf is how a game of two sides ended for the candidate or for its rival, as a run counts it.
func outcomesOf(spec game.Spec, r schedule.Result, candidate bool) standings.Outcomes {
	last := -1
	for seat, result := range r.Seats {
		if r.Game.Counts(seat) != candidate {
			continue
		}
		if result.Fault != nil {
			return standings.Outcomes{Losses: 1}
		}
		last = seat
	}
	if last < 0 {
		return standings.Outcomes{}
	}
	return standings.OutcomeOf(spec, r, last)
}

// A Lead is the new bot's over the old one, in a game of two sides. A figure is nil if it is infinite or not known.
type Lead struct {
	Elo  *float64 `json:"elo"`
	Low  *float64 `json:"elo_low"`
	High *float64 `json:"elo_high"`
}

// pointsOf is 1, a half or 0, as the candidate's best rank beats, equals or trails the other side's.
func pointsOf(g schedule.Game, seats []record.Seat) float64 {
	best := map[bool]int{true: math.MaxInt, false: math.MaxInt}
	for seat, result := range seats {
		best[g.Counts(seat)] = min(best[g.Counts(seat)], result.Rank)
	}
	switch {
	case best[true] < best[false]:
		return 1
	case best[true] > best[false]:
		return 0
	}
	return 0.5
}

func (r Result) twoSides() string {
	grid := text.NewGrid("<", "wins", "draws", "losses")
	for _, side := range []Side{r.New, r.Old} {
		grid.Add(side.Bot, text.Number(side.Wins), text.Number(side.Draws), text.Number(side.Losses))
	}
	elo := func(figure *float64) string {
		if figure == nil {
			return "no limit"
		}
		return fmt.Sprintf("%+.1f", *figure)
	}
	switch lead := r.Lead; {
	case lead.Elo == nil:
		return grid.String() + "Elo: no figure, since one bot won or lost every game\n"
	case lead.Low == nil && lead.High == nil:
		return grid.String() + fmt.Sprintf("Elo: %s (too few different results for an interval)\n", elo(lead.Elo))
	default:
		return grid.String() + fmt.Sprintf("Elo: %s (95%%: %s to %s)\n", elo(lead.Elo), elo(lead.Low), elo(lead.High))
	}
}
