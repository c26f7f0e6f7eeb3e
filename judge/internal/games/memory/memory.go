// Package memory referees Memory, Gordon Cormack's task from IOI 2010: find
// every pair among cards that lie face down, in as few flips as possible.
package memory

import (
	"fmt"

	"botarena/judge/internal/game"
)

const (
	alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	maxPairs = len(alphabet)
	maxFlips = 100_000

	// The olympiad gave half marks for finishing, and full marks for needing
	// no more than two looks at each card.
	finishPoints, quickPoints = 50, 100
	quickFlipsPerPair         = 4
)

var flipKeys = []string{"card"}

// Rules is Memory.
type Rules struct{}

func (Rules) Spec() game.Spec {
	return game.Spec{
		Name:  "memory",
		Seats: 1,
		Params: []game.Param{
			{Name: "pairs", Default: game.Int(25), Min: game.Int(1), Max: game.Int(maxPairs), ShapesDeal: true},
			{Name: "max_flips", Default: game.Int(5000), Min: game.Int(1), Max: game.Int(maxFlips)},
		},
		Details: []string{"flips", "candies", "points"},
	}
}

// RangeIn implements game.Ranged.
func (Rules) RangeIn(cell game.Params) game.Range {
	unfinished := -float64(cell["max_flips"].Int() + 1)
	return game.Range{Min: unfinished, Max: max(unfinished, float64(-2*cell["pairs"].Int()))}
}

// A round is one game, in progress or finished.
type round struct {
	cards   string // card n's letter is cards[n-1]
	flips   []int  // the cards flipped
	candies []int  // the flips that won one, counting from 1
	matched [maxPairs]bool
	limit   int // of flips
}

func (Rules) Play(deal game.Deal, table game.Table) (game.Outcome, error) {
	cards, err := cardsOf(deal)
	if err != nil {
		return game.Outcome{}, fmt.Errorf("deal %s: %w", deal.ID, err)
	}
	r := &round{cards: cards, limit: deal.Params["max_flips"].Int()}
	for playing := true; playing && !r.finished() && len(r.flips) < r.limit; {
		if playing, err = game.Ask(table, game.Request{Message: r.request(), Keys: flipKeys}, r.flip); err != nil {
			return game.Outcome{}, err
		}
	}
	return r.outcome(), nil
}

func (r *round) pairs() int           { return len(r.cards) / 2 }
func (r *round) finished() bool       { return len(r.candies) == r.pairs() }
func (r *round) letter(card int) byte { return r.cards[card-1] }

// faceUp is the card that waits for its second, or 0.
func (r *round) faceUp() int {
	if len(r.flips)%2 == 0 {
		return 0
	}
	return r.flips[len(r.flips)-1]
}

func (r *round) request() []byte {
	last := "null"
	if len(r.flips) > 0 {
		card := r.flips[len(r.flips)-1]
		last = fmt.Sprintf(`{"card":%d,"letter":"%c"}`, card, r.letter(card))
	}
	return fmt.Appendf(nil, `{"type":"flip","last":%s,"flips":%d,"candies":%d}`, last, len(r.flips), len(r.candies))
}

func (r *round) flip(reply game.Reply) *game.Fault {
	card, err := reply.Int("card")
	first := r.faceUp()
	switch {
	case err != nil:
		return game.Refuse(r.legal(), "%v", err)
	case card < 1 || card > len(r.cards):
		return game.Refuse(r.legal(), "it flipped card %d, which doesn't exist", card)
	case card == first:
		return game.Refuse(r.legal(), "it flipped card %d, which is face up", card)
	}
	r.flips = append(r.flips, card)
	if letter := r.letter(card); first != 0 && r.letter(first) == letter && !r.matched[letter-'A'] {
		r.matched[letter-'A'] = true
		r.candies = append(r.candies, len(r.flips))
	}
	return nil
}

func (r *round) legal() string {
	first := r.faceUp()
	legal := fmt.Sprintf(`reply like {"card":%d}, with a card from 1 to %d`, first%len(r.cards)+1, len(r.cards))
	if first != 0 {
		legal += fmt.Sprintf(" other than %d", first)
	}
	return legal
}

func (r *round) outcome() game.Outcome {
	score, points := -(r.limit + 1), 0
	if r.finished() {
		score, points = -len(r.flips), finishPoints
		if len(r.flips) <= quickFlipsPerPair*r.pairs() {
			points = quickPoints
		}
	}
	return game.Outcome{
		Scores:  []float64{float64(score)},
		Details: [][]game.Value{{game.Int(len(r.flips)), game.Int(len(r.candies)), game.Int(points)}},
		Story:   r,
	}
}
