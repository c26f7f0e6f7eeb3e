package tables

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"botarena/judge/internal/game"
	"botarena/judge/internal/record"
	"botarena/judge/internal/schedule"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/testkit/runtest"
)

func TestOverallPlacesCarryTheLuckMark(t *testing.T) {
	names := []string{"best"}
	for i := range 18 {
		names = append(names, "copy-"+strconv.Itoa(i))
	}
	s := runtest.Setup(2, 20, names...)
	s.Lineups, s.Cells = 38, append(s.Cells, game.Params{"size": game.Int(2), "mode": game.Text("a")})
	summary, w := play(t, s, func(g schedule.Game, seat int) record.Seat {
		if g.Bots[seat].Name == "best" {
			return record.Seat{Score: 15}
		}
		return record.Seat{Score: runtest.Luck(g, 20, g.ID, strconv.Itoa(seat))}
	})
	for i, rating := range summary.Ratings {
		if rating.Unclear() != (i > 0 && i < 18) || rating.UnclearAbove != (i > 1) {
			t.Errorf("%d: %+v, %+v", i, rating, rating.Lead)
		}
	}
	_, overall, _ := strings.Cut(w[""], "Over all cells")
	if strings.Count(overall, "~\n") != 17 {
		t.Error(overall)
	}
}

func TestFoulsAndStatsAreAddedUp(t *testing.T) {
	s := runtest.Setup(2, 2, "a", "b")
	s.Game.Details = []string{"fouls"}
	_, w := play(t, s, func(g schedule.Game, seat int) record.Seat {
		if g.Bots[seat].Name == "a" {
			return record.Seat{}
		}
		n := g.Deal.Number
		return record.Seat{Fouls: n, FirstFoul: "off\x1b side " + g.Deal.ID, Stats: map[string]record.Stat{"=depth": {Sum: float64(3 * n * n), Count: n}}}
	})
	w.expect(t, "standings.csv", "judge_fouls", "0", "6")
	w.says(t, "stats.csv", "bot,stat,mean,replies\nb,'=depth,5.000,6\n")
	w.says(t, "", "b made 6 fouls in its 4 games", `off\x1b side 1`, "b    =depth  5.000        6")
}

func TestABotsSeatsAreOneGame(t *testing.T) {
	teams, copies := runtest.Setup(4, 1, "a", "b", "c"), runtest.Setup(4, 1, "a", "b", "c")
	teams.Game.Teams, copies.Copies, copies.Seatings = [][]int{{0, 2}, {1, 3}}, 2, setup.Rotate
	for _, s := range []*setup.Setup{teams, copies} {
		_, w := play(t, s, func(g schedule.Game, seat int) record.Seat {
			result := fixed(map[string]float64{"a": 1, "b": 2, "c": 3})(g, seat)
			if result.Score += float64(seat / 2); g.Bots[seat].Name == "c" && seat >= 2 {
				result.Fault = crash
			}
			return result
		})
		w.expect(t, "standings.csv", "games", "4", "4", "4")
		w.expect(t, "standings.csv", "mean_score", "1.500", "2.500", "3.500")
		w.expect(t, "standings.csv", "mean_rank", "1.500", "1.000", "2.000")
		w.expect(t, "standings.csv", "win_rate", "0.500", "1.000", "0.000")
		w.expect(t, "standings.csv", "faults", "0", "0", "4")
		w.expect(t, "head-to-head.csv", "times_ahead", "0", "2", "2", "2", "0", "0")
		w.expect(t, "timings.csv", "mean_cpu_ms", "3.000", "3.000", "3.000")
	}
}

func TestPartnersNeverMeet(t *testing.T) {
	s := runtest.Setup(4, 1, "a", "b", "c", "d")
	s.Game.Teams, s.MixedPartners = [][]int{{0, 2}, {1, 3}}, true
	summary, w := play(t, s, func(g schedule.Game, seat int) record.Seat {
		if g.SeatFor("a")%2 == seat%2 {
			return record.Seat{Score: 1}
		}
		return record.Seat{}
	})
	for _, pair := range summary.Cells[0].HeadToHead {
		if pair.Games() != 16 || pair.Level > 0 {
			t.Errorf("of 24 games, 8 are as partners: %+v", pair)
		}
	}
	w.expect(t, "standings.csv", "win_rate", "1.000", "0.333", "0.333", "0.333")
}

func TestSeatCountsShareOneRating(t *testing.T) {
	s := runtest.Setup(2, 6, "a", "b", "c")
	s.Game.SeatsVary, s.Game.Params, s.Cells = true, []game.Param{{Name: "seats", Default: "2"}}, []game.Params{{"seats": "1"}, {"seats": "2"}, {"seats": "3"}}
	summary, w := play(t, s, fixed(map[string]float64{"a": math.NaN(), "b": 2, "c": 1}))
	w.expect(t, "standings.csv", "win_rate", "", "", "", "0.000", "1.000", "0.500", "0.000", "1.000", "0.000")
	w.expect(t, "ratings.csv", "place", "3", "1", "2")
	for i, cell := range summary.Cells {
		if len(cell.Seats) != i+1 {
			t.Errorf("cell %d has the seats %v", i, cell.Seats)
		}
	}
}
