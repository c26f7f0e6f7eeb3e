// Code generated from sample-bots/go/memory/two-rounds/main.go by go generate. DO NOT EDIT.

package memorytworounds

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
