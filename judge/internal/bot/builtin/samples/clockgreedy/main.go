// Code generated from sample-bots/go/greedy/main.go by go generate. DO NOT EDIT.

package clockgreedy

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

// Main runs the bot.
func Main() { main() }
