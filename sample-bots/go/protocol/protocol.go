// Package protocol is how the samples talk to the judge, which writes one JSON
// object a line to stdin, and reads one a line from stdout. Print anything else
// to stderr, and it ends up in the bot's log.
package protocol

import (
	"encoding/json"
	"io"
	"iter"
	"log"
	"os"
)

// A Message is a line from the judge. A bot passes over the types that it
// doesn't know, and "end" needs no reply.
type Message struct {
	Type string
	line json.RawMessage
}

// Messages yields the judge's messages until stdin closes.
func Messages() iter.Seq[Message] {
	return func(yield func(Message) bool) {
		in := json.NewDecoder(os.Stdin)
		for {
			var m Message
			err := in.Decode(&m.line)
			if err == io.EOF {
				return
			}
			must(err)
			m.Type = Parse[struct{ Type string }](m).Type
			if !yield(m) {
				return
			}
		}
	}
}

// Parse reads the fields that a bot wants from a message.
func Parse[Fields any](m Message) Fields {
	var fields Fields
	must(json.Unmarshal(m.line, &fields))
	return fields
}

// A Reply is a JSON object.
type Reply map[string]any

// Send answers the last message.
func Send(reply any) { must(json.NewEncoder(os.Stdout).Encode(reply)) }

// Ready answers "start". It offers to play many games in one process, so the
// bot must have forgotten the last one.
func Ready() { Send(Reply{"ready": true, "reusable": true}) }

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
