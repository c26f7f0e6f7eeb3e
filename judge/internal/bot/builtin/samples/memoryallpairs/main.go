// Code generated from sample-bots/go/memory/all-pairs/main.go by go generate. DO NOT EDIT.

package memoryallpairs

import (
	"encoding/json"
	"io"
	"log"
	"os"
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
			must(out.Encode(reply{"card": b.flip(parse[flipMessage](line))}))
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
