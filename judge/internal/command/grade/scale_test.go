package grade

import (
	"math/rand/v2"
	"strings"
	"testing"

	"botarena/judge/internal/game"
	"botarena/judge/internal/record"
	"botarena/judge/internal/schedule"
	"botarena/judge/internal/setup"
	"botarena/judge/internal/testkit/runtest"
)

// gauntlet has bots meet weak, fair and strong, one at a time.
func gauntlet(deals int, bots ...string) *setup.Setup {
	s := runtest.Setup(2, deals, bots...)
	s.Opponents = runtest.Setup(2, deals, "fair", "strong", "weak").Bots
	return s
}

func gradesOf(t *testing.T, s *setup.Setup, options Options, rule runtest.Rule) (map[string]float64, error) {
	options.Max = 100
	result, err := Run(t.Context(), runtest.Run(t, s, schedule.Shard{}, rule.Record), options)
	if err != nil {
		return nil, err
	}
	grades := map[string]float64{}
	for _, row := range result.Grades {
		grades[row.Team] = row.Grade
	}
	return grades, nil
}

func TestAScaleOfSeveralBots(t *testing.T) {
	skill := map[string]float64{"under": -1, "weak": 0, "a": 1, "fair": 2, "twin": 2, "b": 4, "strong": 10, "over": 12}
	rule := func(g schedule.Game, seat int) record.Seat { return record.Seat{Score: skill[g.Bots[seat].Name]} }
	teams := []string{"a", "b", "over", "twin", "under"}
	entrants, opponents := gauntlet(2, append(teams, "weak", "fair", "strong")...), gauntlet(2, teams...)
	const written = "strong=90,weak=50,fair=70"
	for _, c := range []struct {
		setup *setup.Setup
		by    string
		want  []float64
	}{
		{entrants, "score", []float64{60, 75, 95, 70, 40}},
		{entrants, "wins", []float64{60, 80, 100, 70, 40}},
		{opponents, "score", []float64{60, 75, 100, 70, 0}},
		{opponents, "wins", []float64{60, 80, 100, 70, 0}},
	} {
		grades, err := gradesOf(t, c.setup, Options{Scale: written, By: c.by}, rule)
		for i, team := range teams {
			if err != nil || grades[team] != c.want[i] {
				t.Errorf("%d bots by %s: %s got %v, want %v (%v)", len(c.setup.Bots), c.by, team, grades[team], c.want[i], err)
			}
		}
	}
	for options, want := range map[Options]string{
		{Scale: "weak=90,strong=50"}:   "did better against weak than against strong",
		{Scale: "a=50,strong=90"}:      "list strong under bots too",
		{Scale: "weak=100,strong=200"}: "same points as --max",
		{Scale: written + ",fair=80"}:  "needs different bots",
		{Scale: written + ","}:         "is not two or more bots",
		{Scale: written, By: "rank"}:   "write score or wins",
	} {
		if _, err := gradesOf(t, opponents, options, rule); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", options, err, want)
		}
	}
}

// The quitter plays as the honest bot does, but crashes in the games that go worst.
func TestQuittingNeverPays(t *testing.T) {
	for trial := range uint64(6) {
		rule := func(g schedule.Game, seat int) record.Seat {
			name := g.Bots[seat].Name
			luck := 4 * rand.New(rand.NewPCG(trial, uint64(2*g.Deal.Number+seat))).NormFloat64()
			played := record.Seat{Score: luck + map[string]float64{"weak": 0, "fair": 2, "strong": 4, "honest": 3, "quitter": 3}[name]}
			if name == "quitter" && luck < -float64(trial) {
				played.Fault = &game.Fault{Kind: game.Crash}
			}
			return played
		}
		for _, s := range []*setup.Setup{gauntlet(12, "honest", "quitter"), gauntlet(12, "honest", "quitter", "weak", "fair", "strong")} {
			for _, by := range []string{"score", "wins"} {
				grades, err := gradesOf(t, s, Options{Scale: "weak=20,fair=60,strong=90", By: by}, rule)
				if err != nil || grades["honest"] == 0 || grades["quitter"] > grades["honest"] {
					t.Errorf("trial %d by %s: %v, %v", trial, by, grades, err)
				}
			}
		}
	}
}

func TestAGradebookOutOfOtherPointsIsRefused(t *testing.T) {
	for _, book := range []string{
		"Student,ID,Bot\n  Points Possible,,20.00\nAnn,41,\n",
		"ID;Vollständiger Name;Bot;Bestwertung\nTeilnehmer/in41;Ann;;20,00\n",
	} {
		r := &Result{Grades: []Row{{Student: "Ann", ID: "41"}}, Scale: []Anchor{{"low", 40}, {"high", 85}}, Max: 100}
		if err := r.fill([]byte(book), "Bot"); err == nil || !strings.Contains(err.Error(), "--max 20 --scale 'low=8,high=17'") {
			t.Errorf("%q: got %v", book, err)
		}
		r.Max = 20
		if err := r.fill([]byte(book), "Bot"); err != nil {
			t.Error(err)
		}
	}
}
