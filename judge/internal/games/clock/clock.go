// Package clock referees Clock, Kenneth Ross's game for three players with
// hidden letters and constraint cards.
package clock

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"botarena/judge/internal/game"
	"botarena/judge/internal/text"
)

// Rules is Clock.
type Rules struct{}

func (Rules) Spec() game.Spec {
	return game.Spec{
		Name:    "clock",
		Seats:   seats,
		Params:  []game.Param{{Name: "cards", Default: game.Int(10), Min: game.Int(0), Max: game.Int(maxCards), ShapesDeal: true}},
		Details: []string{"kept", "met"},
	}
}

// RangeIn implements game.Ranged. A deals file may hold only the longest cards.
func (Rules) RangeIn(cell game.Params) game.Range {
	cards := cell["cards"].Int()
	return game.Range{Min: float64(cards * penalty), Max: float64(cards * payoffs[longestCard])}
}

// A round is one game, in progress or finished.
type round struct {
	layout
	board   board
	hands   [seats][]byte // the letters not yet placed
	kept    [seats][]card
	retired [seats]bool
	chosen  [seats]int // letters that the seat placed itself
	moves   []move
}

func (Rules) Play(deal game.Deal, table game.Table) (game.Outcome, error) {
	l, err := layoutOf(deal)
	if err != nil {
		return game.Outcome{}, fmt.Errorf("deal %s: %w", deal.ID, err)
	}
	r := &round{layout: l, moves: make([]move, 0, letters)}
	messages := newMessages()
	for seat := range seats {
		r.hands[seat] = []byte(r.Hands[seat])
		request := game.Request{Seat: seat, Message: messages.keep(r.hands[seat], r.Dealt[seat]), Keys: keepKeys}
		accepted, err := game.Ask(table, request, func(reply game.Reply) *game.Fault { return r.keep(seat, reply) })
		if err != nil {
			return game.Outcome{}, err
		}
		r.retired[seat] = !accepted
	}
	for turn := range letters {
		seat := turn % seats
		open := r.board.openHours()
		request := game.Request{Seat: seat, Message: messages.turn(r.hands[seat], open, r.moves), Keys: turnKeys}
		accepted, err := game.Ask(table, request, func(reply game.Reply) *game.Fault { return r.turn(seat, open, reply) })
		if err != nil {
			return game.Outcome{}, err
		}
		if !accepted {
			r.retired[seat] = true
			random := deal.Seed.Sub("retired", strconv.Itoa(turn)).Rand()
			r.place(move{seat, r.hands[seat][random.IntN(len(r.hands[seat]))], open[random.IntN(len(open))]})
		}
	}
	return r.outcome(), nil
}

func (r *round) keep(seat int, reply game.Reply) *game.Fault {
	dealt := r.Dealt[seat]
	indexes, err := reply.Indexes("keep", len(dealt))
	if err != nil {
		legal := fmt.Sprintf(`reply like {"keep":[0]}, with distinct indexes from 0 to %d, or none`, len(dealt)-1)
		if len(dealt) == 0 {
			legal = `reply {"keep":[]}, since no cards were dealt`
		}
		return game.Refuse(legal, "%v", err)
	}
	for _, index := range indexes {
		r.kept[seat] = append(r.kept[seat], dealt[index])
	}
	return nil
}

func (r *round) turn(seat int, open []int, reply game.Reply) *game.Fault {
	hand := r.hands[seat]
	refuse := func(format string, args ...any) *game.Fault {
		legal := fmt.Sprintf(`reply like {"letter":"%c","hour":%d}, with a letter in hand (%s) and an open hour (%s)`,
			hand[0], open[0], strings.Join(strings.Split(string(hand), ""), " "), strings.Trim(fmt.Sprint(open), "[]"))
		return game.Refuse(legal, format, args...)
	}
	letter, err := reply.Text("letter")
	if err != nil {
		return refuse("%v", err)
	}
	hour, err := reply.Int("hour")
	switch {
	case err != nil:
		return refuse("%v", err)
	case len(letter) != 1 || bytes.IndexByte(hand, letter[0]) < 0:
		return refuse("it played %q, which it doesn't hold", text.Clip(letter, 20))
	case hour < 1 || hour > hours:
		return refuse("it played at hour %d, but hours run from 1 to %d", hour, hours)
	case !slices.Contains(open, hour):
		return refuse("it played at hour %d, which is full", hour)
	}
	r.chosen[seat]++
	r.place(move{seat, letter[0], hour})
	return nil
}

func (r *round) place(m move) {
	r.board.place(m)
	r.hands[m.seat] = slices.DeleteFunc(r.hands[m.seat], func(letter byte) bool { return letter == m.letter })
	r.moves = append(r.moves, m)
}

func (r *round) outcome() game.Outcome {
	outcome := game.Outcome{Story: r}
	for seat, kept := range r.kept {
		points, met := r.board.score(kept)
		if r.retired[seat] {
			points = min(points, 0)
		}
		outcome.Scores = append(outcome.Scores, float64(points))
		outcome.Details = append(outcome.Details, []game.Value{game.Int(len(kept)), game.Int(met)})
	}
	return outcome
}
