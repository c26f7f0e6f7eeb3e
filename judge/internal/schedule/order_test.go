package schedule

import (
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"botarena/judge/internal/game"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/testkit"
)

func TestPlayOrderHasEveryGameOnceAndCoversCellsEvenly(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		s := &setup.Setup{
			Game: game.Spec{Seats: 2}, Seatings: setup.AllSeatings, Deals: rapid.SampledFrom([]int{1, 3, 100}).Draw(t, "deals"),
			Reuse: rapid.SampledFrom([]setup.Reuse{setup.NoReuse, setup.AcrossDeals}).Draw(t, "reuse"),
		}
		for size := range rapid.IntRange(1, 3).Draw(t, "cells") {
			s.Cells = append(s.Cells, game.Params{"size": game.Int(size)})
		}
		for name := range rapid.IntRange(2, 3).Draw(t, "bots") {
			s.Bots = append(s.Bots, &setup.Bot{Name: strconv.Itoa(name)})
		}
		shard := rapid.SampledFrom([]Shard{{}, {2, 2}}).Draw(t, "shard")

		missing := map[string]bool{}
		for g := range Games(s, shard) {
			missing[g.ID] = true
		}
		played, perDeal := make([]int, len(s.Cells)), len(s.Bots)*(len(s.Bots)-1)
		for g := range InPlayOrder(s, shard) {
			if !missing[g.ID] {
				t.Fatalf("%s comes twice, or is not in the shard", g.ID)
			}
			delete(missing, g.ID)
			if played[g.Cell]++; slices.Max(played)-slices.Min(played) > 2*perDeal {
				t.Fatalf("the cells have had %v games", played)
			}
		}
		if len(missing) > 0 {
			t.Fatalf("%d games never come", len(missing))
		}
	})
}

func TestAcrossDealsNeedsFewProcesses(t *testing.T) {
	s := &setup.Setup{Game: game.Spec{Seats: 3}, Cells: []game.Params{{}}, Seatings: setup.AllSeatings, Deals: 100, Lineups: 20, Reuse: setup.AcrossDeals}
	for name := range 30 {
		s.Bots = append(s.Bots, &setup.Bot{Name: strconv.Itoa(10 + name)})
	}
	// Each bot keeps just one process, and replaces it when a deal comes again.
	met, started := map[*setup.Bot]map[int]bool{}, 0
	for g := range InPlayOrder(s, Shard{}) {
		for _, b := range g.Bots {
			if met[b] == nil || met[b][g.Deal.Number] {
				met[b], started = map[int]bool{}, started+1
			}
			met[b][g.Deal.Number] = true
		}
	}
	const fewest = 30 * 12 // each bot has 12 games on a deal
	t.Log(started)
	if started > 2*fewest {
		t.Errorf("it takes %d processes, and %d would do", started, fewest)
	}
}
