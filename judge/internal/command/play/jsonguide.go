package play

import (
	"encoding/json"
	"errors"
	"regexp"

	"botarena/judge/internal/game"
	"botarena/judge/internal/report/replay"
	"botarena/judge/internal/text"
)

// A jsonGuide is the guide of a game that has none. It can't tell what is
// public, so nothing is.
type jsonGuide struct {
	asked map[int][]byte // by seat
}

// clocks matches what the table adds to a request.
var clocks = regexp.MustCompile(`,"move_ms":\d+,"bank_ms":\d+}$`)

func (g *jsonGuide) Asked(seat int, request []byte) []game.Move {
	g.asked[seat] = clocks.ReplaceAll(request, []byte("}"))
	return nil
}

func (g *jsonGuide) Answered(seat int, reply game.Reply) []game.Move {
	line, _ := json.Marshal(reply) // it was JSON before
	return []game.Move{{Seat: seat, Words: "replies " + replay.Quote(line) + "\n  to " + replay.Quote(g.asked[seat])}}
}

func (*jsonGuide) Intro() string {
	return "You get the requests that a bot would. Answer each with a JSON object, on one line."
}

func (g *jsonGuide) Prompt(seat int) (board, question string) {
	return text.Line(string(g.asked[seat])) + "\n", "Your reply"
}

func (*jsonGuide) Read(int, string) (any, error) {
	return nil, errors.New(`type one JSON object, like {"key":1}`)
}
