// Champion plays Memory with perfect recall: it takes a pair as soon as it
// knows of one, and otherwise flips a card that it has never seen.
package bot

import (
	"botarena/sample-bots/go/protocol"
)

type startMessage struct{}

type flipMessage struct {
	Last struct { // zero before the first flip
		Card   int
		Letter string
	}
	Flips int // how many we have made
}

type bot struct {
	seen  int            // cards 1 to seen have been flipped
	where map[string]int // the first card seen with each letter
	due   []int          // the flips that will take a known pair
}

func newBot(startMessage) bot { return bot{where: map[string]int{}} }

func (b *bot) flip(m flipMessage) int {
	if m.Last.Card > b.seen {
		b.see(m.Last.Card, m.Last.Letter, m.Flips%2 == 1)
	}
	if len(b.due) == 0 {
		return b.seen + 1
	}
	card := b.due[0]
	b.due = b.due[1:]
	return card
}

func (b *bot) see(card int, letter string, faceUp bool) {
	b.seen = card
	switch twin, known := b.where[letter]; {
	case !known:
		b.where[letter] = card
	case faceUp:
		b.due = []int{twin}
	case twin != card-1: // or else the two were flipped together, and have matched
		b.due = []int{twin, card}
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
