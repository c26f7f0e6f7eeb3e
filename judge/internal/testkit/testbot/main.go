// Testbot is a Clock bot for tests, the soak and the benchmark. It keeps its
// first card and plays its first letter at the first open hour, unless its
// arguments tell it to misbehave:
//
//	testbot [HABIT [REQUEST [ARGUMENT]]]
//
// REQUEST is where the habit strikes: 0 is start, 1 is keep, 2 the first turn,
// and -1 every one.
package main

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"strconv"
)

func main() {
	args := append(os.Args[1:], "", "", "")
	habit, found := habits[args[0]]
	if !found {
		fmt.Fprintln(os.Stderr, "testbot: no such habit:", args[0])
		os.Exit(64)
	}
	at, _ := strconv.Atoi(args[1])

	in := bufio.NewReaderSize(os.Stdin, 64<<10)
	for request := 0; ; request++ {
		line, err := in.ReadBytes('\n')
		if err != nil {
			return
		}
		if bytes.HasPrefix(line, []byte(`{"type":"start"`)) {
			request = 0
		}
		t := turn{request: request, line: line, reply: answer(line), argument: args[2]}
		if request == at || at < 0 {
			habit(&t)
		}
		t.send()
	}
}

// A turn is a line from the judge and the reply that is about to be sent.
type turn struct {
	request  int
	line     []byte
	reply    string
	argument string
}

func (t *turn) send() {
	if t.reply != "" {
		os.Stdout.WriteString(t.reply + "\n")
		t.reply = ""
	}
}

// answer avoids a JSON parser, so that a benchmark measures the judge.
func answer(line []byte) string {
	after := func(mark string) []byte {
		_, rest, _ := bytes.Cut(line, []byte(mark))
		return rest
	}
	switch kind, _, _ := bytes.Cut(after(`"type":"`), []byte(`"`)); string(kind) {
	case "start":
		return `{"ready":true,"reusable":true}`
	case "keep":
		if after(`"cards":[`)[0] == ']' {
			return `{"keep":[]}`
		}
		return `{"keep":[0]}`
	case "turn":
		open := after(`"open":[`)
		return fmt.Sprintf(`{"letter":"%c","hour":%s}`, after(`"hand":["`)[0], open[:bytes.IndexAny(open, ",]")])
	}
	return ""
}
