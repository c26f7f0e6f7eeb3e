// Code generated from sample-bots/go/four-cards/champion/main.go by go generate. DO NOT EDIT.

package fourcardschampion

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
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

func main() {
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	var b bot
	for {
		var line json.RawMessage
		err := in.Decode(&line)
		if err == io.EOF {
			return
		}
		must(err)

		// Other types, such as "end", need no reply.
		switch parse[struct{ Type string }](line).Type {
		case "start":
			b = newBot(parse[startMessage](line))
			must(out.Encode(reply{"ready": true, "reusable": true}))
		case "flip":
			must(out.Encode(reply{"flip": b.flip(parse[flipMessage](line))}))
		}
	}
}

type reply map[string]any

func parse[Message any](line []byte) Message {
	var m Message
	must(json.Unmarshal(line, &m))
	return m
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// Main runs the bot.
func Main() { main() }
