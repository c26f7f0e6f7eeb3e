package main

import (
	"math"
	"slices"
	"strconv"

	"botarena/judge/internal/record"
	"botarena/judge/internal/schedule"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/testkit/runtest"
)

// largeClass is invented scores under balanced lineups, where a bot has more
// games on some deals than on others, and pairs don't meet on every deal.
func largeClass() *pool {
	const bots, deals = 7, 3000
	names := []string{subject}
	for len(names) < bots {
		names = append(names, "bot-"+strconv.Itoa(len(names)))
	}
	s := runtest.Setup(3, deals, names...)
	s.Lineups, s.Seatings = 4, setup.Rotate
	random := stream("large class")
	rule := runtest.Rule(func(g schedule.Game, seat int) record.Seat {
		skill := 2 + float64(slices.Index(s.Bots, g.Bots[seat]))/2
		return record.Seat{Score: runtest.Luck(g, 8, strconv.Itoa(seat)) + math.Floor(skill*random.ExpFloat64())}
	})
	p := &pool{"invented, 7 bots, lineups: 4", s, make([]deal, deals)}
	for g := range schedule.Games(s, schedule.Shard{}) {
		p.deals[g.Deal.Number-1] = append(p.deals[g.Deal.Number-1], schedule.Result{Game: g, Seats: rule.Record(g).Seats})
	}
	return p
}
