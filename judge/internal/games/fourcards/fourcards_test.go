package fourcards

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"botarena/judge/internal/game"
)

// A gnome makes its flips, and then crashes.
type gnome struct {
	flips [][]int
	sent  []string
	fault *game.Fault
}

func (g *gnome) Ask(requests ...game.Request) ([]game.Reply, error) {
	if g.sent = append(g.sent, string(requests[0].Message)); len(g.sent) > len(g.flips) {
		return []game.Reply{nil}, nil
	}
	flip, err := json.Marshal(append([]int{}, g.flips[len(g.sent)-1]...))
	return []game.Reply{{"flip": flip}}, err
}

func (g *gnome) Retire(_ int, fault *game.Fault) { g.fault = fault }

func play(cards int, goal string, limit int, g *gnome) game.Outcome {
	outcome, err := Rules{}.Play(game.Deal{Params: game.Params{"cards": game.Int(cards), "goal": game.Text(goal), "max_moves": game.Int(limit)}}, g)
	if err != nil {
		panic(err)
	}
	return outcome
}

// The rules again, on strings and for one goblin at a time.

func flipped(table string, corners []int) string {
	faces := []byte(table)
	for _, corner := range corners {
		faces[corner] ^= 'U' ^ 'D'
	}
	return string(faces)
}

func turned(table string, steps int) string {
	return table[len(table)-steps:] + table[:len(table)-steps]
}

func meets(table, goal string) bool {
	return !strings.Contains(table, "D") || goal == goalSame && !strings.Contains(table, "U")
}

// holdsOut is the most flips that a goblin can survive from table.
func holdsOut(table, goal string, flips [][]int) (most int) {
	if len(flips) == 0 || meets(flipped(table, flips[0]), goal) {
		return 0
	}
	for steps := 0; steps < len(table) && most < len(flips); steps++ {
		most = max(most, 1+holdsOut(turned(flipped(table, flips[0]), steps), goal, flips[1:]))
	}
	return most
}

func anyGnome(t *rapid.T, mostCards, mostFlips int) (cards int, goal string, flips [][]int) {
	cards = rapid.IntRange(minCards, mostCards).Draw(t, "cards")
	goal = rapid.SampledFrom([]string{goalUp, goalSame}).Draw(t, "goal")
	flip := rapid.SliceOfNDistinct(rapid.IntRange(0, cards-1), 0, cards, rapid.ID)
	return cards, goal, rapid.SliceOfN(flip, 0, mostFlips).Draw(t, "flips")
}

func TestTheVerdictIsThatOfEveryGoblinInTurn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cards, goal, flips := anyGnome(t, 4, 8)
		longest := 0
		for start := range 1 << cards {
			if table := strings.NewReplacer("0", "U", "1", "D").Replace(fmt.Sprintf("%0*b", cards, start)); !meets(table, goal) {
				longest = max(longest, holdsOut(table, goal, flips))
			}
		}
		want := -101
		if longest < len(flips) {
			want = -(longest + 1)
		}
		if got := play(cards, goal, 100, &gnome{flips: flips}).Scores[0]; got != float64(want) {
			t.Fatalf("scored %v, want %d", got, want)
		}
	})
}

func TestTheNoteBeatsTheGnomeAndTheViewFollowsIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cards, goal, flips := anyGnome(t, maxCards, 40)
		outcome := play(cards, goal, 30, &gnome{flips: flips})
		steps := outcome.Story.View(game.Everyone).(View).Steps
		if outcome.Scores[0] != -31 {
			if outcome.Note != nil || !meets(steps[len(steps)-1].Flipped, goal) {
				t.Fatalf("a win has the note %s and the steps %v", outcome.Note, steps)
			}
			return
		}
		var note Note
		if err := json.Unmarshal(outcome.Note, &note); err != nil || len(note.Turns) != min(len(flips), 30) {
			t.Fatalf("note %s: %v", outcome.Note, err)
		}
		table := note.Start
		for move, step := range steps {
			if move > 0 {
				table = turned(flipped(table, flips[move-1]), note.Turns[move-1])
			}
			if meets(table, goal) || step.Table != table {
				t.Fatalf("after move %d the note %s gives %s, and the view %s", move, outcome.Note, table, step.Table)
			}
		}
	})
}

func TestTheKnownPlanForFourCards(t *testing.T) {
	all, opposite, adjacent, one := []int{0, 1, 2, 3}, []int{0, 2}, []int{0, 1}, []int{0}
	same := [][]int{opposite, adjacent, opposite, one, opposite, adjacent, opposite}
	up := [][]int{all}
	for _, flip := range same {
		up = append(up, flip, all)
	}
	for _, c := range []struct {
		goal  string
		limit int
		flips [][]int
		want  string
	}{
		{goalSame, 200, same, "[-7] [[7]]"},
		{goalUp, 15, up, "[-15] [[15]]"},
		{goalUp, 14, up, "[-15] [[14]]"},
		{goalUp, 200, same, "[-201] [[7]]"},
	} {
		outcome := play(4, c.goal, c.limit, &gnome{flips: c.flips})
		if got := fmt.Sprint(outcome.Scores, outcome.Details); got != c.want {
			t.Errorf("%s within %d: got %s, want %s", c.goal, c.limit, got, c.want)
		}
	}
}

func TestMessagesFaultAndFrames(t *testing.T) {
	g := &gnome{flips: [][]int{{0, 1}, {0}, {2}}}
	story := play(2, goalUp, 9, g).Story
	check := func(got, want any) {
		t.Helper()
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
	check(g.sent[0], `{"type":"flip","move":1}`)
	check(g.fault.Detail(), `"flip" holds 2, which is out of range. Fix: reply like {"flip":[0,1]}, with distinct corners from 0 to 1, or none.`)
	check(story.Frames(game.Everyone), []string{
		"The gnome needs all 2 cards face up. A table reads from corner 0: U is up, D is down.\n" +
			"  A goblin that beats this gnome starts with DU.\n  Still possible, turned any way: DU DD",
		"Move 1: the gnome flips corners 0 and 1, making UD; the goblin leaves it.\n  Still possible, turned any way: DU",
		"Move 2: the gnome flips corner 0, making DD; the goblin leaves it.\n  Still possible, turned any way: DD",
	})
	check(story.Frames(0)[2], "Move 2: the gnome flips corner 0.\n  Still possible, turned any way: DD")
}

func TestALongGamesViewIsCut(t *testing.T) {
	view := play(maxCards, goalUp, 600, &gnome{flips: make([][]int, 600)}).Story.View(game.Everyone).(View)
	if data, _ := json.Marshal(view); len(view.Steps) != 1+maxViewMoves || view.Omitted != 600-maxViewMoves || len(data) > 250_000 {
		t.Errorf("%d steps, %d omitted, %d bytes", len(view.Steps), view.Omitted, len(data))
	}
}
