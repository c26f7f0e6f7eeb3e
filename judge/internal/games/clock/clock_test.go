package clock

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"botarena/judge/internal/game"
	"botarena/judge/internal/game/seed"
	"botarena/judge/internal/testkit"
)

// A stubTable answers with a function, and notes what each seat was sent.
type stubTable struct {
	answer func(seat int, message heard) string // "" retires the seat
	sent   [seats][]string
	faults [seats]*game.Fault
}

type heard struct {
	Type        string
	Hand, Cards []string
	Open        []int
	Moves       []json.RawMessage
}

func (s *stubTable) Ask(requests ...game.Request) ([]game.Reply, error) {
	request, replies := requests[0], make([]game.Reply, 1)
	if s.faults[request.Seat] != nil {
		return replies, nil
	}
	s.sent[request.Seat] = append(s.sent[request.Seat], string(request.Message))
	var message heard
	if err := json.Unmarshal(request.Message, &message); err != nil {
		return nil, err
	}
	answer := s.answer(request.Seat, message)
	if answer == "" {
		s.Retire(request.Seat, &game.Fault{Kind: game.Crash})
		return replies, nil
	}
	err := json.Unmarshal([]byte(answer), &replies[0])
	return replies, err
}

func (s *stubTable) Retire(seat int, fault *game.Fault) { s.faults[seat] = fault }

// inOrder keeps every card, and fills the hours in order with the hand in order.
func inOrder(_ int, m heard) string {
	if m.Type == "turn" {
		return fmt.Sprintf(`{"letter":%q,"hour":%d}`, m.Hand[0], m.Open[0])
	}
	indexes := make([]string, len(m.Cards))
	for i := range indexes {
		indexes[i] = fmt.Sprint(i)
	}
	return `{"keep":[` + strings.Join(indexes, ",") + `]}`
}

func playStub(t rapid.TB, l layout, answer func(int, heard) string) (game.Outcome, *stubTable) {
	t.Helper()
	data, err := json.Marshal(l)
	if err != nil {
		t.Fatal(err)
	}
	table := &stubTable{answer: answer}
	outcome, err := Rules{}.Play(game.Deal{Data: data}, table)
	if err != nil {
		t.Fatal(err)
	}
	return outcome, table
}

// Played in order, these hands put A and B at 1, C and D at 2, … W and X at 12.
var orderlyHands = []string{"ADGJMPSV", "BEHKNQTW", "CFILORUX"}

func TestWhatACardPays(t *testing.T) {
	for c, want := range map[card]float64{
		"A<C": 1, "A<K": 1, "W<A": 1, "W<I": 1, // one to five hours on, also past 12
		"A<B": -1, "A<M": -1, "M<A": -1, "C<A": -1, // the same hour, the opposite one, backwards
		"A<K<U": 3, "A<K<U<E": 6, "A<K<U<E<O": 12, "A<K<U<E<F": -1, "A<M<O": -1,
	} {
		outcome, _ := playStub(t, layout{orderlyHands, [][]card{{c, c}, {c, "A<B"}, {c, "A<C"}}}, inOrder)
		if !slices.Equal(outcome.Scores, []float64{2 * want, want - 1, want + 1}) {
			t.Errorf("%s: scores are %v, want %v for each copy", c, outcome.Scores, want)
		}
	}
}

func TestIllegalTurnsSayWhatWasLegal(t *testing.T) {
	for reply, want := range map[string]string{
		`{}`:                        `the reply has no "letter"`,
		`{"letter":"C"}`:            `the reply has no "hour"`,
		`{"letter":3,"hour":2}`:     `"letter" is 3, not a string`,
		`{"letter":null,"hour":2}`:  `"letter" is null, not a string`,
		`{"letter":"C","hour":"2"}`: `"hour" is "2", not a whole number`,
		`{"letter":"C","hour":2.5}`: `"hour" is 2.5, not a whole number`,
		`{"letter":"C","hour":0}`:   `it played at hour 0, but hours run from 1 to 12`,
		`{"letter":"C","hour":13}`:  `it played at hour 13, but hours run from 1 to 12`,
		`{"letter":"C","hour":1}`:   `it played at hour 1, which is full`,
		`{"letter":"D","hour":2}`:   `it played "D", which it doesn't hold`,
		`{"letter":"c","hour":2}`:   `it played "c", which it doesn't hold`,
		`{"letter":"CF","hour":2}`:  `it played "CF", which it doesn't hold`,
		`{"letter":"","hour":2}`:    `it played "", which it doesn't hold`,
	} {
		_, table := playStub(t, layout{orderlyHands, [][]card{{}, {}, {}}}, func(seat int, m heard) string {
			if len(m.Moves) == 2 {
				return reply
			}
			return inOrder(seat, m)
		})
		const legal = `reply like {"letter":"C","hour":2}, with a letter in hand (C F I L O R U X) and an open hour (2 3 4 5 6 7 8 9 10 11 12)`
		if fault := table.faults[2]; fault == nil || fault.Kind != game.Illegal || fault.What != want || fault.Fix != legal {
			t.Errorf("%s: got %+v, want %q", reply, fault, want)
		}
	}
}

func drawLayout(t *rapid.T, cards int) layout {
	return generate(seed.Derive(rapid.String().Draw(t, "seed")), cards)
}

func TestARetiredSeatKeepsItsLossesButNotItsGains(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		quitter, after := rapid.IntRange(0, 2).Draw(t, "seat"), rapid.IntRange(0, 21).Draw(t, "after")
		outcome, _ := playStub(t, drawLayout(t, rapid.IntRange(0, 5).Draw(t, "cards")), func(seat int, m heard) string {
			if seat == quitter && len(m.Moves) >= after {
				return ""
			}
			return inOrder(seat, m)
		})
		r := outcome.Story.(*round)
		points, _ := r.board.score(r.kept[quitter])
		if outcome.Scores[quitter] != float64(min(points, 0)) || len(r.board.openHours()) > 0 || slices.Contains(r.board.hourOf[:], 0) {
			t.Fatalf("it scored %v with cards worth %d, on the board %v", outcome.Scores[quitter], points, r.board)
		}
	})
}

// Seat 0 is sent the same lines whatever the others were dealt and kept, and
// whoever holds a letter that is not yet on the board.
func TestNoMessageDependsOnAnothersSecrets(t *testing.T) {
	testkit.Check(t, func(t *rapid.T) {
		cards := rapid.IntRange(0, 9).Draw(t, "cards")
		one, other := drawLayout(t, cards), drawLayout(t, cards)
		other.Dealt[0] = one.Dealt[0]
		other.Hands = []string{one.Hands[0], one.Hands[1][:7] + one.Hands[2][7:], one.Hands[2][:7] + one.Hands[1][7:]}
		_, first := playStub(t, one, inOrder)
		_, second := playStub(t, other, func(seat int, m heard) string {
			if seat > 0 && m.Type == "keep" {
				return `{"keep":[]}`
			}
			return inOrder(seat, m)
		})
		if len(first.sent[0]) != 9 || !slices.Equal(first.sent[0], second.sent[0]) {
			t.Fatalf("sent\n%q\nand\n%q", first.sent[0], second.sent[0])
		}
	})
}
