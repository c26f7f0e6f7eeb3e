// Code generated from sample-bots/go/four-cards/random/main.go by go generate. DO NOT EDIT.

package fourcardsrandom

import (
	"encoding/json"
	"io"
	"log"
	"math/rand/v2"
	"os"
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
			must(out.Encode(reply{"flip": b.flip()}))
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
