package schedule

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"botarena/judge/internal/game"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/testkit"
)

func example(bots, seats int) *setup.Setup {
	s := &setup.Setup{
		Game: game.Spec{Name: "toy", Seats: seats, Params: []game.Param{{Name: "size", ShapesDeal: true}, {Name: "turns"}}},
		Seed: "1", Deals: 2, Seatings: setup.AllSeatings,
		Cells: []game.Params{{"size": "1", "turns": "5"}, {"size": "1", "turns": "9"}, {"size": "2", "turns": "5"}},
	}
	for i := range bots {
		s.Bots = append(s.Bots, &setup.Bot{Name: string(rune('a' + i)), Hash: "v1"})
	}
	return s
}

func drawSetup(t *rapid.T) *setup.Setup {
	seats := rapid.IntRange(1, 4).Draw(t, "seats")
	s := example(rapid.IntRange(seats, 6).Draw(t, "bots"), seats)
	s.Seatings = rapid.SampledFrom([]setup.Seatings{setup.AllSeatings, setup.Rotate}).Draw(t, "seatings")
	s.Lineups = rapid.IntRange(0, 8).Draw(t, "lineups")
	return s
}

func position(g Game) string {
	label := fmt.Sprint(g.Cell, g.Deal.Number, " ")
	for _, bot := range g.Bots {
		label += bot.Name
	}
	return label
}

func TestGamesAreCountedOrderedAndFair(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		s := drawSetup(t)
		ids, previous, sat := map[string]bool{}, "", make([]map[string]int, s.Game.Seats)
		for seat := range sat {
			sat[seat] = map[string]int{}
		}
		for g := range Games(s, Shard{}) {
			if position(g) <= previous {
				t.Fatalf("%s comes after %s", position(g), previous)
			}
			ids[g.ID], previous = true, position(g)
			for seat, bot := range g.Bots {
				sat[seat][bot.Name]++
			}
		}
		if want := Measure(s).Games.Int64(); int64(len(ids)) != want {
			t.Fatalf("%d distinct games, but Measure says %d", len(ids), want)
		}
		for seat := range sat {
			if !maps.Equal(sat[seat], sat[0]) {
				t.Fatalf("seats are not shared evenly: %v", sat)
			}
		}
	})
}

func TestShardsSplitThePlanEvenly(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		s, count := drawSetup(t), rapid.IntRange(1, 9).Draw(t, "shards")
		all, seen := int(Measure(s).Games.Int64()), map[string]bool{}
		for index := 1; index <= count; index++ {
			shard := Shard{index, count}
			games := slices.Collect(Games(s, shard))
			if len(games) != shard.Share(all) || len(games) < all/count || len(games) > all/count+1 {
				t.Fatalf("%v has %d of %d games, and Share says %d", shard, len(games), all, shard.Share(all))
			}
			for _, g := range games {
				seen[g.ID] = true
			}
		}
		if len(seen) != all {
			t.Fatalf("the shards cover %d of %d games", len(seen), all)
		}
	})
}

func TestWhatAGamesIdentityDependsOn(t *testing.T) {
	first := func(s *setup.Setup) Game { return Generated(s, 0, 1).Seat(s.Bots[:2]) }
	base := first(example(3, 2))
	for name, c := range map[string]struct {
		change        func(*setup.Setup)
		id, key, deal bool // whether each changes
	}{
		"the seed":           {func(s *setup.Setup) { s.Seed = "2" }, false, true, true},
		"a bot's hash":       {func(s *setup.Setup) { s.Bots[1].Hash = "v2" }, false, true, false},
		"a bot's name":       {func(s *setup.Setup) { s.Bots[1].Name = "z" }, true, true, false},
		"another bot":        {func(s *setup.Setup) { s.Bots = s.Bots[:2] }, false, false, false},
		"the number of deal": {func(s *setup.Setup) { s.Deals = 50 }, false, false, false},
		"a shaping value":    {func(s *setup.Setup) { s.Cells[0]["size"] = "7" }, true, true, true},
		"another value":      {func(s *setup.Setup) { s.Cells[0]["turns"] = "7" }, true, true, false},
	} {
		s := example(3, 2)
		c.change(s)
		if g := first(s); (g.ID != base.ID) != c.id || (g.Key != base.Key) != c.key || (g.Deal.Seed != base.Deal.Seed) != c.deal {
			t.Errorf("changing %s: ID changed %v, key %v, deal %v", name, g.ID != base.ID, g.Key != base.Key, g.Deal.Seed != base.Deal.Seed)
		}
	}
}

func TestAHugePlanIsMeasuredWithoutListingIt(t *testing.T) {
	s := example(60, 3)
	s.Deals = 1 << 62
	if size := Measure(s); !size.TooLarge() || size.Lineups.Int64()*size.Seatings.Int64() != 205_320 {
		t.Errorf("got %+v", size)
	}
}
