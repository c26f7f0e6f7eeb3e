// Random is the smallest Memory bot: it remembers nothing, and flips any card
// that is face down.
package bot

import (
	"math/rand/v2"

	"botarena/sample-bots/go/protocol"
)

type startMessage struct {
	Seed   uint64
	Params struct{ Pairs int }
}

type flipMessage struct {
	Last  struct{ Card int } // zero before the first flip
	Flips int                // how many we have made
}

type bot struct {
	cards int
	rng   *rand.Rand
}

func newBot(m startMessage) bot {
	return bot{cards: 2 * m.Params.Pairs, rng: rand.New(rand.NewPCG(m.Seed, 0))}
}

func (b *bot) flip(m flipMessage) int {
	for {
		card := 1 + b.rng.IntN(b.cards)
		if faceUp := m.Flips%2 == 1 && card == m.Last.Card; !faceUp {
			return card
		}
	}
}

// Main plays until stdin closes.
func Main() {
	var b bot
	for m := range protocol.Messages() {
		switch m.Type {
		case "start":
			b = newBot(protocol.Parse[startMessage](m))
			protocol.Ready()
		case "flip":
			protocol.Send(protocol.Reply{"card": b.flip(protocol.Parse[flipMessage](m))})
		}
	}
}
