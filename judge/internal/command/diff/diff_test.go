package diff

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"botarena/judge/internal/game"
	"botarena/judge/internal/record"
	"botarena/judge/internal/schedule"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/store"
	"botarena/judge/internal/testkit/runtest"
)

// toy is a run in which each seat replies twice, and then edit has its say.
func toy(t *testing.T, s *setup.Setup, edit func(g schedule.Game, seat int, result *record.Seat, secondReply *string)) *store.Run {
	return runtest.Run(t, s, schedule.Shard{}, func(g schedule.Game) *record.Record {
		second := []string{`{"n":2}`, `{"n":2}`}
		rec := runtest.Rule(func(g schedule.Game, seat int) record.Seat {
			result := record.Seat{Score: runtest.Luck(g, 50) + runtest.Luck(g, 5, g.Bots[seat].Name)}
			if edit != nil {
				edit(g, seat, &result, &second[seat])
			}
			return result
		}).Record(g)
		rec.Play = record.Play{Seats: []int{0, 1, 0, 1}, Replies: []json.RawMessage{[]byte(`{"n":1}`), []byte(`{"n":1}`), []byte(second[0]), []byte(second[1])}}
		return rec
	})
}

func arena(seed string, deals int, change func(*setup.Setup)) *setup.Setup {
	s := runtest.Setup(2, deals, "ann", "bob")
	if s.Seed = seed; change != nil {
		change(s)
	}
	return s
}

func newBob(s *setup.Setup) { s.Bot("bob").Hash = "2" }

func compare(t *testing.T, a, b *store.Run, says ...string) (*Report, string) {
	t.Helper()
	report, err := Runs(t.Context(), a, b, false)
	if err != nil {
		t.Fatal(err)
	}
	runtest.Conforms(t, "diff.schema.json", report)
	var out strings.Builder
	if err := report.Print(&out); err != nil {
		t.Fatal(err)
	}
	for _, want := range says {
		if !strings.Contains(out.String(), want) {
			t.Errorf("lacks %q:\n%s", want, &out)
		}
	}
	return report, out.String()
}

func TestAnEditThatChangesNoMove(t *testing.T) {
	r, _ := compare(t, toy(t, arena("1", 3, nil), nil), toy(t, arena("1", 3, newBob), nil), "bot bob: changed", "No game changed")
	if !r.Same || r.Games != (Counts{Shared: 6}) {
		t.Errorf("%+v", r)
	}
}

func TestAChangedBotOnOneSeed(t *testing.T) {
	a := toy(t, arena("1", 30, nil), nil)
	b := toy(t, arena("1", 30, newBob), func(g schedule.Game, seat int, result *record.Seat, reply *string) {
		if g.Bots[seat].Name == "bob" && g.Deal.Number <= 12 && seat == 1 {
			result.Score, *reply = result.Score+float64(g.Deal.Number-1), `{"n":3}`
		}
	})
	r, _ := compare(t, a, b, "12 of the 60 games in both runs changed", "(10 of 12: --all", `request 2 of bob (seat 1): {"n":2} → {"n":3}`, "1 of the 2 scores")
	if top := r.ChangedGames[0]; r.Same || top.Deal != "12" || top.Seats[1].Change != 11 || r.ChangedGames[9].Deal != "3" {
		t.Errorf("%+v", r.ChangedGames)
	}
	for _, score := range r.Scores {
		if score.BeyondLuck != (score.Bot == "bob") || score.Pooled != nil {
			t.Errorf("%+v", score)
		}
	}
	if all, _ := Runs(t.Context(), a, b, true); len(all.ChangedGames) != 12 {
		t.Errorf("--all lists %d games", len(all.ChangedGames))
	}
}

func TestWhatDiffersFirst(t *testing.T) {
	long := func(n int) string { return fmt.Sprintf(`{"keep":[%s%d]}`, strings.Repeat("10,", 500), n) }
	a := toy(t, arena("1", 4, nil), func(g schedule.Game, _ int, _ *record.Seat, reply *string) {
		if g.Deal.Number == 4 {
			*reply = long(7)
		}
	})
	b := toy(t, arena("1", 4, newBob), func(g schedule.Game, _ int, result *record.Seat, reply *string) {
		switch g.Deal.Number {
		case 1:
			result.Fault = &game.Fault{Kind: game.Crash}
		case 2:
			result.Fault, *reply = &game.Fault{Kind: game.Timeout, Request: 2}, "null"
		case 3:
			result.Score++
		case 4:
			*reply = long(8)
		}
	})
	compare(t, a, b, `start of ann (seat 0): {"ready":true} → no reply`, `{"n":2} → no reply`, " timeout,", "replied the same, but the outcome differs", "10,7]} → …")
}

func TestTwoSeedsArePooled(t *testing.T) {
	r, _ := compare(t, toy(t, arena("1", 20, nil), nil), toy(t, arena("2", 20, nil), nil), "seed: 1 → 2", "both runs pooled", "No change is more than luck")
	for _, s := range r.Scores {
		if off := s.Pooled.MeanScore - (s.A.MeanScore+s.B.MeanScore)/2; s.Pooled.Games != 80 || off*off > 1e-18 || *s.Pooled.High-*s.Pooled.Low >= *s.A.High-*s.A.Low {
			t.Errorf("%+v pooled as %+v", s, s.Pooled)
		}
	}
	if r.Same || len(r.ChangedGames) > 0 {
		t.Errorf("%+v", r)
	}
}

func TestManyScoresAreAllowedFor(t *testing.T) {
	cells := func(s *setup.Setup) {
		for size := 2; size <= 100; size++ {
			s.Cells = append(s.Cells, game.Params{"size": game.Int(size), "mode": game.Text("a")})
		}
	}
	r, out := compare(t, toy(t, arena("1", 12, cells), nil), toy(t, arena("2", 12, cells), nil), "allowing for the 200 scores", "--all shows them")
	if !slices.ContainsFunc(r.Scores, func(s Score) bool { return s.P < 0.05 }) || strings.Count(out, "\n") > 15 {
		t.Errorf("no score looks changed by itself, or the output is long:\n%s", out)
	}
}

func TestSetUpComesFirstAndKeepsSecrets(t *testing.T) {
	_, out := compare(t, toy(t, arena("open sesame", 2, nil), nil), toy(t, arena("swordfish", 3, func(s *setup.Setup) {
		s.Bots[1].Name, s.Limits.Move = "cy\x1b", 2*time.Second
	}), nil), "seed: a phrase → another phrase\n  deals: 2 → 3\n  bot bob: only in A\n  bot cy\\x1b: only in B\n  move limit: 1s → 2s\n", "not pooled", "4 in A, 6 in B")
	if strings.Contains(out, "sesame") || strings.Contains(out, "swordfish") {
		t.Errorf("a seed is shown:\n%s", out)
	}
}

func TestRunsWithNothingInCommon(t *testing.T) {
	a := toy(t, arena("1", 2, nil), nil)
	if r, _ := compare(t, a, toy(t, arena("1", 2, func(s *setup.Setup) { s.Game.Name = "other" }), nil), "different games"); r.Same {
		t.Error("different games are the same")
	}
	compare(t, a, runtest.Run(t, a.Setup, schedule.Shard{}, func(schedule.Game) *record.Record { return nil }), "0 games, PARTIAL", "no scores are compared")
}
