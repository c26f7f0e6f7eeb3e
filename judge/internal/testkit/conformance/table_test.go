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

	"botarena/judge/internal/game"
)

// An exchange is a request that reached a seat, and its reply.
type exchange struct {
	ask     int // which call of Ask it was in
	seat    int
	message []byte
	reply   game.Reply
}

// A table is a game.Table whose replies a test controls. Unlike a real one it
// kills nobody, so that thousands of faults cost no process starts.
type table struct {
	// answer gives the reply to the game's nth request; nil is a crash.
	answer    func(n int, request game.Request) game.Reply
	asks      int
	exchanges []exchange
	faults    map[int]*game.Fault

	outcome game.Outcome
	err     error
}

func (t *table) Ask(requests ...game.Request) ([]game.Reply, error) {
	t.asks++
	replies := make([]game.Reply, len(requests))
	for i, request := range requests {
		if t.faults[request.Seat] != nil {
			continue
		}
		if replies[i] = t.answer(len(t.exchanges), request); replies[i] == nil {
			t.Retire(request.Seat, &game.Fault{Kind: game.Crash, What: "it crashed"})
		}
		t.exchanges = append(t.exchanges, exchange{t.asks, request.Seat, bytes.Clone(request.Message), replies[i]})
	}
	return replies, nil
}

func (t *table) Retire(seat int, fault *game.Fault) {
	if t.faults[seat] == nil {
		t.faults[seat] = fault
	}
}

func (s *subject) run(deal game.Deal, answer func(int, game.Request) game.Reply) *table {
	t := &table{answer: answer, faults: map[int]*game.Fault{}}
	t.outcome, t.err = s.rules.Play(deal, t)
	return t
}

// play has one bot in every seat, and passes its replies through tamper, if set.
func (s *subject) play(deal game.Deal, bot string, tamper func(n int, reply game.Reply) game.Reply) *table {
	return s.playLineup(deal, slices.Repeat([]string{bot}, s.setup.Game.Seats), tamper)
}

func (s *subject) playLineup(deal game.Deal, bots []string, tamper func(int, game.Reply) game.Reply) *table {
	for seat, bot := range bots {
		s.player(bot, seat).ask(must(json.Marshal(map[string]any{
			"type": "start", "protocol": 1, "game": s.setup.Game.Name, "seat": seat, "seats": len(bots), "seed": deal.BotSeed(seat), "params": deal.Params,
		})))
	}
	return s.run(deal, func(n int, request game.Request) game.Reply {
		line := fmt.Appendf(nil, `%s,"move_ms":1000,"bank_ms":10000}`, bytes.TrimSuffix(request.Message, []byte("}")))
		reply := s.player(bots[request.Seat], request.Seat).ask(line)
		if tamper != nil {
			reply = tamper(n, reply)
		}
		return reply
	})
}

// replay answers from a script. Every seat crashes at its last request or later.
func (s *subject) replay(deal game.Deal, script []exchange) *table {
	return s.run(deal, func(n int, _ game.Request) game.Reply {
		if n >= len(script)-1 {
			return nil
		}
		return maps.Clone(script[n].reply)
	})
}

// lookalike finds another deal on which a script's messages have the same
// value for key, which must be all that the rules reveal of a deal.
func (s *subject) lookalike(t *testing.T, deal game.Deal, script []exchange, key string) (game.Deal, []exchange) {
	alike := func(a, b exchange) bool {
		return reflect.DeepEqual(field[any](a.message, key), field[any](b.message, key))
	}
	for number := deal.Number + 1; number < deal.Number+2000; number++ {
		got := s.replay(s.deal(number), script).exchanges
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
