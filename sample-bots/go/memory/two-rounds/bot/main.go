// Two-rounds plays Memory by looking at every card once and then collecting
// the pairs, and so needs at most 100 flips for 50 cards.
package bot

import (
	"botarena/sample-bots/go/protocol"
)

type startMessage struct {
	Params struct{ Pairs int }
}

type flipMessage struct {
	Last struct { // zero before the first flip
		Card   int
		Letter string
	}
	Flips int // how many we have made
}

type bot struct {
	cards   int
	where   map[string]int // the first card seen with each letter
	collect []int          // the flips of the second round
}

func newBot(m startMessage) bot {
	return bot{cards: 2 * m.Params.Pairs, where: map[string]int{}}
}

func (b *bot) flip(m flipMessage) int {
	if 0 < m.Flips && m.Flips <= b.cards {
		b.see(m.Last.Card, m.Last.Letter)
	}
	if m.Flips < b.cards {
		return m.Flips + 1
	}
	return b.collect[m.Flips-b.cards]
}

func (b *bot) see(card int, letter string) {
	twin, seen := b.where[letter]
	wonByLuck := card%2 == 0 && twin == card-1
	switch {
	case !seen:
		b.where[letter] = card
	case !wonByLuck:
		b.collect = append(b.collect, twin, card)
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
