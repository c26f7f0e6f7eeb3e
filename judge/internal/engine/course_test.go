package engine_test

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"testing"

	"botarena/judge/internal/game"
	"botarena/judge/internal/games/clock"
	"botarena/judge/internal/schedule"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/testkit"
)

// A courseGame was played and scored by the 2023 course's simulator.
type courseGame struct {
	ID          string
	Dealt, Kept [][]string
	Moves       []json.RawMessage
	Scores      []float64
	Ranks       []int
}

// script is a seat's replies after start, a line each.
func (g courseGame) script(seat int) string {
	dealt, indexes := slices.Clone(g.Dealt[seat]), []int{}
	for _, card := range g.Kept[seat] {
		index := slices.Index(dealt, card)
		dealt[index], indexes = "", append(indexes, index) // a second copy has its own index
	}
	script, _ := json.Marshal(map[string]any{"keep": indexes})
	for turn := seat; turn < len(g.Moves); turn += 3 {
		script = append(append(script, '\n'), g.Moves[turn]...)
	}
	return string(script)
}

func TestTheCoursesGamesGetTheirRecordedScores(t *testing.T) {
	data, err := os.ReadFile(testkit.Shared(t, "course/games.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	a, played := open(t, clockSetup(0, patient)), 0
	for line := range bytes.Lines(data) {
		var recorded courseGame
		if err := json.Unmarshal(line, &recorded); err != nil {
			t.Fatal(err)
		}
		params, deal, err := clock.Rules{}.ReadDeal(line)
		if err != nil {
			t.Fatal(err)
		}
		g := schedule.Game{Deal: game.Deal{ID: recorded.ID, Params: params, Data: deal}, Bots: make([]*setup.Bot, 3)}
		for seat := range g.Bots {
			g.Bots[seat] = bot("script", "-1", recorded.script(seat))
		}
		for seat, got := range a.play(g).Record.Seats {
			if got.Fault != nil || got.Score != recorded.Scores[seat] || got.Rank != recorded.Ranks[seat] {
				t.Errorf("%s, seat %d: score %v, rank %d and fault %+v; want %v and %d",
					recorded.ID, seat, got.Score, got.Rank, got.Fault, recorded.Scores[seat], recorded.Ranks[seat])
			}
		}
		played++
	}
	if played != 262 {
		t.Errorf("played %d games, want 262", played)
	}
}
