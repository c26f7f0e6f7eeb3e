// Package fourcards referees Four Cards, from Gurmeet Manku's collection of
// puzzles: a blind gnome flips cards on a table that a goblin keeps turning.
//
// The referee plays every goblin at once, by keeping the set of layouts that
// some start and some turns could have led to. The gnome wins when it is empty.
package fourcards

import (
	"encoding/json"
	"fmt"

	"botarena/judge/internal/game"
)

const (
	goalUp, goalSame = "up", "same"
	maxMoves         = 100_000
)

var flipKeys = []string{"flip"}

// Rules is Four Cards. It has no luck, so all its deals are alike but for the bot's seed.
type Rules struct{}

func (Rules) Spec() game.Spec {
	return game.Spec{
		Name:  "four-cards",
		Seats: 1,
		Params: []game.Param{
			{Name: "cards", Default: game.Int(4), Min: game.Int(minCards), Max: game.Int(maxCards)},
			{Name: "goal", Default: game.Text(goalUp), Choices: []game.Value{game.Text(goalUp), game.Text(goalSame)}},
			{Name: "max_moves", Default: game.Int(200), Min: game.Int(1), Max: game.Int(maxMoves)},
		},
		Details: []string{"moves"},
	}
}

// RangeIn implements game.Ranged.
func (Rules) RangeIn(cell game.Params) game.Range {
	return game.Range{Min: -float64(cell["max_moves"].Int() + 1)}
}

// A round is one game, in progress or finished.
type round struct {
	rules
	limit int // of moves
	flips []layout
	// possible has the layouts before each flip, and after the last.
	possible []layoutSet
}

func newRound(deal game.Deal) *round {
	r := &round{rules: rules{cards: deal.Params["cards"].Int(), goal: deal.Params["goal"].String()}, limit: deal.Params["max_moves"].Int()}
	r.possible = []layoutSet{r.starts()}
	return r
}

func (Rules) Play(deal game.Deal, table game.Table) (game.Outcome, error) {
	r := newRound(deal)
	var err error
	for playing := true; playing && !r.finished() && len(r.flips) < r.limit; {
		message := fmt.Appendf(nil, `{"type":"flip","move":%d}`, len(r.flips)+1)
		if playing, err = game.Ask(table, game.Request{Message: message, Keys: flipKeys}, r.flip); err != nil {
			return game.Outcome{}, err
		}
	}
	outcome := game.Outcome{Scores: []float64{float64(-len(r.flips))}, Details: [][]game.Value{{game.Int(len(r.flips))}}, Story: r}
	if !r.finished() {
		outcome.Scores[0] = float64(-(r.limit + 1))
		start, turns := r.goblin()
		outcome.Note, err = json.Marshal(Note{Start: r.spell(start), Turns: turns})
	}
	return outcome, err
}

func (r *round) finished() bool { return r.possible[len(r.flips)].empty() }

func (r *round) flip(reply game.Reply) *game.Fault {
	corners, err := reply.Indexes("flip", r.cards)
	if err != nil {
		return game.Refuse(fmt.Sprintf(`reply like {"flip":[0,1]}, with distinct corners from 0 to %d, or none`, r.cards-1), "%v", err)
	}
	var flip layout
	for _, corner := range corners {
		flip |= 1 << corner
	}
	r.possible = append(r.possible, r.after(r.possible[len(r.flips)], flip))
	r.flips = append(r.flips, flip)
	return nil
}
