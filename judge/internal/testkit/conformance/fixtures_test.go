package conformance

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"botarena/judge/internal/game"
)

// A fixture is what the suite can't work out about a game.
type fixture struct {
	// cell overrides defaults, to keep games short.
	cell game.Params
	// strong plays in earnest. No fault may score more than weak does in its place.
	strong, weak string
	twin         twin
}

// A twin takes a game up to one of its requests, and changes what the seat
// that gets this request must not know by then: the deal, others' replies, or
// both. The seat's messages must come out the same.
type twin func(t *testing.T, s *subject, deal game.Deal, sofar []exchange) (game.Deal, []exchange)

var fixtures = map[string]fixture{
	"clock":      {strong: "greedy", weak: "random", twin: clockTwin},
	"memory":     {cell: game.Params{"pairs": "8", "max_flips": "40"}, strong: "champion", weak: "random", twin: memoryTwin},
	"four-cards": {cell: game.Params{"max_moves": "20"}, strong: "champion", weak: "random", twin: fourCardsTwin},
	"cluedo":     {cell: game.Params{"max_theories": "20"}, strong: "eliminate", weak: "exhaustive", twin: cluedoTwin},
	"goofspiel":  {cell: game.Params{"cards": "4"}, strong: "dice", weak: "fair_price", twin: goofspielTwin},
}

// anotherDeal is the twin for a game whose requests reveal nothing of the deal.
func anotherDeal(_ *testing.T, s *subject, deal game.Deal, sofar []exchange) (game.Deal, []exchange) {
	return s.deal(deal.Number + 1), sofar
}

// clockTwin gives the other two seats other cards, has them keep all of those,
// and swaps as many of their unplayed letters as it can.
func clockTwin(_ *testing.T, s *subject, deal game.Deal, sofar []exchange) (game.Deal, []exchange) {
	me := sofar[len(sofar)-1].Seat
	hands, dealt := make([][]string, 3), make([][]string, 3)
	for _, e := range s.play(deal, s.strong, nil).Exchanges[:3] {
		hands[e.Seat], dealt[e.Seat] = field[[]string](e.Message, "hand"), field[[]string](e.Message, "cards")
	}
	played := map[string]bool{}
	for i, e := range sofar {
		if letter, err := e.Reply.Text("letter"); err == nil {
			played[letter] = true
		} else if e.Seat != me {
			sofar[i].Reply = game.Reply{"keep": []byte("[0,1,2,3,4,5,6,7,8,9]")}
		}
	}
	left, right := hands[(me+1)%3], hands[(me+2)%3]
	for i := range left {
		if !played[left[i]] && !played[right[i]] {
			left[i], right[i] = right[i], left[i]
		}
	}
	dealt[(me+1)%3], dealt[(me+2)%3] = dealt[(me+2)%3], dealt[(me+1)%3]
	var joined []string
	for _, hand := range hands {
		joined = append(joined, strings.Join(hand, ""))
	}
	deal.Data = must(json.Marshal(map[string]any{"hands": joined, "dealt": dealt}))
	return deal, sofar
}

// memoryTwin moves every card that has not been seen.
func memoryTwin(_ *testing.T, s *subject, deal game.Deal, sofar []exchange) (game.Deal, []exchange) {
	view := must(json.Marshal(s.play(deal, s.strong, nil).Outcome.Story.View(game.Everyone)))
	cards := []byte(field[string](view, "cards"))
	var unseen []int
	for i := range cards {
		if !slices.ContainsFunc(sofar[:len(sofar)-1], func(e exchange) bool { return must(e.Reply.Int("card")) == i+1 }) {
			unseen = append(unseen, i)
		}
	}
	for n := 1; n < len(unseen); n++ {
		cards[unseen[n-1]], cards[unseen[n]] = cards[unseen[n]], cards[unseen[n-1]]
	}
	deal.Data = fmt.Appendf(nil, `{"cards":"%s"}`, cards)
	return deal, sofar
}

// fourCardsTwin changes the gnome's own flips, and so the tables that are possible.
func fourCardsTwin(t *testing.T, s *subject, deal game.Deal, sofar []exchange) (game.Deal, []exchange) {
	for i := range sofar {
		sofar[i].Reply = game.Reply{"flip": []byte("[]")}
	}
	return anotherDeal(t, s, deal, sofar)
}

// cluedoTwin finds another deal that gives the first theories the same answers.
func cluedoTwin(t *testing.T, s *subject, deal game.Deal, sofar []exchange) (game.Deal, []exchange) {
	return s.lookalike(t, deal, sofar[:min(len(sofar), 4)], "answer")
}

// goofspielTwin finds another deal whose first prizes are the same, and changes
// the bids that the others are making now.
func goofspielTwin(t *testing.T, s *subject, deal game.Deal, sofar []exchange) (game.Deal, []exchange) {
	last := sofar[len(sofar)-1]
	for i, e := range sofar {
		if e.Ask == last.Ask {
			hand := field[[]int](e.Message, "hand")
			next := (slices.Index(hand, must(e.Reply.Int("card"))) + 1) % len(hand)
			sofar[i].Reply = game.Reply{"card": fmt.Append(nil, hand[next])}
		}
	}
	return s.lookalike(t, deal, sofar, "prize")
}
