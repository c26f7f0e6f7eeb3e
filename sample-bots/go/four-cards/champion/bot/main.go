// Champion is a Four Cards gnome that searches for a shortest plan that beats
// every goblin. Where there is none, it says so in its log.
package bot

import (
	"fmt"
	"os"

	"botarena/sample-bots/go/protocol"
)

type startMessage struct {
	Params struct {
		Cards    int
		Goal     string
		MaxMoves int `json:"max_moves"`
	}
}

type flipMessage struct {
	Move int // from 1
}

type bot struct {
	plan []uint
}

func newBot(m startMessage) bot {
	p := m.Params
	plan := newPuzzle(p.Cards, p.Goal).solve()
	switch {
	case plan == nil:
		fmt.Fprintf(os.Stderr, "%d cards can't be won: whatever I flip, some goblin holds out for ever\n", p.Cards)
	case len(plan) > p.MaxMoves:
		fmt.Fprintf(os.Stderr, "the shortest sure plan takes %d moves: raise max_moves from %d\n", len(plan), p.MaxMoves)
	}
	return bot{plan}
}

func (b *bot) flip(m flipMessage) []int {
	corners := []int{}
	if m.Move > len(b.plan) {
		return corners
	}
	for corner, flip := 0, b.plan[m.Move-1]; flip != 0; corner, flip = corner+1, flip>>1 {
		if flip&1 == 1 {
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
			protocol.Send(protocol.Reply{"flip": b.flip(protocol.Parse[flipMessage](m))})
		}
	}
}
