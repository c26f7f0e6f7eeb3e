package main

import (
	"math"
	"slices"
	"strconv"

	"botarena/judge/internal/game"
	"botarena/judge/internal/record"
	"botarena/judge/internal/schedule"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/testkit/runtest"
)

// A shape is a way to seat bots, for a game of invented scores.
type shape struct {
	name        string
	seats, bots int
	change      func(*setup.Setup)
}

var shapes = []shape{
	{"7 bots, `lineups: 4`", 3, 7, func(s *setup.Setup) { s.Lineups = 4 }},
	{"2, 3 and 5 seats", 2, 5, func(s *setup.Setup) {
		s.Game.SeatsVary, s.Lineups = true, 3
		s.Cells = []game.Params{{game.SeatsParam: "2"}, {game.SeatsParam: "3"}, {game.SeatsParam: "5"}}
	}},
	{"teams", 4, 3, func(s *setup.Setup) { s.Game.Teams = [][]int{{0, 2}, {1, 3}} }},
	{"mixed partners", 4, 4, func(s *setup.Setup) { s.Game.Teams, s.MixedPartners = [][]int{{0, 2}, {1, 3}}, true }},
	{"`copies: 2`", 4, 3, func(s *setup.Setup) { s.Copies = 2 }},
	{"20 seats, 4 bots, `copies: fill`, `seatings: 3`", 20, 4, func(s *setup.Setup) {
		s.Copies, s.Seatings, s.SeatingCount = setup.FillSeats, setup.Balanced, 3
	}},
	{"a guest", 3, 4, func(s *setup.Setup) { s.Bot(subject).Guest = true }},
	{"a gauntlet", 3, 4, func(s *setup.Setup) { s.Opponents, s.Bots = s.Bots[:2], s.Bots[2:] }},
}

// play makes a pool of deals. A seat's score is the luck of the seat, shared by
// all games on the deal, plus a skewed gain that grows with its bot's skill, and
// the same from its partners. The subject is the best bot, unless all are equal.
func (sh shape) play(equal bool) *pool {
	const deals = 3000
	names := []string{subject}
	for len(names) < sh.bots {
		names = append(names, "bot-"+strconv.Itoa(len(names)))
	}
	s := runtest.Setup(sh.seats, deals, names...)
	s.Seatings = setup.Rotate
	bots := s.Bots
	sh.change(s)
	random := stream("shape", sh.name, equal)
	p := &pool{sh.name, s, make([]deal, deals)}
	for g := range schedule.Games(s, schedule.Shard{}) {
		gains := make([]float64, len(g.Bots))
		for seat, bot := range g.Bots {
			skill := 3.0
			if !equal {
				skill = 2 + float64(slices.Index(bots, bot))/2
			}
			// A bot may also suit a deal, in all its seats and games.
			gains[seat] = runtest.Luck(g, 8, strconv.Itoa(seat)) + runtest.Luck(g, 3, bot.Name) + math.Floor(skill*random.ExpFloat64())
		}
		rule := runtest.Rule(func(_ schedule.Game, seat int) (result record.Seat) {
			for other, gain := range gains {
				if team := s.Game.TeamOf(seat); other == seat || team > 0 && team == s.Game.TeamOf(other) {
					result.Score += gain
				}
			}
			return result
		})
		p.deals[g.Deal.Number-1] = append(p.deals[g.Deal.Number-1], schedule.Result{Game: g, Seats: rule.Record(g).Seats})
	}
	return p
}
