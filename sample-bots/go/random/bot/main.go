// Random is the smallest Clock bot: it keeps no cards, and places a random
// letter at a random open hour.
package bot

import (
	"math/rand/v2"

	"botarena/sample-bots/go/protocol"
)

type bot struct {
	rng *rand.Rand
}

type startMessage struct {
	Seed uint64 `json:"seed"`
}

type turnMessage struct {
	Hand []string `json:"hand"` // our letters that are not placed yet
	Open []int    `json:"open"` // the hours with a free slot
}

func newBot(m startMessage) bot { return bot{rand.New(rand.NewPCG(m.Seed, 0))} }

func (b *bot) keep() protocol.Reply {
	return protocol.Reply{"keep": []int{}}
}

func (b *bot) turn(m turnMessage) protocol.Reply {
	return protocol.Reply{
		"letter": m.Hand[b.rng.IntN(len(m.Hand))],
		"hour":   m.Open[b.rng.IntN(len(m.Open))],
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
		case "keep":
			protocol.Send(b.keep())
		case "turn":
			protocol.Send(b.turn(protocol.Parse[turnMessage](m)))
		}
	}
}
