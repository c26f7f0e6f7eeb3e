package replay_test

import (
	"strings"
	"testing"

	"botarena/judge/internal/game"
	"botarena/judge/internal/record"
	"botarena/judge/internal/testkit/replaytest"
)

func TestEachMoveHasItsTimeStatsAndLogLines(t *testing.T) {
	r := firstGame(t, replaytest.Setup("clock", []int{4}, 1, "ada", "bob", "eve"))
	keep, turn, next := &r.Exchanges[3+1], &r.Exchanges[6+1], &r.Exchanges[9+1]
	keep.Logged, next.Logged = record.LogLines{0, 1}, record.LogLines{1, 900}
	turn.Logged, turn.Took, turn.Stats = record.LogLines{1, 2}, 1500, map[string]float64{"depth": 7}
	r.Logs = [][]byte{1: []byte("--- stdout ---\nchatter\n--- stderr ---\nkeeping\nplacing\n[… 9 bytes left out …]\nlast\n"), 2: nil}
	for _, from := range []int{game.Everyone, 1, 0} {
		var out strings.Builder
		if err := r.WriteText(&out, from, r.Hints); err != nil {
			t.Fatal(err)
		}
		for _, want := range []string{
			"request 1:\n      | keeping\n\nMove  1:",
			"seat 1, request 2: 1.50 ms  depth=7\n      | chatter\n      | placing\nMove  3:",
			"the rest of its log:\n      | [… 9 bytes left out …]\n      | last\n",
		} {
			if strings.Contains(out.String(), want) != (from != 0) {
				t.Errorf("from %d, %q is misplaced in:\n%s", from, want, &out)
			}
		}
	}
}
