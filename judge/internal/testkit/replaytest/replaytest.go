// Package replaytest makes runs that can be replayed. It plays the real rules
// without processes, so a test can have many games.
package replaytest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"botarena/judge/internal/game"
	"botarena/judge/internal/games"
	"botarena/judge/internal/record"
	"botarena/judge/internal/report/tables"
	"botarena/judge/internal/schedule"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/store"
	"botarena/judge/internal/testkit/runtest"
)

const (
	// Seed and Folder stand for the secrets that a public page must not hold.
	Seed   = "a-secret-phrase"
	Folder = "/home/teacher/grading"
	// Crasher, anywhere in a bot's name, makes it crash at its third request.
	Crasher = "crasher"
)

// LastWords is what a bot writes as it crashes. It would harm a page or a
// terminal that didn't keep it as text.
func LastWords(bot string) string {
	return "private to " + bot + ` </script><img src=x onerror="document.title='owned'">` + "\x1b[31m"
}

// Setup is an arena of one of the judge's games, with a cell for each value of
// its first parameter.
func Setup(name string, values []int, deals int, bots ...string) *setup.Setup {
	spec := games.Lookup(name).Spec()
	s := runtest.Setup(spec.Seats, deals, bots...)
	s.Game, s.Seed, s.File, s.Cells = spec, Seed, Folder+"/arena.yaml", nil
	for _, value := range values {
		cell := spec.Defaults()
		cell[spec.Params[0].Name] = game.Int(value)
		s.Cells = append(s.Cells, cell)
	}
	for _, bot := range s.Bots {
		bot.Path = Folder + "/" + bot.Name
	}
	return s
}

// Run plays all of a setup's games, and writes the tables and the logs of crashes.
func Run(t testing.TB, s *setup.Setup) *tables.Summary {
	t.Helper()
	run := runtest.Run(t, s, schedule.Shard{}, Play)
	summary, err := tables.Write(run)
	must(err)
	for _, bot := range summary.Bots {
		for _, kind := range bot.FaultKinds {
			must(os.MkdirAll(run.LogDir(bot.Name), 0o777))
			must(os.WriteFile(run.LogPath(bot.Name, kind.First.Game.ID), []byte("log: "+LastWords(bot.Name)), 0o666))
		}
	}
	return summary
}

// First is a run's first game.
func First(run *store.Run) schedule.Game {
	for g := range run.Scheduled() {
		return g
	}
	panic("the run has no game")
}

// Play plays a game with random legal moves. A Clock bot keeps every nth card,
// where n goes by the length of its name.
func Play(g schedule.Game) *record.Record {
	name := "clock"
	if len(g.Bots) == 1 {
		if name = "memory"; g.Deal.Params["goal"] != "" {
			name = "four-cards"
		}
	}
	t := &table{game: g, random: rand.New(rand.NewPCG(uint64(g.Deal.Seed.Sub(g.ID).Int31()), 0)), asked: make([]int, len(g.Bots)), faults: make([]*game.Fault, len(g.Bots))}
	outcome, err := games.Lookup(name).Play(g.Deal, t)
	must(err)
	rec := runtest.Rule(func(_ schedule.Game, seat int) record.Seat {
		return record.Seat{Score: outcome.Scores[seat], Details: outcome.Details[seat], Fault: t.faults[seat], Timing: runtest.Typical}
	}).Record(g)
	rec.Play = t.play
	return rec
}

type table struct {
	game   schedule.Game
	random *rand.Rand
	asked  []int
	faults []*game.Fault
	play   record.Play
}

func (t *table) Ask(requests ...game.Request) ([]game.Reply, error) {
	seat, replies := requests[0].Seat, make([]game.Reply, 1)
	if t.faults[seat] != nil {
		return replies, nil
	}
	t.asked[seat]++
	reply := "null"
	if name := t.game.Bots[seat].Name; strings.Contains(name, Crasher) && t.asked[seat] == 3 {
		t.Retire(seat, &game.Fault{Kind: game.Crash, What: "it ended without replying (exit status 1)", Fix: "mend the error", Output: LastWords(name)})
	} else {
		reply = t.answer(name, requests[0].Message)
	}
	t.play.Seats, t.play.Replies = append(t.play.Seats, seat), append(t.play.Replies, json.RawMessage(reply))
	return replies, json.Unmarshal([]byte(reply), &replies[0])
}

func (t *table) Retire(seat int, fault *game.Fault) {
	fault.Request, t.faults[seat] = t.asked[seat], fault
}

func (t *table) answer(bot string, message []byte) string {
	var request struct {
		Type string
		Hand []string
		Open []int
		Last struct{ Card int }
	}
	if needed, _, cut := bytes.Cut(message, []byte(`,"moves"`)); cut {
		message = []byte(string(needed) + "}") // reading the moves would be most of the work
	}
	must(json.Unmarshal(message, &request))
	params, random := t.game.Deal.Params, t.random
	switch {
	case request.Type == "keep":
		var kept []string
		for i := 0; i < params["cards"].Int(); i += 1 + len(bot)%5 {
			kept = append(kept, fmt.Sprint(i))
		}
		return `{"keep":[` + strings.Join(kept, ",") + `]}`
	case request.Type == "turn":
		return fmt.Sprintf(`{"hour":%d,"letter":%q}`, request.Open[random.IntN(len(request.Open))], request.Hand[random.IntN(len(request.Hand))])
	case params["goal"] != "":
		return fmt.Sprintf(`{"flip":[%d]}`, random.IntN(params["cards"].Int()))
	}
	cards := 2 * params["pairs"].Int()
	return fmt.Sprintf(`{"card":%d}`, 1+(request.Last.Card+random.IntN(cards-1))%cards)
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}
