// Champion is the Clock bot to beat. It rates moves by each card's chance of
// holding, and plays thousands of imagined games with that rating to choose
// its cards and to check its best moves.
//
// It counts its work and never looks at a clock, so a seed always gives the
// same game. docs/champion.md explains the strategy, file by file.
package bot

import (
	"botarena/sample-bots/go/protocol"
)

type startMessage struct {
	Seat int    `json:"seat"`
	Seed uint64 `json:"seed"`
}

type keepMessage struct {
	Hand  []string `json:"hand"`
	Cards []string `json:"cards"`
}

type turnMessage struct {
	Moves []placement `json:"moves"`
}

type placement struct {
	Letter string `json:"letter"`
	Hour   int8   `json:"hour"`
}

// Main plays until stdin closes.
func Main() {
	var (
		b     *bot
		names alphabet
	)
	for m := range protocol.Messages() {
		switch m.Type {
		case "start":
			start := protocol.Parse[startMessage](m)
			b = newBot(start.Seat, start.Seed)
			protocol.Ready()
		case "keep":
			keep := protocol.Parse[keepMessage](m)
			names = newAlphabet(keep.Hand)
			protocol.Send(protocol.Reply{"keep": b.keep(names.cards(keep.Cards))})
		case "turn":
			turn := protocol.Parse[turnMessage](m)
			protocol.Send(names.placement(b.turn(names.moves(turn.Moves))))
		}
	}
}
