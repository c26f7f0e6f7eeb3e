package schedule

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"botarena/judge/internal/game"
	"botarena/judge/internal/game/seed"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/testkit"
)

// drawShape has any mix of teams or seat counts, copies, seatings and visitors.
func drawShape(t *rapid.T) *setup.Setup {
	s := example(0, 4)
	s.Cells, s.Copies = s.Cells[:1], rapid.SampledFrom([]int{0, 2, setup.FillSeats}).Draw(t, "copies")
	if rapid.Bool().Draw(t, "teams") {
		s.Game.Teams = rapid.SampledFrom([][][]int{{{0, 2}, {1, 3}}, {{3, 1, 2}, {0}}}).Draw(t, "seats")
		s.MixedPartners = rapid.Bool().Draw(t, "mixed")
	} else {
		s.Game.SeatsVary, s.Cells = true, []game.Params{{"seats": "2"}, {"seats": "4"}}
		if s.Copies != 2 {
			s.Cells = []game.Params{{"seats": "1"}, {"seats": "3"}, {"seats": "4"}}
		}
	}
	s.Seatings = rapid.SampledFrom([]setup.Seatings{setup.AllSeatings, setup.Rotate, setup.Balanced}).Draw(t, "seatings")
	s.SeatingCount, s.Lineups = rapid.IntRange(1, 25).Draw(t, "count"), rapid.IntRange(0, 3).Draw(t, "lineups")
	s.Bots = drawBots(t, BotsNeeded(s))
	switch rapid.IntRange(0, 2).Draw(t, "visitors") {
	case 1:
		s.Opponents = drawBots(t, 1)
	case 2:
		s.Bots = append(s.Bots, &setup.Bot{Name: "c~", Guest: true})
		slices.SortFunc(s.Bots, byName)
	}
	return s
}

func TestEveryShapeIsCountedOrderedAndDistinct(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		s := drawShape(t)
		games, ids := slices.Collect(Games(s, Shard{})), map[string]bool{}
		for _, g := range games {
			ids[g.ID] = true
			if len(g.Bots) != s.Game.SeatsIn(g.Deal.Params) {
				t.Fatalf("%s has the wrong number of seats", position(g))
			}
			for _, team := range s.Game.Teams {
				if !s.MixedPartners && len(slices.Compact(pick(g.Bots, team))) > 1 {
					t.Fatalf("%s splits the team %v", position(g), team)
				}
			}
			copies := map[*setup.Bot]int{}
			for seat, bot := range g.Bots {
				if g.Counts(seat) {
					copies[bot]++
				}
			}
			if counts := slices.Collect(maps.Values(copies)); s.Game.Teams == nil && (slices.Max(counts) > slices.Min(counts)+1 || s.Copies == 2 && slices.Min(counts) != 2) {
				t.Fatalf("%s has uneven copies", position(g))
			}
		}
		if want := int(Measure(s).Games.Int64()); want == 0 || len(games) != want || len(ids) != want {
			t.Fatalf("%d games and %d ids, but Measure says %d", len(games), len(ids), want)
		}
		if !slices.IsSortedFunc(games, func(a, b Game) int {
			return cmp.Or(a.Cell-b.Cell, a.Deal.Number-b.Deal.Number, slices.CompareFunc(a.Bots, b.Bots, byName))
		}) {
			t.Fatal("the games are out of order")
		}
	})
}

func TestOnDealHasTheShardsGames(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		s, shard := drawShape(t), Shard{rapid.IntRange(1, 7).Draw(t, "shard"), 7}
		if rapid.Bool().Draw(t, "file") {
			s.Deals, s.DealsFile, s.FileDeals = 0, "deals", []setup.FileDeal{{ID: "x", Params: s.Cells[0]}, {ID: "y"}}
		}
		var games []Game
		on := OnDeal(s, shard)
		for cell := range s.Cells {
			for number := 3; number > 0; number-- {
				games = slices.AppendSeq(games, on(cell, number))
			}
		}
		slices.SortStableFunc(games, func(a, b Game) int { return cmp.Or(a.Cell-b.Cell, a.Deal.Number-b.Deal.Number) })
		if !slices.EqualFunc(games, slices.Collect(Games(s, shard)), func(a, b Game) bool { return a.Key == b.Key }) {
			t.Fatal("the games differ")
		}
	})
}

func TestATrialGivesItsCandidateEachSeatOnce(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		s := drawShape(t)
		trial, games, sat := NewTrial(s, s.Bots), 0, make([][]int, len(s.Cells))
		for g := range trial.Games(1, &setup.Bot{Name: "new"}) {
			games, sat[g.Cell] = games+1, append(sat[g.Cell], g.Only...)
		}
		for cell, seats := range sat {
			if slices.Sort(seats); games != trial.Size(1) || !slices.Equal(seats, upTo(s.Game.SeatsIn(s.Cells[cell]))) {
				t.Fatalf("%d games of %d, in the seats %v", games, trial.Size(1), sat)
			}
		}
	})
}

func TestBalancedSeatingsShareOutTwentySeats(t *testing.T) {
	var all []string
	for _, c := range []struct{ bots, copies, count, deals int }{{20, 0, 40, 1}, {20, 0, 7, 20}, {4, 5, 6, 2}, {7, setup.FillSeats, 3, 7}} {
		s := example(c.bots, 20)
		s.Cells, s.Deals, s.Copies, s.Seatings, s.SeatingCount = s.Cells[:1], c.deals, c.copies, setup.Balanced, c.count
		sat := map[string]int{}
		for g := range Games(s, Shard{}) {
			all = append(all, g.ID)
			for seat, bot := range g.Bots {
				sat[fmt.Sprint(bot.Name, seat)]++
			}
		}
		if counts := slices.Collect(maps.Values(sat)); len(sat) != 20*c.bots || slices.Max(counts) != c.count*c.deals/c.bots || slices.Min(counts) != slices.Max(counts) {
			t.Errorf("%+v: %v", c, sat)
		}
	}
	if got := seed.Derive(all...).Int31(); got != 726440686 {
		t.Errorf("the seatings of stored runs have changed: %d", got)
	}
}

func TestMixedPartnersChangeUnderRotate(t *testing.T) {
	s := example(4, 4)
	s.Game.Teams, s.MixedPartners, s.Seatings, s.Deals, s.Cells = [][]int{{0, 2}, {1, 3}}, true, setup.Rotate, 300, s.Cells[:1]
	partners := map[string]int{}
	for g := range Games(s, Shard{}) {
		partners[g.Bots[(g.SeatFor("a")+2)%4].Name]++
	}
	if counts := slices.Collect(maps.Values(partners)); len(counts) != 3 || slices.Min(counts) < 340 {
		t.Errorf("a's partners in 1,200 games: %v", partners)
	}
}
