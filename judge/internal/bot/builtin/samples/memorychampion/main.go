// Code generated from sample-bots/go/memory/champion/main.go by go generate. DO NOT EDIT.

package memorychampion

import (
	"encoding/json"
	"io"
	"log"
	"os"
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
