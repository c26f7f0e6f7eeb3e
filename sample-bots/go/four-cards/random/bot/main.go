// Random is the smallest Four Cards gnome: it tosses a coin for each card.
package bot

import (
	"math/rand/v2"

	"botarena/sample-bots/go/protocol"
)

type startMessage struct {
	Seed   uint64
	Params struct{ Cards int }
}

type bot struct {
	cards int
	rng   *rand.Rand
}

func newBot(m startMessage) bot {
	return bot{cards: m.Params.Cards, rng: rand.New(rand.NewPCG(m.Seed, 0))}
}

func (b *bot) flip() []int {
	corners := []int{}
	for corner := range b.cards {
		if b.rng.IntN(2) == 1 {
			corners = append(corners, corner)
		}
	}
	return corners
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
			protocol.Send(protocol.Reply{"flip": b.flip()})
		}
	}
}
