package conformance

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os/exec"
	"reflect"
	"slices"
	"testing"

	suite "botarena/judge/internal/command/conformance"
	"botarena/judge/internal/game"
)

type exchange = suite.Exchange

// play has one bot in every seat, and puts in the slip, if there is one.
func (s *subject) play(deal game.Deal, bot string, slip *suite.Slip) *suite.Game {
	return s.playLineup(deal, slices.Repeat([]string{bot}, s.setup.Game.Seats), slip)
}

func (s *subject) playLineup(deal game.Deal, bots []string, slip *suite.Slip) *suite.Game {
	for seat, bot := range bots {
		s.player(bot, seat).ask(must(json.Marshal(map[string]any{
			"type": "start", "protocol": 1, "game": s.setup.Game.Name, "seat": seat, "seats": len(bots), "seed": deal.BotSeed(seat), "params": deal.Params,
		})))
	}
	answer := func(_ int, request game.Request) game.Reply {
		line := fmt.Appendf(nil, `%s,"move_ms":1000,"bank_ms":10000}`, bytes.TrimSuffix(request.Message, []byte("}")))
		return s.player(bots[request.Seat], request.Seat).ask(line)
	}
	if slip != nil {
		answer = slip.In(answer)
	}
	return suite.Play(s.rules, deal, answer)
}

// replay answers from a script. Every seat crashes at its last request or later.
func (s *subject) replay(deal game.Deal, script []exchange) *suite.Game {
	return suite.Play(s.rules, deal, func(n int, _ game.Request) game.Reply {
		if n >= len(script)-1 {
			return nil
		}
		return maps.Clone(script[n].Reply)
	})
}

// lookalike finds another deal on which a script's messages have the same
// value for key, which must be all that the rules reveal of a deal.
func (s *subject) lookalike(t *testing.T, deal game.Deal, script []exchange, key string) (game.Deal, []exchange) {
	alike := func(a, b exchange) bool {
		return reflect.DeepEqual(field[any](a.Message, key), field[any](b.Message, key))
	}
	for number := deal.Number + 1; number < deal.Number+2000; number++ {
		got := s.replay(s.deal(number), script).Exchanges
		if len(got) >= len(script) && slices.EqualFunc(got[:len(script)], script, alike) {
			return s.deal(number), script
		}
	}
	t.Fatalf("no other deal gives the same %q", key)
	return deal, nil
}

// A player is a running sample bot.
type player struct {
	stdin  io.Writer
	stdout *bufio.Reader
}

func (s *subject) player(bot string, seat int) *player {
	for len(s.players[bot]) <= seat {
		argv := s.bots[bot].Program.Argv
		cmd := exec.Command(argv[0], argv[1:]...)
		stdin, stdout := must(cmd.StdinPipe()), must(cmd.StdoutPipe())
		must(0, cmd.Start())
		s.t.Cleanup(func() {
			stdin.Close()
			cmd.Wait()
		})
		s.players[bot] = append(s.players[bot], &player{stdin, bufio.NewReader(stdout)})
	}
	return s.players[bot][seat]
}

func (p *player) ask(line []byte) (reply game.Reply) {
	must(p.stdin.Write(append(line, '\n')))
	must(0, json.Unmarshal(must(p.stdout.ReadBytes('\n')), &reply))
	return reply
}
