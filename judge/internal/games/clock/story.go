package clock

import (
	"fmt"

	"botarena/judge/internal/game"
)

// A story lists this many of a seat's kept cards, and of those that it passed
// over. Its tallies count them all.
const listedCards, listedPassed = 1000, 200

// never is the step of a letter that is yet to be placed.
const never = letters + 1

// A view is a game so far, from one point of view. Step 0 comes after the
// cards are kept, and step n after the nth move.
type view struct {
	Moves []viewedMove `json:"moves"`
	// Seats are nil where the point of view knew nothing but their moves.
	Seats [seats]*viewedSeat `json:"seats"`
	// Pays is what a card pays, by its number of letters.
	Pays []int `json:"pays"`
}

type viewedMove struct {
	Seat   int    `json:"seat"`
	Letter string `json:"letter"`
	Hour   int    `json:"hour"`
	// Random marks a move that the judge made for a retired seat.
	Random bool `json:"random,omitempty"`
}

type viewedSeat struct {
	Hand    string       `json:"hand"`
	Dealt   int          `json:"dealt"`
	Kept    int          `json:"kept"`
	Retired bool         `json:"retired,omitempty"`
	Cards   []viewedCard `json:"cards"`  // the first listedCards kept
	Passed  []card       `json:"passed"` // the first listedPassed not kept
	// Met, Failed and Points are running totals over all kept cards, by step.
	Met    [letters + 1]int `json:"met"`
	Failed [letters + 1]int `json:"failed"`
	Points [letters + 1]int `json:"points"`
}

// A viewedCard is open until the step Settled, when it is met or fails.
type viewedCard struct {
	Card    card
	Settled int
	Met     bool
	Points  int
}

// MarshalJSON is brief, since cards are most of a report's size.
func (c viewedCard) MarshalJSON() ([]byte, error) {
	return fmt.Appendf(nil, `["%s",%d,%d]`, c.Card, c.Settled, c.Points), nil
}

// Step is the step of the view, and the frame, that shows a seat's nth request.
func (*round) Step(seat, request int) (step, frame int) {
	if request > 1 {
		step = (request-2)*seats + seat + 1
	}
	return step, step
}

// Ending is empty, since a game always runs to its last letter.
func (*round) Ending() string { return "" }

// View implements game.Story.
func (r *round) View(from int) any { return r.view(from) }

func (r *round) view(from int) *view {
	v := &view{Moves: []viewedMove{}, Pays: payoffs[:]}
	knows := func(seat int) bool { return from == game.Everyone || from == seat }
	var stepOf [letters]int
	for letter := range stepOf {
		stepOf[letter] = never
	}
	for i, m := range r.moves {
		stepOf[m.letter-'A'] = i + 1
		random := knows(m.seat) && i/seats >= r.chosen[m.seat]
		v.Moves = append(v.Moves, viewedMove{m.seat, string(m.letter), m.hour, random})
	}
	for seat := range seats {
		if knows(seat) && r.Hands[seat] != "" {
			v.Seats[seat] = r.viewSeat(seat, &stepOf)
		}
	}
	return v
}

func (r *round) viewSeat(seat int, stepOf *[letters]int) *viewedSeat {
	kept := r.kept[seat]
	s := &viewedSeat{
		Hand: r.Hands[seat], Dealt: len(r.Dealt[seat]), Kept: len(kept), Retired: r.retired[seat],
		Cards: []viewedCard{}, Passed: passedOver(r.Dealt[seat], kept),
	}
	for _, c := range kept {
		settled := r.settle(c, stepOf)
		if len(s.Cards) < listedCards {
			s.Cards = append(s.Cards, settled)
		}
		switch {
		case settled.Settled == never:
			continue
		case settled.Met:
			s.Met[settled.Settled]++
		default:
			s.Failed[settled.Settled]++
		}
		s.Points[settled.Settled] += settled.Points
	}
	for step := 1; step <= letters; step++ {
		s.Met[step] += s.Met[step-1]
		s.Failed[step] += s.Failed[step-1]
		s.Points[step] += s.Points[step-1]
	}
	return s
}

// settle finds the move that decided a card: the first to complete a pair that
// does not hold, or else the one that placed its last letter.
func (r *round) settle(c card, stepOf *[letters]int) viewedCard {
	points, met := r.board.score([]card{c})
	complete, broken := 0, never
	for i := 2; i < len(c); i += 2 {
		step := max(stepOf[c[i-2]-'A'], stepOf[c[i]-'A'])
		complete = max(complete, step)
		if !r.board.holds(c[i-2 : i+1]) {
			broken = min(broken, step)
		}
	}
	if min(complete, broken) == never {
		return viewedCard{Card: c, Settled: never}
	}
	return viewedCard{Card: c, Settled: min(complete, broken), Met: met == 1, Points: points}
}

// passedOver lists the first dealt cards that were not kept. A card can be
// dealt twice and kept once.
func passedOver(dealt, kept []card) []card {
	unclaimed := make(map[card]int, len(kept))
	for _, c := range kept {
		unclaimed[c]++
	}
	passed := []card{}
	for _, c := range dealt {
		if unclaimed[c]--; unclaimed[c] < 0 {
			if passed = append(passed, c); len(passed) == listedPassed {
				break
			}
		}
	}
	return passed
}
