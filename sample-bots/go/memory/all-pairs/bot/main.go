// All-pairs plays Memory blind: it tries every two cards together, and so
// needs at most 2,450 flips for 50 cards.
package bot

import (
	"botarena/sample-bots/go/protocol"
)

type startMessage struct {
	Params struct{ Pairs int }
}

type flipMessage struct {
	Flips int // how many we have made
}

type bot struct {
	plan []int
}

func newBot(m startMessage) bot {
	var b bot
	cards := 2 * m.Params.Pairs
	for first := 1; first <= cards; first++ {
		for second := first + 1; second <= cards; second++ {
			b.plan = append(b.plan, first, second)
		}
	}
	return b
}

func (b *bot) flip(m flipMessage) int { return b.plan[m.Flips] }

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
