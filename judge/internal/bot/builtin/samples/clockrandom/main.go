// Code generated from sample-bots/go/random/main.go by go generate. DO NOT EDIT.

package clockrandom

import (
	"encoding/json"
	"io"
	"log"
	"math/rand/v2"
	"os"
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

type reply map[string]any

// start begins a game. It resets all that the bot remembers, so the bot can
// offer to play many games in one process.
func (b *bot) start(m startMessage) reply {
	b.rng = rand.New(rand.NewPCG(m.Seed, 0))
	return reply{"ready": true, "reusable": true}
}

func (b *bot) keep() reply {
	return reply{"keep": []int{}}
}

func (b *bot) turn(m turnMessage) reply {
	return reply{
		"letter": m.Hand[b.rng.IntN(len(m.Hand))],
		"hour":   m.Open[b.rng.IntN(len(m.Open))],
	}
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
			must(out.Encode(b.start(parse[startMessage](line))))
		case "keep":
			must(out.Encode(b.keep()))
		case "turn":
			must(out.Encode(b.turn(parse[turnMessage](line))))
		}
	}
}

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
