package schedule

import (
	"iter"
	"math/big"
	"slices"

	"botarena/judge/internal/schedule/lineup"
	"botarena/judge/internal/setup"
)

// A roundRobin is the games that count for every seat. A gauntlet's is empty.
type roundRobin struct {
	setup *setup.Setup
	bots  []*setup.Bot
}

func roundRobinOf(s *setup.Setup) roundRobin {
	if s.IsGauntlet() {
		return roundRobin{setup: s}
	}
	return roundRobin{s, s.Members()}
}

func (r roundRobin) possibleLineups() *big.Int {
	return new(big.Int).Binomial(int64(len(r.bots)), int64(r.setup.Game.Seats))
}

// sampled reports whether the setup asks for fewer lineups than there are.
func (r roundRobin) sampled() bool {
	return r.setup.Lineups > 0 && big.NewInt(int64(r.setup.Lineups)).Cmp(r.possibleLineups()) < 0
}

// lineups counts those of one deal.
func (r roundRobin) lineups() *big.Int {
	if r.sampled() {
		return big.NewInt(int64(r.setup.Lineups))
	}
	return r.possibleLineups()
}

// seatingsOf counts the orders of a lineup of different bots.
func seatingsOf(s *setup.Setup) *big.Int {
	if s.Seatings == setup.AllSeatings {
		return new(big.Int).MulRange(1, int64(s.Game.Seats))
	}
	return big.NewInt(int64(s.Game.Seats))
}

// on yields a deal's seatings in order.
func (r roundRobin) on(deal int) iter.Seq[seating] {
	return func(yield func(seating) bool) {
		for indexes := range r.indexesOn(deal) {
			if !yield(seating{bots: pick(r.bots, indexes)}) {
				return
			}
		}
	}
}

// indexesOn yields who sits where on one deal, as indexes into the bots, in
// ascending order. The slice is only good until the next one.
func (r roundRobin) indexesOn(deal int) iter.Seq[[]int] {
	s := r.setup
	if !r.sampled() {
		return arrangements(len(r.bots), s.Game.Seats, s.Seatings)
	}
	var all [][]int
	for _, members := range lineup.Balanced(len(r.bots), s.Game.Seats, s.Lineups, deal) {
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
