package clock

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"testing"
)

type jsonMove struct {
	Seat   int    `json:"seat"`
	Letter string `json:"letter"`
	Hour   int    `json:"hour"`
}

// jsonMessages is messages, written with encoding/json.
type jsonMessages struct {
	buffer  bytes.Buffer
	history []jsonMove
}

func (m *jsonMessages) encode(message any) []byte {
	m.buffer.Reset()
	out := json.NewEncoder(&m.buffer)
	out.SetEscapeHTML(false)
	out.Encode(message)
	return bytes.TrimSpace(m.buffer.Bytes())
}

func asStrings(hand []byte) []string {
	names := make([]string, len(hand))
	for i := range hand {
		names[i] = string(hand[i : i+1])
	}
	return names
}

func (m *jsonMessages) keep(hand []byte, cards []card) []byte {
	return m.encode(struct {
		Type  string   `json:"type"`
		Hand  []string `json:"hand"`
		Cards []card   `json:"cards"`
	}{"keep", asStrings(hand), cards})
}

func (m *jsonMessages) turn(hand []byte, open []int, moves []move) []byte {
	for _, made := range moves[len(m.history):] {
		m.history = append(m.history, jsonMove{made.seat, string(made.letter), made.hour})
	}
	return m.encode(struct {
		Type  string     `json:"type"`
		Hand  []string   `json:"hand"`
		Open  []int      `json:"open"`
		Moves []jsonMove `json:"moves"`
	}{"turn", asStrings(hand), open, m.history})
}

func newJSONMessages() *jsonMessages { return &jsonMessages{history: make([]jsonMove, 0, 24)} }

type messageWriter interface {
	keep(hand []byte, cards []card) []byte
	turn(hand []byte, open []int, moves []move) []byte
}

// randomRequests makes up a game, and returns a function that writes its requests.
func randomRequests(seed uint64, dealt int) func(messageWriter, func([]byte)) {
	rng := rand.New(rand.NewPCG(seed, 0))
	hand, open, cards, moves := []byte{}, rng.Perm(13), []card{}, []move{}
	for i, n := range rng.Perm(24) {
		hand = append(hand, byte('A'+n))
		moves = append(moves, move{i % 3, hand[i], 1 + rng.IntN(12)})
	}
	for range dealt {
		cards = append(cards, card("A<K<C<X<F"[:3+2*rng.IntN(4)]))
	}
	return func(w messageWriter, send func([]byte)) {
		for seat := range 3 {
			send(w.keep(hand[8*seat:][:8], cards))
		}
		for turn := range moves {
			send(w.turn(hand[:8-turn/3], open[:12-turn/2], moves[:turn]))
		}
	}
}

func FuzzMessages(f *testing.F) {
	f.Add(uint64(1), uint8(0))
	f.Add(uint64(2), uint8(200))
	f.Fuzz(func(t *testing.T, seed uint64, dealt uint8) {
		var got, want bytes.Buffer
		write := randomRequests(seed, int(dealt))
		write(newMessages(), func(line []byte) { got.Write(line) })
		write(newJSONMessages(), func(line []byte) { want.Write(line) })
		if got.String() != want.String() {
			t.Errorf("wrote %s, want %s", &got, &want)
		}
	})
}

func BenchmarkMessagesOfAGame(b *testing.B) {
	write := randomRequests(1, 10)
	b.Run("messages", func(b *testing.B) {
		for b.Loop() {
			write(newMessages(), func([]byte) {})
		}
	})
	b.Run("json", func(b *testing.B) {
		for b.Loop() {
			write(newJSONMessages(), func([]byte) {})
		}
	})
}
