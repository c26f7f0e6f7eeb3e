package schedule

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"botarena/judge/internal/record"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/testkit"
)

// drawBots takes names from one short list, so that two draws often share some.
func drawBots(t *rapid.T, least int) (bots []*setup.Bot) {
	names := rapid.SliceOfNDistinct(rapid.RuneFrom([]rune("abcdefg")), least, 5, rapid.ID).Draw(t, "names")
	for _, name := range slices.Sorted(slices.Values(names)) {
		bots = append(bots, &setup.Bot{Name: string(name), Hash: "v1"})
	}
	return bots
}

// drawVisits is a gauntlet, a round robin with guests, or a gauntlet with guests.
func drawVisits(t *rapid.T) *setup.Setup {
	s := drawSetup(t)
	s.Cells = s.Cells[:1]
	if rapid.Bool().Draw(t, "gauntlet") {
		s.Bots, s.Opponents = drawBots(t, 1), drawBots(t, 1)
		s.Bots[0].Guest = rapid.Bool().Draw(t, "guest")
		return s
	}
	for _, guest := range drawBots(t, 1) {
		s.Bots = append(s.Bots, &setup.Bot{Name: guest.Name + "~", Hash: "v1", Guest: true})
	}
	slices.SortFunc(s.Bots, byName)
	return s
}

func gamesFor(s *setup.Setup, bot *setup.Bot) (games []Game) {
	for g := range Games(s, Shard{}) {
		if g.SeatFor(bot.Name) >= 0 {
			games = append(games, g)
		}
	}
	return games
}

func TestVisitsAreCountedOrderedAndDistinct(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		s := drawVisits(t)
		games := slices.Collect(Games(s, Shard{}))
		ids, keys := map[string]bool{}, map[record.Key]bool{}
		for _, g := range games {
			ids[g.ID], keys[g.Key] = true, true
		}
		if want := int(Measure(s).Games.Int64()); len(games) != want || len(ids) != want || len(keys) != want {
			t.Fatalf("%d games, %d ids and %d keys, but Measure says %d", len(games), len(ids), len(keys), want)
		}
		if !slices.IsSortedFunc(games, func(a, b Game) int {
			return cmp.Or(a.Deal.Number-b.Deal.Number, slices.CompareFunc(a.Bots, b.Bots, byName))
		}) {
			t.Fatal("the games are out of order")
		}
		for range Games(s, Shard{}) {
			break // a merge that went on would panic
		}
	})
}

func TestAVisitorMovesNobodyElse(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		s := drawVisits(t)
		gone, without := rapid.SampledFrom(plansOf(s)[0].visits.visitors).Draw(t, "gone"), *s
		without.Bots = slices.DeleteFunc(slices.Clone(s.Bots), func(b *setup.Bot) bool { return b == gone })
		others := slices.DeleteFunc(slices.Collect(Games(s, Shard{})), func(g Game) bool { return g.SeatFor(gone.Name) >= 0 })
		if !slices.EqualFunc(others, slices.Collect(Games(&without, Shard{})), func(a, b Game) bool { return a.ID == b.ID && a.Key == b.Key }) {
			t.Fatalf("leaving out %s changed the others' games", gone.Name)
		}
	})
}

func TestVisitorsMeetTheSameLuckInEverySeat(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		s := drawVisits(t)
		var first map[string]bool
		for _, visitor := range plansOf(s)[0].visits.visitors {
			games, met, sat := gamesFor(s, visitor), map[string]bool{}, make([]int, s.Game.Seats)
			for _, g := range games {
				met[fmt.Sprint(g.Deal.Number, g.Opposition())] = true
				sat[g.Only[0]]++
			}
			if first == nil {
				first = met
			}
			if len(met) != len(games) || !maps.Equal(met, first) || slices.Min(sat) != slices.Max(sat) || sat[0] == 0 {
				t.Fatalf("%s sat %v and met %v; another met %v", visitor.Name, sat, met, first)
			}
		}
	})
}

func TestAGuestPlaysAsOftenAsTheBusiestMember(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		s, guest := drawSetup(t), &setup.Bot{Name: "z", Guest: true}
		s.Cells, s.Deals, s.Bots = s.Cells[:1], 1, append(s.Bots, guest)
		most := 0
		for _, member := range s.Members() {
			most = max(most, len(gamesFor(s, member)))
		}
		if own := len(gamesFor(s, guest)); own != most {
			t.Fatalf("the guest has %d games, and the busiest member %d", own, most)
		}
	})
}

func TestAGauntletGameHasTheIDOfItsNames(t *testing.T) {
	s := example(4, 3)
	s.Bots, s.Opponents = s.Bots[:2], s.Bots[2:]
	for g := range Games(s, Shard{}) {
		if plain := Generated(s, g.Cell, g.Deal.Number).Seat(g.Bots); plain.ID != g.ID || plain.Key != g.Key {
			t.Fatalf("%s is %s, and %s when seated by hand", position(g), g.ID, plain.ID)
		}
	}
}
