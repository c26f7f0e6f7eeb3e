// Greedy is a Clock bot that keeps its most promising cards, then always makes
// the move that raises their worth the most. It never looks ahead.
//
// This file talks to the judge; strategy.go makes the decisions. The judge
// writes one JSON object a line to stdin, and reads one a line from stdout.
// Print anything else to stderr, and it ends up in the bot's log.
package bot

import (
	"encoding/json"
	"io"
	"log"
	"os"
)

type keepMessage struct {
	Hand  []string `json:"hand"`  // our eight letters
	Cards []string `json:"cards"` // such as "A<K<C"
}

type turnMessage struct {
	Hand  []string `json:"hand"`  // our letters that are not placed yet
	Open  []int    `json:"open"`  // the hours with a free slot
	Moves []move   `json:"moves"` // the whole game so far
}

type move struct {
	Letter string `json:"letter"`
	Hour   int    `json:"hour"`
}

// Main plays until stdin closes.
func Main() {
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
			b = bot{} // forgetting the last game is what makes the bot reusable
			must(out.Encode(map[string]bool{"ready": true, "reusable": true}))
		case "keep":
			must(out.Encode(map[string][]int{"keep": b.keep(parse[keepMessage](line))}))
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
