package schedule

import (
	"iter"
	"math/big"
	"slices"

	"botarena/judge/internal/schedule/lineup"
	"botarena/judge/internal/setup"
)

func possibleLineups(s *setup.Setup) *big.Int {
	return new(big.Int).Binomial(int64(len(s.Bots)), int64(s.Game.Seats))
}

// sampled reports whether the setup asks for fewer lineups than there are.
func sampled(s *setup.Setup) bool {
	return s.Lineups > 0 && big.NewInt(int64(s.Lineups)).Cmp(possibleLineups(s)) < 0
}

// seatings yields who sits where on one deal, as indexes into the setup's
// bots, in ascending order. The slice is only good until the next one.
func seatings(s *setup.Setup, deal int) iter.Seq[[]int] {
	if !sampled(s) {
		return arrangements(len(s.Bots), s.Game.Seats, s.Seatings)
	}
	var all [][]int
	for _, members := range lineup.Balanced(len(s.Bots), s.Game.Seats, s.Lineups, deal) {
		for order := range arrangements(len(members), len(members), s.Seatings) {
			seating := make([]int, len(order))
			for seat, member := range order {
				seating[seat] = members[member]
			}
			all = append(all, seating)
		}
	}
	slices.SortFunc(all, slices.Compare)
	return slices.Values(all)
}

// arrangements yields, in ascending order, every way to seat some of the bots
// or, with Rotate, the ways that are rotations of an ascending lineup.
func arrangements(bots, seats int, kind setup.Seatings) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		var fill func(seated []int) bool
		fill = func(seated []int) bool {
			if len(seated) == seats {
				return yield(seated)
			}
			for bot := range bots {
				if slices.Contains(seated, bot) || kind == setup.Rotate && !continuesRotation(seated, bot, bots, seats) {
					continue
				}
				if !fill(append(seated, bot)) {
					return false
				}
			}
			return true
		}
		fill(make([]int, 0, seats))
	}
}

// continuesRotation reports whether next lies further round the circle of
// bots than the last one seated, and leaves enough for the other seats.
func continuesRotation(seated []int, next, bots, seats int) bool {
	if len(seated) == 0 {
		return true
	}
	steps := func(bot int) int { return (bot - seated[0] + bots) % bots }
	return steps(next) > steps(seated[len(seated)-1]) && bots-steps(next) >= seats-len(seated)
}
