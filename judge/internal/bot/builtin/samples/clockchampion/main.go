// Code generated from sample-bots/go/champion/main.go by go generate. DO NOT EDIT.

package clockchampion

import (
	"encoding/json"
	"io"
	"log"
	"os"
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

func main() {
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	var (
		b     *bot
		names alphabet
	)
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
			m := parse[startMessage](line)
			b = newBot(m.Seat, m.Seed)
			must(out.Encode(map[string]bool{"ready": true, "reusable": true}))
		case "keep":
			m := parse[keepMessage](line)
			names = newAlphabet(m.Hand)
			must(out.Encode(map[string][]int{"keep": b.keep(names.cards(m.Cards))}))
		case "turn":
			m := parse[turnMessage](line)
			must(out.Encode(names.placement(b.turn(names.moves(m.Moves)))))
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
