package tables

import (
	"math"
	"slices"
	"strings"
	"testing"

	"botarena/judge/internal/game"
	"botarena/judge/internal/record"
	"botarena/judge/internal/schedule"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/testkit/runtest"
)

// skilled scores by a name's first letter and by luck, and crashes beside "c-late".
func skilled(g schedule.Game, seat int) record.Seat {
	name := g.Bots[seat].Name[:1]
	result := record.Seat{Score: float64(name[0]-'a') + runtest.Luck(g, 9, name), Timing: runtest.Typical}
	if name == "a" && slices.ContainsFunc(g.Bots, func(b *setup.Bot) bool { return b.Name == "c-late" }) {
		result.Fault = crash
	}
	return result
}

func TestGuestsChangeNoRowOfAMember(t *testing.T) {
	for _, c := range []struct{ seats, lineups, opponents int }{{1, 0, 0}, {3, 0, 0}, {3, 2, 0}, {3, 0, 1}, {2, 2, 3}} {
		tables := func(guests ...string) written {
			s := runtest.Setup(c.seats, 12, append(guests, "a", "b", "d", "e")...)
			s.Lineups, s.Opponents = c.lineups, runtest.Setup(1, 1, "a", "b", "c").Bots[:c.opponents]
			for _, bot := range s.Bots {
				bot.Guest = slices.Contains(guests, bot.Name)
			}
			_, w := write(t, runtest.Run(t, s, schedule.Shard{}, runtest.Rule(skilled).Record))
			return w
		}
		alone, visited := tables(), tables("c-late", "z-late")
		for _, name := range []string{"standings.csv", "ratings.csv", "head-to-head.csv", "timings.csv"} {
			if name == "head-to-head.csv" && c.opponents > 0 {
				name = opponentsName
			}
			members := ""
			for line := range strings.Lines(visited[name]) {
				if !strings.HasSuffix(line, ",true\n") {
					members += line[:strings.LastIndex(line, ",")] + "\n"
				}
			}
			if members != alone[name] || !strings.Contains(visited[name], "c-late") {
				t.Errorf("%+v: %s was\n%s\nand with guests is\n%s", c, name, alone[name], visited[name])
			}
		}
		if !strings.Contains(visited[""], "1  z-late (guest)") {
			t.Errorf("%+v: the best bot is not first:\n%s", c, visited[""])
		}
	}
}

func TestAGauntletPairsItsBots(t *testing.T) {
	s := runtest.Setup(3, 10, "a", "b")
	s.Opponents = runtest.Setup(1, 1, "a", "x", "y").Bots
	// Luck dwarfs the one point between the two, but it is the same for both.
	rule := runtest.Rule(func(g schedule.Game, seat int) record.Seat {
		return record.Seat{Score: runtest.Luck(g, 1000, g.Opposition()) + float64(g.Bots[seat].Name[0])}
	})
	summary, _ := write(t, runtest.Run(t, s, schedule.Shard{}, rule.Record))
	cell := summary.Cells[0]
	if len(cell.HeadToHead) != 0 {
		t.Errorf("bots that never met are head to head: %+v", cell.HeadToHead)
	}
	if best := summary.Ratings[0]; len(cell.Standings) != 2 || cell.Standings[1].Games != 180 || best.Bot != "b" || best.Unclear() {
		t.Errorf("standings %+v, ratings %+v", cell.Standings, summary.Ratings)
	}
}

func TestAGuestIsRatedLikeTheMemberThatItCopies(t *testing.T) {
	s := runtest.Setup(2, 200, "a", "b", "d", "d-copy", "e")
	s.Bots[3].Guest = true
	summary, _ := write(t, runtest.Run(t, s, schedule.Shard{}, runtest.Rule(skilled).Record))
	a, b := summary.Ratings[1], summary.Ratings[2]
	if a.Guest == b.Guest || math.Abs(a.Value-b.Value) > 15 || math.Abs(math.Log((a.High-a.Low)/(b.High-b.Low))) > 0.5 {
		t.Errorf("got %+v", summary.Ratings)
	}
}

func TestANewColumnGivesWayToAReferees(t *testing.T) {
	s := runtest.Setup(1, 1, "a")
	s.Game.Params, s.Game.Details = []game.Param{{Name: "Guest"}}, []string{"role", "judge_role"}
	if role, guest := roleColumn(s).name, guestColumn(s).name; role != "judge_judge_role" || guest != "judge_guest" {
		t.Errorf("got %s and %s", role, guest)
	}
}
