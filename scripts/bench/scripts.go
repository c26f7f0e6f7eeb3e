package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
)

// clockScript is what the judge sent in a real game of Clock.
func (l *lab) clockScript() (script, error) {
	s := script{programs: slices.Repeat([][]string{{l.path("testbot")}}, 3)}
	if err := l.run(goBots(1, "sandbox: off")); err != nil {
		return s, err
	}
	journal, err := os.ReadFile(l.path("run", "journal.jsonl"))
	if err != nil {
		return s, err
	}
	var lines [3][][]byte
	var starts, ends step
	for seat := range lines {
		sent, err := exec.Command(l.path("judge"), "replay", l.path("run"), string(bytes.Split(journal, []byte(`"`))[3]), "--seat", strconv.Itoa(seat), "--lines").Output()
		if err != nil {
			return s, fmt.Errorf("judge replay: %w", err)
		}
		all := slices.Collect(bytes.Lines(sent))
		starts, ends = append(starts, message{seat, all[0], true}), append(ends, message{seat, all[len(all)-1], false})
		lines[seat] = all[1 : len(all)-1]
	}
	s.steps = append(s.steps, starts)
	for request := range lines[0] {
		for seat := range lines {
			s.steps = append(s.steps, step{{seat, lines[seat][request], true}})
		}
	}
	s.steps = append(s.steps, ends)
	return s, nil
}

// goofspielScript relays one game between the referee and its bots, and notes the lines.
func (l *lab) goofspielScript() (script, error) {
	const referee = 4
	s := script{programs: append(slices.Repeat([][]string{{l.python, l.path("one_more.py")}}, referee), []string{l.python, l.path("referee.py")})}
	t := startTable(s.programs)
	say := func(messages ...message) [][]byte {
		s.steps = append(s.steps, messages)
		return t.trade(messages)
	}
	toBots := func(line string, answered bool) (messages step) {
		for seat := range referee {
			messages = append(messages, message{seat, []byte(line + "\n"), answered})
		}
		return messages
	}
	say(message{referee, []byte(`{"type":"hello","protocol":1}` + "\n"), true})
	s.greetings, s.steps = s.steps, nil
	say(toBots(`{"type":"start","protocol":1,"game":"goofspiel","seat":0,"seats":4,"seed":1906969358,"params":{"cards":13}}`, true)...)
	for line := `{"type":"play","deal":1,"seed":4503599627370497,"params":{"cards":13}}`; t.err == nil; {
		var ask struct {
			Requests []struct{ Message json.RawMessage }
		}
		if answers := say(message{referee, []byte(line + "\n"), true}); json.Unmarshal(answers[0], &ask) != nil || ask.Requests == nil {
			break
		}
		var requests step
		for seat, request := range ask.Requests {
			var compact bytes.Buffer
			json.Compact(&compact, request.Message) // it has been parsed
			requests = append(requests, message{seat, append(compact.Bytes()[:compact.Len()-1], `,"move_ms":1000,"bank_ms":10000}`+"\n"...), true})
		}
		replies := bytes.Join(bytes.Fields(bytes.Join(say(requests...), []byte(","))), nil)
		line = `{"type":"replies","replies":[` + string(replies) + `]}`
	}
	say(toBots(`{"type":"end","scores":[0,0,0,0]}`, false)...)
	return s, t.close()
}
